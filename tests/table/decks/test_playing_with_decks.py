"""The rules, the bots, the lessons, the farm and a game that was left all follow the deck."""

import re
from functools import partial

import pytest
from a_deck import typed_deck, words_deck
from table.dry import KIM, LEE, Dry
from table.family.a_family import (
    FAMILY,
    next_day,
    play_out,
    play_until_taught,
    to_next_card,
    together,
)

from voice_oink.game.events import Mistake, Press, Reveal, Won
from voice_oink.game.rules import Level, Speed
from voice_oink.heard import Command
from voice_oink.settings import Entrant, new_family
from voice_oink.store.decks import deck_to_change, find_deck
from voice_oink.table.news import Phase, View

TEN = "apple bucket castle dolphin engine feather guitar hammer igloo jacket".split()  # noqa: SIM905


def seated(deck, *players, **values):
    settings = new_family().seating(players).with_deck(deck).with_values(**values)
    dry = Dry(settings)
    dry.machine.sit_down()
    dry.wait(0.1)
    return dry


def started(deck, *players, **values):
    dry = seated(deck, *players, **values)
    dry.click(Command.START)
    dry.next(Reveal)
    return dry


@pytest.mark.parametrize("words", [TEN[:2], TEN], ids=["two kinds", "ten kinds"])
def test_a_child_and_a_bot_play_a_match_with_no_pig(tmp_path, words):
    deck = find_deck(str(words_deck(tmp_path, *words)))
    players = Entrant("Ann", level=Level.CHILD), Entrant("Tin", bot=Speed.FAST)
    dry = started(deck, *players, cards=10, practice=False, pace=1.5, auto_pace=False)
    for game in range(3):
        play_out(dry, after=0.3)
        if game < 2:
            dry.click(Command.AGAIN)
            dry.next(Reveal)
    assert dry.view.party.match.champions == ("Ann",)
    assert {card.card.animal for card in dry.all(Reveal)} <= set(words)
    assert {won.why for won in dry.all(Won)} == {"two of a kind"}
    assert dry.all(Press) and {press.key for press in dry.all(Press)} <= set(words)
    assert not [one for one in dry.all(Mistake) if one.player == "Ann"]


def test_words_are_taught_in_play_and_the_host_never_says_one_while_a_card_is_open():
    deck, lessons, while_open = find_deck("words"), [], []
    dry = started(deck, FAMILY)

    def answer(due):
        said = len(dry.said) - 1
        if turn := dry.machine.stage.game.lesson:
            lessons.append(turn.lesson)
            dry.quiet()
        while_open.extend(dry.said[said:])
        return due

    play_until_taught(dry, answer)
    assert sorted(lessons) == sorted([*deck.calls, "sum"])
    assert "What is in the picture?" in while_open
    assert not re.search("|".join(deck.calls), " ".join(while_open), re.IGNORECASE)


def test_calls_that_nothing_would_hear_get_a_warm_up_and_a_warning(tmp_path):
    dry = seated(find_deck(str(typed_deck(tmp_path))), FAMILY)
    assert "Family can't be heard to call roar, schuhu or summ" in dry.notices[0]
    dry.quiet()
    assert dry.view.phase is Phase.PRACTICE
    assert "Löwe, 1. Löwe, 4." in dry.said
    for call in ("roar", "summ", "summ"):
        dry.wait(1)
        dry.shout(call)
        dry.quiet()
    assert dry.view.lesson.why == "What does the Große Eule say?"


def test_the_farm_is_the_same_with_every_deck_and_has_that_decks_kinds(tmp_path):
    dry = together()
    play_out(dry)
    (first,) = dry.view.farm.farm.residents
    dry.machine.close()
    dry = started(find_deck(str(words_deck(tmp_path, "ice cream", "hot dog"))), FAMILY, cards=8)
    play_out(dry)
    assert [one.name for one in dry.view.farm.farm.residents] == [first.name, "Pickle"]
    tomorrow = next_day()
    tomorrow.quiet()
    assert {one.animal for one in tomorrow.view.farm.farm.residents} == {"ice cream", "hot dog"}
    tomorrow.shout("hot dog")
    assert tomorrow.said[-1].startswith("Hot dog! I am")
    assert seated(find_deck("farm"), FAMILY).view.farm.farm.residents[0] == first


def test_a_game_that_was_left_waits_for_its_own_deck(tmp_path):
    def left(deck):
        dry = seated(deck, KIM, LEE, practice=False)
        going_on = dry.view.going_on
        dry.click(Command.RESUME if going_on else Command.START)
        dry.next(Reveal)
        to_next_card(dry)
        dry.machine.close()
        dry.wait()
        assert {card.animal for view in dry.all(View) for card in view.cards} <= set(deck.calls)
        return going_on

    own, farm = find_deck(str(typed_deck(tmp_path))), find_deck("farm")
    assert [left(own), left(farm), left(own), left(farm)] == [False, False, True, True]
    assert not left(find_deck(str(words_deck(tmp_path, "sun", "moon"))))


def test_keys_stay_under_the_same_fingers_from_deck_to_deck(tmp_path):
    table = new_family().seating([KIM, LEE])
    small = table.with_deck(find_deck(str(typed_deck(tmp_path / "small"))))
    assert small.players[1].call_keys == {"roar": "a", "schuhu": "s", "summ": "d"}
    large = small.with_deck(find_deck(str(words_deck(tmp_path / "large", *TEN))))
    keys = ["".join(player.call_keys.values()) for player in large.players]
    assert [one[:7] for one in keys] == ["mbwcpho", "asdfgjk"]
    assert len(set("".join(keys))) == 20
    assert [p.call_keys for p in large.with_deck(find_deck("farm")).players] == [
        KIM.call_keys,
        LEE.call_keys,
    ]


def test_a_player_who_is_named_like_a_call_is_not_named_aloud(tmp_path):
    deck = find_deck(str(words_deck(tmp_path, "rose", "tulip")))
    names = seated(deck, Entrant("Rose"), KIM).machine.family.seating.script.names
    assert names == {"Rose": "Player one", "Kim": "Kim"}


def test_a_game_that_was_left_follows_its_deck_to_a_new_name():
    dry = started(deck_to_change("words"), KIM, LEE, practice=False)
    dry.machine.set_up()
    dry.wait(0.3)
    editor = dry.setup.decks
    for step in (partial(editor.open, "My deck"), partial(editor.rename, "Zoo"), editor.close):
        step()
        dry.wait()
    dry.click(Command.START)
    dry.wait(0.3)
    assert (dry.view.deck.name, dry.view.going_on) == ("Zoo", True)
