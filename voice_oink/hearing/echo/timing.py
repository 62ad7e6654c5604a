"""When each frame of an excerpt was heard: a straight line of delay through each phrase."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from voice_oink.hearing.dsp.spectra import CHUNK, STEP, Times
from voice_oink.hearing.echo.buffer import Excerpt
from voice_oink.hearing.echo.limits import TINY

_MOST_DRIFT = 1000e-6  # More than this between two phrases is a jump.
_WOBBLE = 0.01  # The variance, in samples, of even a well-measured phrase's delay.
_WITHIN = 0.1  # The path soaks up some of the drift within a phrase, so that counts for less.
# A drift that is known to within 10 ppm has its full say in how much they vary.
_TELLING = 10e-6**-2


@dataclass(frozen=True)
class Drift:
    """Samples by which the delay grows with each sample, and the variance of that."""

    rate: float = 0.0
    doubt: float = 100e-6**2


class Timing:
    def __init__(self, excerpt: Excerpt, drift: Drift) -> None:
        self.drift = drift
        """In the last phrase."""
        self._excerpt = excerpt
        self._starts = np.arange(2 * len(excerpt.times) - 1) * STEP
        played = self._starts // CHUNK
        self._times = excerpt.times[played] + self._starts % CHUNK
        middles = self._starts + STEP + excerpt.delays[played].astype(np.int64)
        self._chunks = np.clip(
            middles // CHUNK, 0, len(excerpt.times) - 1
        )  # In which each was heard.
        self._phrases = np.unique(excerpt.phrases, return_inverse=True)[1]
        self._delays = excerpt.delays.copy()

    @property
    def delays(self) -> Times:
        """The delay of each frame."""
        return self._delays[self._chunks]

    def places(self, since: int) -> tuple[NDArray[np.int64], NDArray[np.bool], Times]:
        """Where in the excerpt each frame was heard, whether it's all there, and the fraction."""
        whole = np.rint(self.delays).astype(np.int64)
        times, wanted = self._excerpt.times, self._times + whole
        first = np.clip(self._starts + whole, 0, len(self._excerpt.heard) - CHUNK)
        last = first + CHUNK - 1
        there = (times[first // CHUNK] + first % CHUNK == wanted) & (wanted >= since)
        there &= times[last // CHUNK] + last % CHUNK == wanted + CHUNK - 1
        return first, there, self.delays - whole

    def correct(self, late: Times, evidence: Times) -> None:
        """Take in how much later each frame was found to be, and one over the variance of that."""
        phrases, count = self._phrases[self._chunks], self._phrases[-1] + 1

        def total(values: Times) -> Times:
            return np.asarray(np.bincount(phrases, values * evidence, count), np.float64)

        delays, times = self.delays + late, self._excerpt.times[self._chunks].astype(np.float64)
        known = total(np.ones_like(late)) + TINY
        middles, means = total(times) / known, total(delays) / known
        apart = times - middles[phrases]
        within = total(apart**2) + TINY
        own = total(apart * (delays - means[phrases])) / within
        gaps = np.maximum(np.diff(middles), 1)
        between = gaps**2 / (1 / known[1:] + 1 / known[:-1] + _WOBBLE)
        rates, doubts = _rates(own, within * _WITHIN, np.diff(means) / gaps, between)
        self.drift = Drift(float(rates[-1]), float(doubts[-1]))
        of = self._phrases
        lines = means[of] + rates[of] * (self._excerpt.times - middles[of])
        # A phrase that has barely begun says little, and keeps the delays that it had.
        self._delays += (lines - self._delays) * (known / (known + 1))[of]

    def keep(self) -> None:
        """Write the delays back to the buffer, for the next fit to start from."""
        self._excerpt.delays[:] = self._delays


def _rates(own: Times, own_trust: Times, steps: Times, step_trust: Times) -> tuple[Times, Times]:
    """Each phrase's drift and its variance, from its own slope and the steps between phrases.

    Crystals drift steadily, but a device that is steered onto another's clock doesn't. So a phrase
    may differ from the rest by as much as they are seen to differ.
    """
    own_trust = own_trust * (np.abs(own) < _MOST_DRIFT)
    rates = np.r_[0, own, steps]
    trust = np.r_[1 / Drift().doubt, own_trust, step_trust * (np.abs(steps) < _MOST_DRIFT)]
    mean = (rates * trust).sum() / trust.sum()
    say = trust / (trust + _TELLING)
    unsteady = max(0, (say * ((rates - mean) ** 2 - 1 / (trust + TINY))).sum() / say.sum())
    usual = 1 / (unsteady + 1 / trust.sum())
    return (mean * usual + own * own_trust) / (usual + own_trust), 1 / (usual + own_trust)
