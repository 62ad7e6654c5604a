"""A quick seeded part of the benchmark, on synthetic voices that nothing was tuned on."""

from dataclasses import replace

import numpy as np
import pytest
from bench import calling, cast, crowding, systems
from bench.cast import Said
from bench.engines import Line, spoken
from bench.scenes import CLEAN, ROOM, Place
from bench.stage import SEVEN, Stage
from bench.synthetic import TESTS_VOICES as VOICES
from bench.synthetic import call_lines

from voice_oink.game.events import Mistake
from voice_oink.table.audio.acoustics import invented_tail

# Model-labelled as not saying the word. Listed here, so that the scenes never change.
MUMBLED = [
    Line("espeak:en-us+klatt4", "oink!", 0.7, 1.09),
    Line("espeak:en-us+klatt4", "ruff.", 0.75, 1.21),
    Line("espeak:en-us+klatt4", "hee haw!", 0.84, 1.2),
]
TALK = [
    "Is it my turn or is it yours",
    "Mum, he keeps looking at my cards",
    "Can we watch a movie after this",
    "I was going to say that",
    "Move over, I can't see the sheep",
    "That was a bad one, but never mind",
    "Two more and then it is time for bed",
    "People always think that I am slow",
]


@pytest.fixture(scope="module")
def stage(model):
    place = Place(invented_tail(np.random.default_rng(0)))
    lines = [pair for voice in VOICES for pair in call_lines(voice)]
    calls = [cast.call_said(call, line) for call, line in lines if line not in MUMBLED]
    return Stage({"ours": systems.ours(model)}, place, calls)


def share(outcomes, good):
    return np.mean([bool(good(outcome)) for outcome in outcomes["ours"]])


def test_clean_calls_are_named_on_time_and_at_once(stage):
    outcomes = stage.play("clean", stage.calls, calling.alone, CLEAN)
    assert len(outcomes["ours"]) > 45
    assert share(outcomes, lambda o: o.named) >= 0.9
    won = [o for o in outcomes["ours"] if o.win]
    assert np.percentile([abs(o.win.onset - o.trial.shout.onset) for o in won], 90) <= 0.005
    assert np.percentile([o.win.decided - o.trial.shout.end for o in won], 90) <= 0.15


@pytest.mark.parametrize("where", ["in a room", "at a child's pitch"])
def test_the_due_call_wins_and_nobody_else_is_touched(stage, where):
    outcomes = calling.synthetic_calls(stage, where)
    assert share(outcomes, lambda o: o.win) >= 0.9
    assert share(outcomes, lambda o: any(isinstance(v, Mistake) for v in o.when_due)) == 0
    assert share(outcomes, lambda o: {s.channel for s in o.spotted} - {o.trial.shout.channel}) == 0


def test_of_two_clean_calls_100_ms_apart_the_earlier_always_wins(stage):
    """Of the calls that are understood when they are made alone."""
    alone = stage.play("clean", stage.calls, calling.alone, CLEAN)["ours"]
    clips = [Said(o.trial.shout.call, o.trial.shout.clip) for o in alone if o.win][::2]
    acoustics = replace(CLEAN, odd_voices=False)
    outcomes = stage.play("race", clips, crowding.race(stage, 0.1), acoustics, fewest=2)
    assert share(outcomes, lambda o: o.win) == 1


def test_talk_is_never_punished_and_hardly_ever_wins(stage):
    talk = [Said(text, spoken(Line(voice, text))) for voice in VOICES[-2:] for text in TALK]
    outcomes = stage.play("talk", talk, calling.alone, ROOM)["ours"]
    verdicts = [verdict for o in outcomes for due in SEVEN for verdict in o.verdicts[due]]
    assert not any(isinstance(verdict, Mistake) for verdict in verdicts)
    assert len(verdicts) <= 0.03 * len(talk) * len(SEVEN)
