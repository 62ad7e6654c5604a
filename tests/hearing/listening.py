"""Small scenes for hearing's tests: clips laid on silent microphones."""

import numpy as np
import pytest

from voice_oink.block import RATE, Block
from voice_oink.heard import Certainty, Utterance
from voice_oink.hearing.hearing import Hearing, Microphone
from voice_oink.hearing.recognise.vocabulary import vocabulary
from voice_oink.table.audio.room import even_room


def laid(seconds, channels, *shouts):
    """Each shout is (channel, seconds, clip)."""
    room, audio = even_room(channels), np.zeros((round(seconds * RATE), channels), np.float32)
    for channel, at, clip in shouts:
        room.shout(channel, clip, round(at * RATE))
    room.record(audio)
    return audio


def hiss(audio, level):
    return audio + np.random.default_rng(0).normal(0, level, audio.shape).astype(np.float32)


def heard_in(recogniser, audio, size=1600, microphones=None, words=None):
    microphones = microphones or [Microphone()] * audio.shape[1]
    hearing = Hearing(recogniser, words or vocabulary(commands=True), microphones)
    blocks = (Block(at, audio[at : at + size]) for at in range(0, len(audio), size))
    return [*(each for block in blocks for each in hearing.hear(block)), *hearing.finish()]


def utterances(heard):
    return [each for each in heard if isinstance(each, Utterance)]


def calls(heard, least=Certainty.LIKELY):
    """(channel, call, onset) of each call, in order of onset."""
    said = [u for u in utterances(heard) if u.candidates and u.candidates[0].certainty >= least]
    return [(u.channel, u.candidates[0].call, u.onset) for u in sorted(said, key=lambda u: u.onset)]


def missed(why, *values):
    """A case that hearing still gets wrong. The test fails once it is mended."""
    return pytest.param(*values, marks=pytest.mark.xfail(strict=True, reason=why))
