"""Two players race while a card is being announced, and its remains mustn't decide who wins."""

import numpy as np
import pytest
from bench.engines import Line, spoken
from hearing.listening import calls, hiss, missed
from synthetic import words

from voice_oink.block import RATE, Block
from voice_oink.heard import Certainty
from voice_oink.hearing.hearing import Hearing, Microphone
from voice_oink.hearing.recognise.vocabulary import vocabulary
from voice_oink.table.audio.room import even_room

SAID = {0.6: "Welcome to the table. Listen for each card, and shout first.", 6.0: "pig, seven"}
AHEAD = 0.09


def race(at, echo, slip):
    """Microphone 2 calls second, and falls `slip` samples behind shortly before."""
    room = even_room(2, leak=0.1, echo=echo, lag=0.085)
    for start, text in SAID.items():
        clip = spoken(Line("espeak:en-us", text))
        room.play(clip * np.float32(0.6 / np.abs(clip).max()), round(start * RATE))
    room.shout(1, words("oink", "slt"), round(at * RATE))
    room.shout(2, words("oink", "rms"), round((at + AHEAD) * RATE))
    audio, slipped = np.zeros((9 * RATE, 3), np.float32), round((at - 0.25) * RATE)
    room.record(audio)
    audio[slipped:, 1] = np.roll(audio[slipped:, 1], slip)
    audio[:, :2] = hiss(audio[:, :2], 3e-4)
    return audio


def heard_at_two_phones(recogniser, audio):
    microphones = [Microphone(solo=True)] * 2
    hearing = Hearing(recogniser, vocabulary(commands=True), microphones, speaker=True)
    return hearing.hear(Block(0, audio)) + hearing.finish()


@pytest.mark.parametrize(
    "at", [missed("the second call is timed 12 ms early", 6.35), 6.55, 6.75, 6.95]
)
@pytest.mark.parametrize("echo", [0.22, 0.7])
@pytest.mark.parametrize("slip", [0, 3])
def test_each_is_timed_from_their_own_call(recogniser, at, echo, slip):
    heard = heard_at_two_phones(recogniser, race(at, echo, slip))
    assert calls(heard, Certainty.POSSIBLE) == [
        (1, "oink", pytest.approx(at, abs=0.01)),
        (2, "oink", pytest.approx(at + AHEAD, abs=0.01)),
    ]


@pytest.mark.parametrize("stall", [0.01, 0.02, 0.06])
@pytest.mark.parametrize("at", [6.55, 6.8])
def test_a_speaker_that_stalls_just_before_a_race_doesnt_change_its_winner(recogniser, stall, at):
    audio = race(at, 0.22, 0)
    audio[: 6 * RATE, 2] = np.roll(audio[: 6 * RATE, 2], round(stall * RATE))
    first, second = calls(heard_at_two_phones(recogniser, audio), Certainty.POSSIBLE)
    assert (first[:2], second[:2]) == ((1, "oink"), (2, "oink"))
    assert second[2] - first[2] == pytest.approx(AHEAD, abs=0.03)


def test_a_television_that_plays_900_ms_late_doesnt_call_for_itself(recogniser):
    room, audio = even_room(1, echo=0.5, lag=0.9, reverb=0.3), np.zeros((16 * RATE, 2), np.float32)
    for at, text in enumerate(["oink", "Two cows. Say moo", "meow", "woof woof", "cow, three"]):
        room.play(words(text, "rms"), RATE + at * 5 * RATE // 2)
    room.shout(1, words("meow", "slt"), round(12.1 * RATE))
    room.record(audio)
    audio[:, :1] = hiss(audio[:, :1], 1e-3)
    hearing = Hearing(recogniser, vocabulary(), [Microphone()], speaker=True)
    heard = hearing.hear(Block(0, audio)) + hearing.finish()
    assert calls(heard, Certainty.POSSIBLE) == [(1, "meow", pytest.approx(12.1, abs=0.02))]


@pytest.mark.parametrize("after", [0.7, 0.9, 1.1])
def test_a_first_chime_that_has_no_echo_hides_no_call(recogniser, after):
    """As with headphones, before hearing can know that nothing comes back."""
    room, audio = even_room(1), np.zeros((4 * RATE, 2), np.float32)
    room.shout(1, words("oink"), round((1 + after) * RATE))
    room.record(audio[:, :1])
    audio[RATE : RATE + 1600, 1] = np.random.default_rng(0).normal(0, 0.1, 1600)
    hearing = Hearing(recogniser, vocabulary(), [Microphone()], speaker=True)
    heard = hearing.hear(Block(0, audio)) + hearing.finish()
    assert calls(heard, Certainty.POSSIBLE) == [(1, "oink", pytest.approx(1 + after, abs=0.02))]
