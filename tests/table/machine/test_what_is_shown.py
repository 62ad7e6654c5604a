"""What the table shows and says is true."""

import numpy as np
import pytest
from synthetic import hum, words
from table.dry import KIM, LEE, Dry

from voice_oink.block import RATE
from voice_oink.game.events import Mistake, Over, Reveal, Tie, Won
from voice_oink.game.rules import Speed
from voice_oink.heard import Candidate, Certainty, Command, Reason
from voice_oink.hearing.detect.tape import LEAD_IN
from voice_oink.settings import Entrant
from voice_oink.store.settings_file import load_settings
from voice_oink.table.evening import roster

PIGS = ", ".join(["pig 7"] * 12)


def started(*players, **values):
    dry = Dry.at_the_table(*(players or (KIM, LEE)), **{"deck": PIGS, "party": True} | values)
    dry.click(Command.START)
    return dry


def race(dry, *keys, gap=0.2):
    dry.next(Reveal)
    dry.wait(0.5)
    for key in keys:
        dry.machine.key(key, dry.world.now)
        dry.wait(gap)
    dry.wait(1)


def test_the_slow_replay_names_no_winner_of_a_dead_heat():
    dry = started()
    race(dry, "o", "k", gap=0)
    dry.click(Command.REPLAY)
    assert dry.all(Tie) and dry.view.party.replay.dead_heat
    dry.quiet()
    assert "A dead heat! It was too close to say who was first." in dry.said
    assert not any("was first, by" in line for line in dry.said)


def test_who_was_first_never_plays_an_older_stack_than_the_last():
    dry = started()
    race(dry, "o", "k")
    race(dry, "k")
    dry.click(Command.REPLAY)
    assert not dry.view.party.replay
    assert dry.said[-1] == "There was no race for the last stack."


def test_the_matchs_score_is_in_view_and_is_said():
    dry = started(deck="pig 7, pig 7", match=True)
    race(dry, "o")
    dry.until(lambda: dry.all(Over))
    dry.quiet()
    assert "Kim leads the match, with 2 games to go." in dry.said
    dry.click(Command.AGAIN)
    dry.next(Reveal)
    assert dry.view.party.match.wins == {"Kim": 1, "Lee": 0}


def test_a_resumed_game_has_its_streak_its_open_card_and_the_mistake_on_it():
    robot = Entrant("Robot", channel=None, bot=Speed.SLOW)
    first = started(KIM, robot, deck="pig 7, pig 7, pig 7, pig 7, cow 1" + ", cat 1" * 5)
    for _ in range(2):
        race(first, "o")
    race(first, "b")
    assert len(first.all(Won)) == 2 and first.all(Mistake)

    second = Dry.at_the_table()
    assert second.view.party.streak.now == 2
    second.click(Command.RESUME)
    assert second.next(Reveal).card == first.all(Reveal)[-1].card
    second.wait(1)
    assert second.machine.stage.game.chronicle.stats("Kim").mistakes == 1


def test_the_warm_up_ticks_off_only_what_it_can_now_hear():
    dry = Dry.at_the_table(Entrant("Ann"), KIM, practice=True)
    while not dry.view.lesson.warm_up:
        dry.click(Command.NEXT)
    dry.quiet()
    dry.shout(dry.view.lesson.call)
    dry.until(lambda: dry.view.lesson.step == 2)
    dry.click(Command.NEXT)
    assert dry.view.lesson.heard == (True, False)


def three_times(sound, **heard_as):
    """At a new family's set-up."""
    dry = Dry(roster.family(load_settings()))
    dry.machine.set_up()
    dry.quiet()
    hiss = np.random.default_rng(0).normal(0, 0.001, len(sound) + LEAD_IN + RATE // 5)
    noise = (hiss + np.pad(sound, (LEAD_IN, RATE // 5))).astype(np.float32)
    for _ in range(3):
        dry.hear(sound=noise, **heard_as)
        dry.wait(0.5)
    dry.wait(2)
    return dry, noise


@pytest.mark.parametrize("certainty", [Certainty.POSSIBLE, Certainty.LIKELY])
def test_a_waiting_childs_three_moos_seat_nobody(certainty):
    dry, _ = three_times(words("moo"), candidates=(Candidate("moo", certainty),))
    assert bool(dry.view.question) == (certainty is Certainty.POSSIBLE)
    dry.wait(30)
    assert not dry.view.question and dry.setup.settings.people[0].name == "Family"


def test_whoever_answers_with_the_same_sound_is_seated_and_the_family_only_rests():
    dry, noise = three_times(hum(), reason=Reason.NOT_UNDERSTOOD)
    dry.until(lambda: dry.said[-1].startswith("Yes"))
    dry.hear(sound=noise, reason=Reason.NOT_UNDERSTOOD)
    kept = load_settings()
    assert [[one.name for one in some] for some in (kept.people, kept.resting)] == [
        ["Player 1"],
        ["Family"],
    ]
