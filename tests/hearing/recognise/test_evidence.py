"""What the scorers' words on a sound come to."""

import numpy as np
import pytest

from voice_oink.heard import Certainty
from voice_oink.hearing.recognise.evidence import Evidence, weights_for
from voice_oink.hearing.recognise.scorers import ABSENT, ALONE, Spelling
from voice_oink.hearing.recognise.vocabulary import SPELLINGS

CALLS = list(SPELLINGS)
MEANINGS = [*CALLS, "a command"]


def evidence(meaning, *, seconds, fit, margin, vosk=ABSENT, odds=-20.0, doubt=0.0):
    """Every scorer rules out all the other meanings."""
    it = np.array(MEANINGS) == meaning
    spelling = Spelling(np.where(it, fit, -60.0), np.where(it, margin, -60.0), it - 60.0, 1.0)
    weights, odds = weights_for(CALLS, np.ones_like(it)), np.where(it, odds, -20.0)[: len(CALLS)]
    return Evidence(
        CALLS, weights, spelling, odds, seconds, doubt, True, np.where(it, vosk, ABSENT)
    )


def named(call, seconds, odds, doubt=0.0):
    weighed = evidence(call, seconds=seconds, fit=-5, margin=0, odds=odds, doubt=doubt)
    return [(CALLS[at], certainty) for at, certainty in weighed.candidates()]


@pytest.mark.parametrize("call", ["moo", "baa", "meow", "peep"])
def test_a_faint_likeness_may_win_if_it_is_held_and_not_if_it_is_as_short_as_a_word(call):
    assert named(call, 0.35, odds=-2) == []
    assert named(call, 0.6, odds=-2) == [(call, Certainty.POSSIBLE)]


@pytest.mark.parametrize("call", ["oink", "woof"])
def test_a_grunt_or_a_bark_need_not_be_held(call):
    assert named(call, 0.35, odds=-2) == [(call, Certainty.POSSIBLE)]


def test_in_mid_sentence_the_call_that_is_most_often_due_needs_the_most_evidence():
    assert named("woof", 0.4, odds=0.5, doubt=2.5) == [("woof", Certainty.POSSIBLE)]
    assert named("oink", 0.4, odds=0.5, doubt=2.5) == []
    assert named("oink", 0.4, odds=4, doubt=2.5) == [("oink", Certainty.POSSIBLE)]


def test_a_syllable_that_only_vosk_hears_as_a_command_is_none():
    assert evidence("a command", seconds=0.35, fit=-10, margin=-1, vosk=ALONE).command is None


def test_a_well_spelt_command_that_vosk_has_lost_is_obeyed():
    assert evidence("a command", seconds=0.9, fit=-7, margin=8).command == len(CALLS)
