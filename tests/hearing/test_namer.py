"""A streaming namer may name a call before its sound ends, and several calls in one sound."""

from dataclasses import replace
from math import inf

import numpy as np
import pytest
from synthetic import words

from voice_oink.block import RATE, Block
from voice_oink.game.cards import parse_card
from voice_oink.game.events import Reveal, Won
from voice_oink.game.referee import Referee
from voice_oink.game.rules import Player, Rules
from voice_oink.heard import Began, Candidate, Certainty, Progress, Utterance
from voice_oink.hearing.dsp.spectra import CHUNK
from voice_oink.hearing.hearing import Hearing, Microphone
from voice_oink.hearing.namer import Named
from voice_oink.hearing.recognise.recogniser import NoRecogniser
from voice_oink.hearing.recognise.vocabulary import vocabulary

PITCHES = {"moo": 500, "baa": 1500}


class PitchNamer:
    """Names each new pitch at once, and listens on until the sound stops."""

    def __init__(self):
        self.last, self.chunks, self.settled = None, [], inf

    def feed(self, chunk, unnamed):
        self.chunks.append((chunk.start, chunk.noise.sum(), chunk.leak.sum()))
        if not unnamed and not self.last:
            return
        hertz = np.abs(np.fft.rfft(chunk.samples)).argmax() * RATE / CHUNK
        call = min(PITCHES, key=lambda call: abs(PITCHES[call] - hertz))
        if chunk.samples.std() < 0.01:
            self.last, self.settled = None, inf
            return
        onset = chunk.start / RATE
        self.settled = onset - 0.1
        if call != self.last:
            self.last, sure = call, (Candidate(call, Certainty.SURE),)
            said = Utterance(0, chunk.channel + 1, onset, onset, onset, sure, ended=False)
            yield Named(said, further=not unnamed)


def heard_of(*calls, size=777):
    """One unbroken sound from 2.048 s, a second for each call, which leaks to microphone 2."""
    hertz = np.repeat([PITCHES[call] for call in calls], RATE)
    tone = np.pad(0.2 * np.sin(2 * np.pi * np.cumsum(hertz) / RATE), 64 * CHUNK)
    audio = tone[:, None] * [1, 0.03] + np.random.default_rng(0).normal(0, 1e-3, (len(tone), 2))
    namers = [PitchNamer(), PitchNamer()]
    hearing = Hearing(NoRecogniser(), vocabulary(), [Microphone()] * 2, namers=lambda *_: namers)
    blocks = (Block(at, audio[at : at + size]) for at in range(0, len(audio), size))
    return [*(each for block in blocks for each in hearing.hear(block)), *hearing.finish()], namers


def events_of(heard):
    referee = Referee([Player("Ann", 1), Player("Bo", 2)], Rules())
    events = referee.cue([Reveal(0.5, parse_card("cow 1")), Reveal(1.5, parse_card("cow 2"))])
    return events + [event for each in heard for event in referee.hear(each)]


def test_a_call_wins_before_its_sound_ends():
    [won] = [event for event in events_of(heard_of("moo")[0]) if isinstance(event, Won)]
    assert (won.player, won.call) == ("Ann", "moo")
    assert won.decided < 2.3  # The sound lasts until 3.048.


def test_the_referee_needs_no_end():
    heard, _ = heard_of("moo", "baa")
    endless = [replace(one, end=None) if isinstance(one, Utterance) else one for one in heard]
    assert events_of(endless) == events_of(heard)


@pytest.mark.parametrize("size", [777, 10**6])
def test_one_sound_gives_two_calls(size):
    heard, _ = heard_of("moo", "baa", size=size)
    moo, baa = said = [one for one in heard if isinstance(one, Utterance)]
    assert [one.candidates[0].call for one in (moo, baa)] == ["moo", "baa"]
    assert (moo.onset, baa.onset) == pytest.approx((2.048, 3.048), abs=0.04)
    assert [one.ended for one in said] == [False, False]
    order = [(type(one), one.number) for one in heard if isinstance(one, Began | Utterance)]
    assert order == [(Began, 1), (Utterance, 1), (Began, 2), (Utterance, 2)]
    # The clock is held back meanwhile, so no verdict can pass the second call by.
    *_, before = (one for one in heard[: heard.index(baa)] if isinstance(one, Progress))
    assert before.settled == pytest.approx(baa.onset - 0.1 - CHUNK / RATE)


def test_a_namer_is_fed_every_chunk_with_its_noise_and_leak():
    _, (caller, neighbour) = heard_of("moo")
    starts, noises, leaks = np.array(neighbour.chunks).T
    assert starts.tolist() == list(range(0, len(starts) * CHUNK, CHUNK))
    assert noises.min() > 0
    assert leaks[30] == 0 < noises[80] < leaks[80]
    assert caller.chunks[80][2] < leaks[80]


def test_long_talk_is_named_before_it_ends_and_says_so(recogniser):
    talk = words("we were all away in a yellow lorry nearly all morning on our way in", "rms")
    audio = np.concatenate([np.zeros(RATE), words("oink", "awb"), np.zeros(RATE), talk])
    hearing = Hearing(recogniser, vocabulary(), [Microphone()])
    oink, talk, *_ = (u for u in hearing.hear(Block(0, audio[:, None])) if isinstance(u, Utterance))
    assert (oink.ended, talk.ended) == (True, False)
