"""The phone network: which speech sounds a sound holds, and how well they spell a given word.

Vosk's network was trained on adults reading sentences. A small one on top of it, made by
scripts/train.py, corrects it for single shouted words, small throats, rooms and what
cleaning does to a sound.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from voice_oink.hearing.dsp.layers import Weights, outputs
from voice_oink.hearing.dsp.mel import Matrix
from voice_oink.hearing.recognise.decoys import DECOYS
from voice_oink.hearing.recognise.lexicon import SOUNDS, Pronunciation, ways_to_say
from voice_oink.hearing.recognise.rows import PHONETIC, WARPS
from voice_oink.hearing.recognise.vocabulary import Phrase

# The network sees 240 ms each way, a syllable or so. A guess; training fixed it.
PHONE_DILATIONS = (1, 2, 4, 1)


def phones_from(rows: Matrix, weights: Weights) -> Matrix:
    """For each row, the scores that a `Matcher` takes: first as corrected, and then Vosk's own."""
    rows = rows[:, PHONETIC]
    out = outputs(rows, weights, PHONE_DILATIONS)
    adult, child = rows.reshape(len(rows), len(WARPS), -1)[:, :, -2 * SOUNDS :].transpose(1, 0, 2)
    own = adult + (child - adult) * (1 + np.tanh(out[:, -1:])) / 2
    return np.stack([out[:, :-1] + own * weights["trust"], own])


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
        self._steps = place > 0
        self._skips = (place > 2) & (self._sounds > 0)

    def chances(self, scores: Matrix) -> tuple[LogChances, LogChances]:
        """For each word, the log chance that it was said whole, and that only a first part was.

        The scores are shaped (versions, rows, sounds), and each version is matched by itself.
        """
        weights = _normalised(scores)
        begins, goes_on = weights[:, :, self._sounds], weights[:, :, self._sounds + SOUNDS]
        states = np.zeros((len(scores), len(self._sounds) + 2))
        now, before, earlier = states[:, 2:], states[:, 1:-1], states[:, :-2]
        now += self._starts
        for begin, go_on in zip(begins, goes_on, strict=True):
            now[:] = now * go_on + (before * self._steps + earlier * self._skips) * begin
        whole = now[:, self._lasts] + now[:, self._lasts - 1]
        now[:, np.concatenate([self._firsts, self._lasts, self._lasts - 1])] = 0
        begun = np.add.reduceat(now, self._firsts, axis=1)
        return np.log(whole + 1e-300), np.log(begun + 1e-300)


def _normalised(scores: Matrix) -> LogChances:
    """Weights shaped (rows, versions, sounds), scaled so that all runs of sounds weigh 1 in all."""
    weights = np.exp(scores - scores.max(axis=2, keepdims=True), dtype=float).transpose(1, 0, 2)
    anything = np.eye(SOUNDS)[[0] * len(scores)]
    for row in weights:
        after = anything * row[:, SOUNDS:] + row[:, :SOUNDS]
        after[:, 0] -= anything[:, 0] * row[:, 0]  # Silence can't begin during silence.
        total = after.sum(axis=1, keepdims=True)
        anything = after / total
        row /= total
    return np.asarray(weights)


@dataclass(frozen=True)
class Spelling:
    """For each meaning. The first two have a row for each version of the phones."""

    fits: LogChances
    """Its log chance, against every other run of speech sounds."""
    leads: LogChances
    """How far it is ahead of the other meanings and of everyday words."""
    begun: LogChances
    """The log chance that only its first part has been said."""


class Speller:
    """Says how well some speech sounds spell each meaning."""

    def __init__(self, phrases: Sequence[Phrase]) -> None:
        ways = ways_to_say({*DECOYS, *(phrase.text for phrase in phrases)})
        self.meanings = list(dict.fromkeys(phrase.meaning for phrase in phrases))
        numbered = ((self.meanings.index(p.meaning), ways.get(p.text, ())) for p in phrases)
        wanted = sorted({(number, way) for number, some in numbered for way in some})
        decoys = {way for word in DECOYS for way in ways.get(word, ())} - {way for _, way in wanted}
        self._owners = [number for number, _ in wanted]
        self._firsts = [self._owners.index(number) for number in range(len(self.meanings))]
        self._matcher = Matcher([*(way for _, way in wanted), *sorted(decoys)])
        self.phones = np.log(np.minimum.reduceat([len(way) for _, way in wanted], self._firsts))
        """The log of how many speech sounds each meaning has."""

    def spell(self, phones: Matrix) -> Spelling:
        whole, begun = self._matcher.chances(phones)
        wanted = len(self._owners)
        fits = np.logaddexp.reduceat(whole[:, :wanted], self._firsts, axis=1)
        every = np.sort(np.hstack([fits, whole[:, wanted:]]))
        second, first = every[:, -2:-1], every[:, -1:]
        leads = fits - np.where(fits == first, second, first)
        return Spelling(fits, leads, np.maximum.reduceat(begun[0, :wanted], self._firsts))
