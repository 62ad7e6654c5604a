from collections import Counter

import pytest

from voice_oink.errors import OinkError
from voice_oink.game.cards import Due, due, full_deck, parse_card
from voice_oink.game.dealer import shuffled
from voice_oink.game.rules import Player, Rules, check_players


@pytest.mark.parametrize(
    ("under", "top", "call", "without_sums"),
    [
        ("cow 1", "cow 2", Due("moo", "two cows"), "moo"),
        ("sheep 1", "sheep 1", Due("baa", "two sheep"), "baa"),
        ("dog 3", "dog 4", Due("woof", "two dogs"), "woof"),
        ("cat 0", "cat 6", Due("meow", "two cats"), "meow"),
        ("chick 5", "chick 2", Due("peep", "two chicks"), "peep"),
        ("donkey 0", "donkey 0", Due("hee-haw", "two donkeys"), "hee-haw"),
        ("pig 7", "pig 7", Due("oink", "two pigs"), "oink"),
        (None, "pig 7", Due("oink", "a pig"), "oink"),
        ("cow 3", "pig 7", Due("oink", "a pig"), "oink"),
        ("cow 3", "dog 4", Due("oink", "3 + 4 = 7"), None),
        ("pig 7", "cat 0", Due("oink", "7 + 0 = 7"), None),
        ("pig 7", "cat 1", None, None),
        ("cow 3", "dog 3", None, None),
        (None, "dog 6", None, None),
    ],
)
def test_the_top_two_cards_decide_the_call(under, top, call, without_sums):
    cards = parse_card(top), under and parse_card(under)
    assert due(*cards) == call
    assert getattr(due(*cards, sums=False), "call", None) == without_sums


def test_the_deck_has_each_animal_card_twice_and_six_pigs():
    counts = Counter(map(str, full_deck()))
    assert counts.total() == 90
    assert counts.pop("pig 7") == 6
    assert set(counts.values()) == {2}


def test_without_donkeys_there_are_neither_their_cards_nor_their_call():
    rules = Rules(donkey=False)
    deck = shuffled(rules, seed=1)
    assert len(deck) == 76
    assert not any(card.animal == "donkey" for card in deck)
    assert set(Rules().calls) - set(rules.calls) == {"hee-haw"}


def test_a_seed_always_gives_the_same_deck():
    assert shuffled(Rules(), 5) == shuffled(Rules(), 5) != shuffled(Rules(), 6)
    assert shuffled(Rules(), 5, cards=8) == shuffled(Rules(), 5)[:8]


@pytest.mark.parametrize("text", ["dog 3", " DOG  3 ", "Dog3", "dog\t03", "dog\xa0\uff13"])
def test_a_card_may_be_typed_in_any_case_and_spacing(text):
    assert str(parse_card(text)) == "dog 3"


@pytest.mark.parametrize("text", ["", "dog", "dog 7", "dog -1", "pig 3", "horse 2", "dog 3 4"])
def test_what_is_no_card_is_refused(text):
    with pytest.raises(OinkError, match="is not a card"):
        parse_card(text)


@pytest.mark.parametrize(
    ("names", "complaint"),
    [
        ([], "no players"),
        (list("ABCDEFG"), "at most 6"),
        (["Zoë", "zoe\u0308 "], "two players are named Zoë"),
        ([" "], "no name"),
        (["x" * 101], "too long"),
        (["Ann\x1b[2J"], "control character"),
    ],
)
def test_a_table_that_cannot_play_is_refused(names, complaint):
    with pytest.raises(OinkError, match=complaint):
        check_players([Player(name) for name in names])
