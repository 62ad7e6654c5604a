"""The lively deal, the pace that follows the table, twists and tempers."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise
from random import Random
from statistics import mean

import pytest
from bench import fairness
from bench.fairness import ADULT, FOUR_YEAR_OLD
from game.scripted import of, play, told

from voice_oink.errors import OinkError
from voice_oink.game.bots import HABITS, Temper, react, tempered
from voice_oink.game.cards import Animal, Due, Twist, full_deck
from voice_oink.game.dealer import Dealer
from voice_oink.game.events import Mistake, Paced, Press, Reveal, Won
from voice_oink.game.pacing import QUICKEST, Pacing
from voice_oink.game.rules import Deal, Player, Rules, Speed, due_by

SWAP, TEN, ASLEEP = Twist((Animal.COW, Animal.CAT)), Twist(total=10), Twist(asleep=Animal.DOG)


def party(*ways, seed=1, cards=None, rules=None):
    table = {Player(str(seat)): way for seat, way in enumerate(ways)}
    return fairness.play(table, rules or Rules(), seed, party=True, cards=cards)


def stacks(rules, seed, cards=40):
    """Each card of a deal in which every call is made, with the one under it."""
    dealer = Dealer({"Ann": tuple(full_deck())}, replace(rules, deal=Deal.LIVELY), seed)
    under = None
    for _ in range(cards):
        card = dealer.turn_up("Ann", under)
        yield card, under
        under = None if due_by(rules, card, under) else card


@pytest.mark.parametrize(
    ("twist", "script", "verdicts"),
    [
        (SWAP, "1 cow 1; 2 cow 2; 2.7 Ann moo; 2.9 Bo meow", "Ann errs; Bo 2"),
        (SWAP, "1 cat 1; 2 cat 2; 2.7 Ann moo", "Ann 2"),
        (SWAP, "1 dog 1; 2 dog 2; 2.7 Ann woof", "Ann 2"),
        (TEN, "1 cow 3; 2 cat 4; 2.7 Ann oink; 4 dog 6; 4.7 Bo oink", "Ann errs; Bo 3"),
        (ASLEEP, "1 dog 3; 2 dog 4; 2.7 Ann woof; 2.9 Bo oink", "Ann errs; Bo errs"),
        (ASLEEP, "1 dog 3; 2 cat 4; 2.7 Ann oink", "Ann 2"),
    ],
)
def test_a_twist_changes_what_is_due(twist, script, verdicts):
    assert told(play(script, twist=twist)) == verdicts


@pytest.mark.parametrize(
    "slip", [{"swapped": (Animal.COW,)}, {"asleep": Animal.PIG}, {"total": 14}]
)
def test_a_twist_that_cannot_be_played_is_refused(slip):
    with pytest.raises(OinkError):
        Rules(twist=Twist(**slip))


def test_a_lively_game_plays_each_of_the_90_cards_once_and_its_seed_repeats_it():
    cards = [[one.card for one in of(Reveal, party(ADULT, ADULT, seed=s))] for s in (1, 1, 2)]
    assert Counter(cards[0]) == Counter(full_deck())
    assert cards[0] == cards[1] != cards[2]


@pytest.mark.parametrize("rules", [Rules(), Rules(sums=False), Rules(twist=TEN)])
def test_a_lively_deal_has_many_calls_and_none_is_certain(rules):
    by_place = {}
    for seed in range(30):
        place = 0
        for card, under in stacks(rules, seed):
            place = place + 1 if under else 1
            by_place.setdefault(place, []).append(bool(due_by(rules, card, under)))
    assert 0.3 < mean(due for dues in by_place.values() for due in dues) < 0.45
    assert all(0.4 < mean(by_place[place]) < 0.8 for place in (2, 3, 4))


@pytest.mark.parametrize("twist", [SWAP, TEN, ASLEEP])
def test_a_twist_comes_up_in_a_short_lively_game(twist):
    rules = Rules(twist=twist)
    deals = (stacks(rules, seed) for seed in range(20))
    changed = [sum(due_by(rules, *two) != due_by(Rules(), *two) for two in deal) for deal in deals]
    assert mean(changed) >= 2
    assert changed.count(0) <= 2


def test_a_second_guess_sits_out_long_in_the_lively_deal_and_an_honest_slip_does_not():
    script = "1 cow 1; 1.3 Ann moo; 1.9 Bo moo; 3 cat 1; 3.3 Ann moo; 3.9 Bo moo"
    first = "Ann errs; Bo errs; "
    assert told(play(script, deal=Deal.LIVELY)) == first + "Ann errs out 40; Bo errs out 1"
    assert told(play(script)) == first + "Ann errs out 1; Bo errs out 1"


def test_a_third_guess_sits_out_twice_as_long_as_the_second():
    quiet = "; ".join(f"{5 + 2 * n} {('cow', 'cat')[n % 2]} 1" for n in range(41))
    script = f"1 cow 1; 1.6 Ann moo; 3 cat 1; 3.6 Ann moo; {quiet}; 85.6 Ann moo"
    assert told(play(script, deal=Deal.LIVELY)) == "Ann errs; Ann errs out 40; Ann errs out 80"


@pytest.mark.parametrize(("won_at", "out"), [(3.7, 1), (3.3, 40)])
def test_a_stack_that_was_not_guessed_clears_a_guess(won_at, out):
    script = f"1 cow 1; 1.3 Ann baa; 3 cow 2; {won_at} Ann moo; 6 cat 1; 6.3 Ann baa"
    assert of(Mistake, play(script, deal=Deal.LIVELY))[-1].sits_out == out


def test_while_a_guess_stands_a_call_counts_no_sooner_than_a_card_can_be_read():
    race = "3 cow 2; 3.3 Ann moo; 3.6 Bo moo"
    for guess, winner in (("", "Ann"), ("1.3 Ann baa; ", "Bo")):
        (won,) = of(Won, play(f"1 cow 1; {guess}{race}", deal=Deal.LIVELY))
        assert won.player == winner


def test_a_switch_that_is_pressed_by_the_clock_loses():
    blind = fairness.switch_by_the_clock(3, 0.3)
    assert fairness.tally([ADULT] * 3 + [blind], Rules(), 12, party=True).cards < 0.12


def test_the_pace_quickens_for_adults_and_changes_only_with_a_new_stack():
    events = party(ADULT, ADULT, cards=40)
    changes = [(one, then) for one, then in pairwise(events) if isinstance(one, Paced)]
    assert changes[-1][0].pace < 1.6
    assert all(one.automatic and then.under is None for one, then in changes)


def test_the_pace_leaves_the_slowest_player_time():
    assert min(one.pace for one in of(Paced, party(ADULT, FOUR_YEAR_OLD))) > 2.2


def test_somebody_who_has_not_called_yet_keeps_the_pace():
    events = party(ADULT, lambda *_: None, cards=30)
    assert len(of(Won, events)) > 5
    assert all(one.pace >= 3 for one in of(Paced, events))


def test_a_miss_slows_the_next_stack_and_go_slower_or_a_handicap_is_kept_to():
    pacing = Pacing([], 3.0)
    assert pacing.next_stack(1.5, 0) == QUICKEST
    pacing.end_card(call_was_due=True)
    assert pacing.next_stack(2.0, 0) > 2.0
    assert pacing.next_stack(2.0, 1.8) == 2.0
    pacing.least = 3.5
    assert pacing.next_stack(3.5, 0) == 3.5


def test_a_slow_bot_still_calls_at_a_quick_table():
    table = {Player("Ann"): ADULT, Player("Gizmo", bot=Speed.SLOW): lambda *_: None}
    events = fairness.play(table, Rules(), 1, party=True)
    quick = next(one.at for one in of(Paced, events) if one.pace < 1.6)
    assert sum(one.player == "Gizmo" and one.at > quick for one in of(Press, events)) > 5


def test_a_rash_bot_errs_more_and_another_is_slow_only_at_sums():
    def plans(temper, due):
        habits, chance = tempered(HABITS[Speed.MEDIUM], temper), Random(0)
        return [plan for _ in range(500) if (plan := react(habits, due, Rules().calls, chance))]

    assert len(plans(Temper.RASH, None)) > 2 * len(plans(Temper.DREAMY, None))
    sums, pairs = (
        mean(time for time, _ in plans(Temper.SLOW_AT_SUMS, Due("oink", why)))
        for why in ("3 + 4 = 7", "two pigs")
    )
    assert sums > pairs + 0.5
