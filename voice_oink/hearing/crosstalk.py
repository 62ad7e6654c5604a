"""How each player's voice reaches the other players' microphones.

Voices that overlap in time seldom overlap in frequency, so each bin is given to the microphone
that holds it loudest, and counts as a leak on the others. That needs the microphones' gains,
which are learnt from the leaks themselves: a voice reaches its own microphone first.
"""

from collections.abc import Sequence
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from voice_oink.hearing.spectra import CHUNK, SILENCE, Power, Spectra, power_of

_DECAY = np.float32(10 ** (-0.07))  # 0.7 dB a frame, about as slowly as a living room dies away.
_UNKNOWN_LEAK_DB = -3.0  # Assumed until a player has been heard.
_LEAK_MARGIN_DB = 7.0  # A room lifts single bins this far above the usual leak.
_LEAST_APART_DB = 12.0  # A voice is taken to be this much louder on its own microphone, or more.
_PLAINLY_LOUDER_DB = 8.0  # No difference in gain makes a leak this much louder than its source.
_FLOOR_GAIN_DB = 6.0  # The most that a guess from the noise floor may move a gain.
_MOST_LAG = 240  # 15 ms: five metres.
_CLEAR_PEAK = 5.0  # Standard deviations of the correlation that chance doesn't reach.
_FEWEST_CELLS = 24
_REMEMBERED = 9  # Measurements kept of each leak, of which the median counts.

Decibels = NDArray[np.float64]


def held(power: Power, before: Power) -> Power:
    """Each bin's slowly falling peak, which stands for the reverberation that a sound leaves."""
    peaks = np.empty_like(power)
    for frame, peak in zip(power, peaks, strict=True):
        before = np.maximum(frame, before * _DECAY, out=peak)
    return peaks


class Crosstalk:
    def __init__(self, gains_db: Sequence[float | None]) -> None:
        self._given = np.array([np.nan if gain is None else gain for gain in gains_db])
        self._pairs = list(permutations(range(len(gains_db)), 2))
        self._apart: dict[tuple[int, int], list[float]] = {}
        self._guess = np.nan_to_num(self._given)
        self._solve()

    def leaks(self, peaks: Power) -> Power:
        """The most that the other players can have put in each bin of each microphone."""
        level = peaks * self.evenness
        owned = peaks * (level >= level.max(axis=1, keepdims=True))
        leaks: Power = self._coupling @ owned
        return leaks

    def guess_gains(self, floor: Power) -> None:
        """All microphones hear one room, so its noise is a first guess at their gains."""
        noise = 10 * np.log10(np.median(floor, axis=1))
        middle = (noise.max() + noise.min()) / 2
        guess = np.clip(noise - middle, -_FLOOR_GAIN_DB, _FLOOR_GAIN_DB)
        self._guess = np.where(np.isnan(self._given), guess, self._given)
        self._solve()

    def learn(self, channel: int, spectra: Spectra, noise: Power) -> None:
        """Measure the leaks of a sound on `channel`, if that is where it was made."""
        power = power_of(spectra)
        own = power[:, channel]
        cells = (own > 20 * noise[..., channel, :]) & (own > own.max() / 1000)
        if np.count_nonzero(cells) < _FEWEST_CELLS:
            return
        for other in range(len(self._given)):
            if other == channel:
                continue
            apart = 10 * np.log10(own[cells] / (power[:, other][cells] + SILENCE))
            if np.median(apart) < _PLAINLY_LOUDER_DB:
                cross = spectra[:, other] * spectra[:, channel].conj()
                apart = apart[_heard_first(cross, cells)]
                # A lead with the level far the other way is two devices' delays, not distance.
                if len(apart) < _FEWEST_CELLS // 2 or np.median(apart) < -_PLAINLY_LOUDER_DB:
                    continue
            seen = self._apart.setdefault((channel, other), [])
            seen[:] = [*seen[1 - _REMEMBERED :], float(np.median(apart))]
        self._solve()

    def _solve(self) -> None:
        apart = {pair: sorted(seen)[(len(seen) - 1) // 2] for pair, seen in self._apart.items()}
        gains = self._gains(apart)
        leak = gains[:, None] - gains[None, :] + _UNKNOWN_LEAK_DB
        for (source, other), decibels in apart.items():
            leak[other, source] = min(leak[other, source], _LEAK_MARGIN_DB - decibels)
        np.fill_diagonal(leak, -np.inf)
        self._coupling = (10 ** (leak / 10)).astype(np.float32)
        self.evenness: Power = (10 ** (-gains[:, None] / 10)).astype(np.float32)
        """What to multiply each microphone's power by, to make their gains equal."""

    def _gains(self, apart: dict[tuple[int, int], float]) -> Decibels:
        """Least squares: leaks are the same both ways, and at least `_LEAST_APART_DB` down."""
        weights = np.where(np.isnan(self._given), 0.1, 2.0)
        normal, target = np.diag(weights), weights * self._guess
        for (source, other), decibels in apart.items():
            if (other, source) in apart:
                difference = (decibels - apart[other, source]) / 2
            elif decibels - _LEAST_APART_DB < self._guess[source] - self._guess[other]:
                difference = decibels - _LEAST_APART_DB
            else:
                continue
            row = np.zeros(len(weights))
            row[[source, other]] = 1, -1
            normal += np.outer(row, row)
            target += row * difference
        return np.linalg.solve(normal, target).astype(np.float64)


def _heard_first(cross: Spectra, cells: NDArray[np.bool]) -> NDArray[np.bool]:
    """Which of `cells` hold a sound that reached the other microphone later (by GCC-PHAT)."""
    phases = cross / (np.abs(cross) + SILENCE)
    total = (phases * cells).sum(axis=0)
    correlation = np.fft.irfft(total / np.sqrt(np.maximum(cells.sum(axis=0), 1)))
    lag = 1 + int(np.argmax(correlation[1:_MOST_LAG]))
    clear = correlation[lag] > max(_CLEAR_PEAK * correlation.std() / 1.5, correlation.max() * 0.8)
    turn = np.exp(2j * np.pi * np.arange(cross.shape[1]) * lag / CHUNK)
    agrees: NDArray[np.bool] = ((phases * turn).real[cells] > 0.5) & clear
    return agrees
