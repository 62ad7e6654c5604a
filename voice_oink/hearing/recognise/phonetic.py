"""The phone network: which speech sounds a sound holds, and how well they spell a given word.

Vosk's network was trained on adults reading sentences. A small one on top of it, made by
scripts/train.py, corrects it for single shouted words, small throats, rooms and what
cleaning does to a sound.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from voice_oink.hearing.dsp.layers import Weights, outputs, weights_in
from voice_oink.hearing.dsp.mel import Matrix
from voice_oink.hearing.recognise.lexicon import SOUNDS, Pronunciation
from voice_oink.hearing.recognise.rows import PHONETIC, WARPS

# The network sees 240 ms each way, a syllable or so. A guess; training fixed it.
PHONE_DILATIONS = (1, 2, 4, 1)


def phones_in(rows: Matrix) -> Matrix:
    """For each of a sound's rows, the scores that a `Matcher` takes."""
    return phones_from(rows, weights_in("recognise/phonetic.npz"))


def phones_from(rows: Matrix, weights: Weights) -> Matrix:
    """The mean of several networks' scores, each a correction to Vosk's own."""
    rows = rows[:, PHONETIC]
    out = outputs(rows, weights, PHONE_DILATIONS)
    adult, child = rows.reshape(len(rows), len(WARPS), -1)[:, :, -2 * SOUNDS :].transpose(1, 0, 2)
    childlike = (1 + np.tanh(out[:, :, -1:])) / 2
    scores = out[:, :, :-1] + (adult + (child - adult) * childlike) * weights["trust"]
    mean: Matrix = scores.mean(axis=0)
    return mean


LogChances = NDArray[np.float64]


def states_of(word: Pronunciation) -> list[int]:
    """A word's sounds in order, with a silence that may be skipped around each phone."""
    return [0, *(sound for phone in word for sound in (phone + 1, 0))]


class Matcher:
    """The forward algorithm for many words at once, against every other run of sounds."""

    def __init__(self, words: Sequence[Pronunciation]) -> None:
        states = [states_of(word) for word in words]
        self._lasts = np.cumsum([len(some) for some in states]) - 1
        self._firsts = np.concatenate([[0], self._lasts[:-1] + 1])
        self._sounds = np.concatenate(states)
        place = np.concatenate([np.arange(len(some)) for some in states])
        self._starts = place == 0
        self._steps = (place > 0)[1:]
        self._skips = ((place > 2) & (self._sounds > 0))[2:]

    def chances(self, scores: Matrix) -> tuple[LogChances, LogChances]:
        """For each word, the log chance that it was said whole, and that only a first part was."""
        weights = np.exp(scores - scores.max(axis=1, keepdims=True), dtype=float)
        begins, goes_on = weights[:, :SOUNDS], weights[:, SOUNDS:]
        anything = np.eye(SOUNDS)[0]
        states = self._starts.astype(float)
        for begin, go_on in zip(begins, goes_on, strict=True):
            after = anything * go_on + begin
            after[0] -= anything[0] * begin[0]  # Silence can't begin during silence.
            total = after.sum()
            anything = after / total
            arriving = np.zeros_like(states)
            arriving[1:] = states[:-1] * self._steps
            arriving[2:] += states[:-2] * self._skips
            states = (states * go_on[self._sounds] + arriving * begin[self._sounds]) / total
        whole = states[self._lasts] + states[self._lasts - 1]
        states[np.concatenate([self._firsts, self._lasts, self._lasts - 1])] = 0
        return np.log(whole + 1e-300), np.log(np.add.reduceat(states, self._firsts) + 1e-300)
