"""Whose shout it was, on microphones that level their own gain."""

import numpy as np
import pytest
from hearing.listening import calls, heard_in, hiss, missed, utterances
from synthetic import words

from voice_oink.block import RATE
from voice_oink.heard import Certainty
from voice_oink.hearing.hearing import Microphone
from voice_oink.sound.waveform import mix_in
from voice_oink.table.audio.acoustics import invented_tail, path_through, through
from voice_oink.table.audio.room import even_room

TURNS = [(1, "oink", 1.0, "awb"), (2, "meow", 3.5, "awb"), (1, "moo", 6.0, "awb")]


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
    race = [(2, "oink", 1.0, "awb"), (1, "oink", 1.04, "slt")]
    assert calls(heard_in(recogniser, levelled(room(race))), Certainty.POSSIBLE) == said(race)


def test_the_blocks_size_changes_nothing(recogniser):
    audio = levelled(room(TURNS[:1]))
    assert utterances(heard := heard_in(recogniser, audio, size=333))
    assert heard == heard_in(recogniser, audio, size=len(audio))


FAR_OFF = "the present player is too far from their phone to be told from the absent one"


@pytest.mark.parametrize(
    ("microphones", "device"),
    [
        missed(FAR_OFF, 2, levelled),
        (3, levelled),
        missed(FAR_OFF, 2, np.copy),
        missed(FAR_OFF, 3, np.copy),
    ],
)
def test_a_player_whose_phone_is_away_calls_for_nobody(recogniser, microphones, device):
    turns = [(2, "meow", 1.0, "awb"), (1, "oink", 3.5, "slt"), (2, "moo", 6.0, "awb")]
    audio = device(room(turns, microphones))
    audio[:, 0] = 0
    heard = heard_in(recogniser, audio, microphones=[Microphone(solo=True)] * microphones)
    assert calls(heard, Certainty.POSSIBLE) == said(turns[::2])


@pytest.mark.parametrize("microphones", [2, 3])
def test_beside_an_absent_phone_only_a_voice_close_by_calls(recogniser, microphones):
    """The absent player sits near enough to sound like a player whose phone is on the table."""
    rng, audio = np.random.default_rng(0), np.zeros((9 * RATE, microphones), np.float32)
    tail = invented_tail(rng, 0.4)
    for at, call in (1, "oink"), (3.5, "meow"), (6, "moo"):
        for channel in range(1, microphones):
            level, direct_db = (1, 20) if (call, channel) == ("meow", 1) else (0.3, 6)
            wet = through(words(call, "slt") * level, path_through(tail, direct_db, rng))
            mix_in(audio[:, channel], wet, round((at + 0.002 * (level < 1)) * RATE))
    audio = levelled(hiss(audio, 0.002))
    audio[:, 0] = 0
    heard = heard_in(recogniser, audio, microphones=[Microphone(solo=True)] * microphones)
    assert calls(heard, Certainty.POSSIBLE) == [(2, "meow", pytest.approx(3.5, abs=0.03))]


def test_a_shout_that_two_players_microphones_hear_alike_punishes_neither(recogniser):
    table = even_room(3, leak=0.3, reverb=0.4)
    audio = np.zeros((3 * RATE, 3), np.float32)
    table.shout(3, words("meow", "slt"), RATE)
    table.record(audio)
    heard = heard_in(recogniser, hiss(audio[:, :2], 0.002), microphones=[Microphone(solo=True)] * 2)
    assert calls(heard, Certainty.SURE) == []
