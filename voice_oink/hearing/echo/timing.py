"""When each frame of a track was heard: a delay for each phrase, and one drift for them all."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from voice_oink.hearing.echo.frames import HOP, STEP, TINY, Times
from voice_oink.hearing.echo.tape import Track

_MOST_DRIFT = 500e-6  # More than this between two phrases is a jump.
_WOBBLE = (
    0.01  # The variance, in samples, that even a well-measured delay has from phrase to phrase.
)
_WITHIN = 0.1  # The path soaks up some of the drift within a phrase, so that counts for less.


@dataclass(frozen=True)
class Drift:
    """Samples by which the delay grows with each sample, and the variance of that."""

    rate: float = 0.0
    doubt: float = 100e-6**2


class Timing:
    def __init__(self, track: Track, drift: Drift) -> None:
        self.drift = drift
        self._track = track
        self._starts = np.arange(2 * len(track.times) - 1) * STEP
        self._times = track.times[self._starts // HOP] + self._starts % HOP
        self._hop_phrases = np.unique(track.phrases, return_inverse=True)[1]
        self._phrases = self._hop_phrases[self._starts // HOP]
        last_hops = np.flatnonzero(np.diff(track.phrases, append=-1))
        self._ends, self._end_delays = track.times[last_hops], track.delays[last_hops]

    @property
    def delays(self) -> Times:
        """The delay of each frame."""
        return self._delays_at(self._phrases, self._times + STEP)

    def places(self, since: int) -> tuple[NDArray[np.int64], NDArray[np.bool], Times]:
        """Where on the track each frame was heard, whether it's all there, and the fraction."""
        whole = np.rint(self.delays).astype(np.int64)
        times, wanted = self._track.times, self._times + whole
        first = np.clip(self._starts + whole, 0, len(self._track.heard) - HOP)
        last = first + HOP - 1
        there = (times[first // HOP] + first % HOP == wanted) & (wanted >= since)
        there &= times[last // HOP] + last % HOP == wanted + HOP - 1
        return first, there, self.delays - whole

    def correct(self, late: Times, evidence: Times) -> None:
        """Take in how much later each frame was found to be, and one over the variance of that."""

        def total(values: Times) -> Times:
            return np.asarray(np.bincount(self._phrases, values * evidence), np.float64)

        delays, times = self.delays + late, self._times + float(STEP)
        known = total(np.ones_like(late))
        middles, means = total(times) / known, total(delays) / known
        apart, gaps = times - middles[self._phrases], np.diff(middles)
        within = total(apart**2) + TINY
        rates = np.r_[
            0, total(apart * (delays - means[self._phrases])) / within, np.diff(means) / gaps
        ]
        between = gaps**2 / (1 / known[1:] + 1 / known[:-1] + _WOBBLE)
        trust = np.r_[1 / Drift().doubt, within * _WITHIN, between] * (np.abs(rates) < _MOST_DRIFT)
        self.drift = Drift(float((rates * trust).sum() / trust.sum()), float(1 / trust.sum()))
        found = means + self.drift.rate * (self._ends - middles)
        # A phrase that has barely begun says little, and keeps the delay that it had.
        self._end_delays += (found - self._end_delays) * known / (known + 1)

    def keep(self) -> None:
        """Write the delays back to the tape, for the next fit to start from."""
        self._track.delays[:] = self._delays_at(self._hop_phrases, self._track.times)

    def _delays_at(self, phrases: NDArray[np.int64], times: NDArray[np.int64]) -> Times:
        return self._end_delays[phrases] + self.drift.rate * (times - self._ends[phrases])
