"""Whose shout it was, on microphones that level their own gain."""

from dataclasses import replace

import numpy as np
import pytest
from game.scripted import ANN, BO, judge, parse, told
from hearing.listening import calls, heard_in, hiss, utterances
from synthetic import words

from voice_oink.block import RATE
from voice_oink.game.rules import Rules
from voice_oink.heard import Certainty
from voice_oink.hearing.detect.floor import NoiseFloor
from voice_oink.hearing.dsp.spectra import BINS
from voice_oink.hearing.hearing import Microphone
from voice_oink.table.audio.room import even_room

TURNS = [(1, "oink", 1.0, "slt"), (2, "meow", 3.5, "awb"), (1, "baa", 6.0, "slt")]


def room(turns, microphones=2):
    table = even_room(microphones, leak=0.2, reverb=0.4)
    audio = np.zeros((round((turns[-1][2] + 1.5) * RATE), microphones), np.float32)
    for channel, call, at, voice in turns:
        table.shout(channel, words(call, voice), round(at * RATE))
    table.record(audio)
    return hiss(audio, 0.002)


def levelled(audio):
    """Each microphone turns itself down in 20 ms, and up again in a second."""
    steps = audio.reshape(-1, RATE // 500, audio.shape[1])
    level, gains = np.zeros(audio.shape[1]), []
    for now in steps.std(axis=1):
        level += (now - level) * np.where(now > level, 1 / 10, 1 / 500)
        gains.append(0.06 / np.maximum(level, 0.01))
    return (steps * np.array(gains, np.float32)[:, None]).reshape(audio.shape)


def said(turns):
    return [(channel, call, pytest.approx(at, abs=0.03)) for channel, call, at, _ in turns]


@pytest.mark.parametrize("wiring", [(1, 1), (1, -1), (1, 1, 1, 1)], ids=str)
def test_a_lifted_leak_is_not_the_silent_players_call(recogniser, wiring):
    audio = levelled(room(TURNS, len(wiring))) * np.array(wiring, np.float32)
    assert calls(heard_in(recogniser, audio), Certainty.POSSIBLE) == said(TURNS)


def test_a_plain_microphone_keeps_its_shout_beside_a_levelled_one(recogniser):
    audio = room(TURNS)
    audio[:, 1:] = levelled(audio[:, 1:])
    assert calls(heard_in(recogniser, audio), Certainty.POSSIBLE) == said(TURNS)


def test_a_slow_device_keeps_its_shout_though_the_leak_comes_first(recogniser):
    audio = levelled(room(TURNS))
    audio[:, 0] = np.roll(audio[:, 0], RATE // 125)
    heard = heard_in(recogniser, audio, microphones=[Microphone(), Microphone(clock=1)])
    assert calls(heard, Certainty.POSSIBLE) == said(TURNS)


def test_two_callers_40_ms_apart_are_both_heard_in_order(recogniser):
    race = [(2, "meow", 1.0, "awb"), (1, "meow", 1.04, "slt")]
    assert calls(heard_in(recogniser, levelled(room(race))), Certainty.POSSIBLE) == said(race)


def test_the_blocks_size_changes_nothing(recogniser):
    audio = levelled(room(TURNS[:1]))
    assert utterances(heard := heard_in(recogniser, audio, size=333))
    assert heard == heard_in(recogniser, audio, size=len(audio))


@pytest.mark.parametrize(("call", "verdicts"), [("oink", "unclaimed"), ("moo", "Ann 1")])
def test_a_shout_whose_owner_cant_be_told_neither_wins_nor_is_punished(call, verdicts):
    cues, (doubtful, later) = parse(f"1 pig; 2 Ann {call}; 3 Ann oink", (ANN, BO))
    sounds = [replace(doubtful, owner_unknown=True), later]
    assert told(judge(cues, sounds, (ANN, BO), Rules())) == verdicts


@pytest.mark.parametrize(("quiet_chunks", "floor"), [(32, 1), (250, 0.05)])
def test_noise_that_a_shout_turns_down_is_expected_back_but_not_for_ever(quiet_chunks, floor):
    noise = NoiseFloor(1, 4.1)
    for power in [1] * 160 + [30] * 8 + [0.05] * quiet_chunks:
        if power == 1:
            before = noise.power.mean()
        noise.add(np.full((4, 1, BINS), power, np.float32))
    assert noise.power.mean() / before == pytest.approx(floor, rel=0.1)
