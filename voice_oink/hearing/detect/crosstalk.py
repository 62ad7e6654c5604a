"""How each player's voice reaches the other players' microphones.

Voices that overlap in time seldom overlap in frequency, so each bin is given to the microphone
that holds it loudest, and counts as a leak on the others. That needs the microphones' gains,
which are learnt from the leaks themselves: a voice reaches its own microphone first.
"""

from collections import defaultdict, deque
from collections.abc import Sequence
from statistics import median_low

import numpy as np
from numpy.typing import NDArray

from voice_oink.block import Samples
from voice_oink.hearing.dsp.spectra import (
    BINS,
    CHUNK,
    SILENCE,
    Power,
    Spectra,
    power_of,
    spectra_of,
)

DECAY = np.float32(10 ** (-0.07))  # 0.7 dB a frame, about as slowly as a living room dies away.
_UNKNOWN_LEAK_DB = -3.0  # Assumed until a player has been heard.
_LEAST_LEAK_DB = -13.0  # A guess: however little has leaked of late, a player may turn their head.
_LEAK_MARGIN_DB = 7.0  # A room lifts single bins this far above the usual leak.
_LEAST_APART_DB = 12.0  # A voice is taken to be this much louder on its own microphone, or more.
_PLAINLY_LOUDER_DB = 8.0  # No difference in gain makes a leak this much louder than its source.
_APART_DB = 6.0  # The same once the gains have been evened.
_FLOOR_GAIN_DB = 3.0  # The most that a guess from the noise floor may move a gain.
_LEAST_LAG, _MOST_LAG = 2, 176  # Samples: from four centimetres to nearly four metres.
_RIVAL_PEAK = 0.6  # Two callers at once give two peaks, and a leak's ripples are lower.
_CLEAR_PEAK = 4.0  # Standard deviations of the correlation that chance doesn't reach.
# Guesses: a copy's power is within this ratio, and its correlation above this.
_COPY_RATIO, _EXACT_COPY = 1.8, 0.95
_COPY_MAY_LACK = 6.0  # In power, the part that has yet to come.
_FEWEST_CELLS = 24  # Bins of all frames. A guess at the fewest that show a delay or a level.
_REMEMBERED = 9  # Measurements kept of each leak.

Decibels = NDArray[np.float64]
Pair = tuple[int, int]
Bins = NDArray[np.intp]
Cells = NDArray[np.bool]


def held(power: Power, before: Power) -> Power:
    """Each bin's slowly falling peak, which stands for the reverberation that a sound leaves."""
    peaks = np.empty_like(power)
    for frame, peak in zip(power, peaks, strict=True):
        before = np.maximum(frame, before * DECAY, out=peak)
    return peaks


class Crosstalk:
    def __init__(self, gains_db: Sequence[float | None], timed: NDArray[np.bool]) -> None:
        """`timed` says of each two microphones whether they share a clock."""
        self._timed = timed
        self._given = np.array([np.nan if gain is None else gain for gain in gains_db])
        self._apart: dict[Pair, deque[float]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))
        """By (source, other), how much louder the source was, in sounds that both heard."""
        self._lately: dict[Pair, deque[float]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))
        """The same for every sound."""
        self._copies: set[Pair] = set()
        self._levelled = np.zeros(len(gains_db), bool)
        self._guess = np.nan_to_num(self._given)
        self._solve()

    def leaks(self, peaks: Power) -> Power:
        """The most that the other players can have put in each bin of each microphone."""
        level = peaks * self.evenness
        np.greater_equal(level, level.max(axis=1, keepdims=True), out=level)
        leaks: Power = self._coupling @ (peaks * level)
        return leaks

    def guess_gains(self, floor: Power, levelled: NDArray[np.bool]) -> None:
        """All microphones hear one room, so its noise is half a guess at their gains."""
        self._levelled = levelled
        noise = 10 * np.log10(np.median(floor, axis=1))
        middle = (noise.max() + noise.min()) / 2
        guess = np.clip((noise - middle) / 2, -_FLOOR_GAIN_DB, _FLOOR_GAIN_DB)
        self._guess = np.where(np.isnan(self._given), guess, self._given)
        self._solve()

    def learn(self, channel: int, samples: Samples, noise: Power) -> None:
        """Measure the leaks of a sound on `channel`, if that is where it was made."""
        spectra = spectra_of(samples)
        power = power_of(spectra) + SILENCE
        own = power[:, channel]
        frames, bins = np.nonzero((own > 10 * noise[channel]) & (own > own.max() / 3000))
        if len(frames) < _FEWEST_CELLS:
            return
        cells, levels = spectra[frames, :, bins], 10 * np.log10(power[frames, :, bins])
        for other in range(len(self._given)):
            both_ways = {(channel, other), (other, channel)}
            self._copies -= both_ways
            if other != channel and _one_clip_twice(samples[channel], samples[other]):
                self._copies |= both_ways
                for pair in both_ways:
                    self._lately[pair].append(np.inf)
            elif other != channel:
                cross = cells[:, other] * cells[:, channel].conj()
                self._measure((channel, other), levels[:, channel] - levels[:, other], cross, bins)
        self._solve()

    def is_copied(self, channel: int) -> bool:
        """Whether its last sound was on another microphone too, as in a made-up dead heat."""
        return any(channel in pair for pair in self._copies)

    def origin(self, channel: int, rival: int, spectra: Spectra, cells: Cells) -> int | None:
        """At which of two microphones the sound in these cells was made, if its delay tells."""
        if (channel, rival) in self._copies:
            return channel
        frames, bins = np.nonzero(cells)
        if len(frames) < _FEWEST_CELLS or not self._timed[channel, rival]:
            return None
        mine, theirs = spectra[frames, channel, bins], spectra[frames, rival, bins]
        apart = (power_of(mine) + SILENCE) / (power_of(theirs) + SILENCE)
        plain = apart * self.evenness[channel] / self.evenness[rival] > 10 ** (_APART_DB / 10)
        later = _shared(mine * theirs.conj(), bins, later_only=True)
        sooner = _shared(theirs * mine.conj(), bins, later_only=True)
        # Two voices at one pitch agree at many delays, on both sides, and that tells nothing.
        against = max(int(np.sum(later & plain)), 2 * int(np.sum(sooner)), _FEWEST_CELLS)
        if np.sum(later & ~plain) > against:
            return rival
        return channel if np.sum(sooner & plain) > _FEWEST_CELLS else None

    def _measure(self, pair: Pair, apart: Power, cross: Spectra, bins: Bins) -> None:
        usual = float(np.median(apart))
        louder = usual >= _PLAINLY_LOUDER_DB
        shared = apart[_shared(cross, bins, later_only=not louder)]
        # A lead with the level far the other way is two devices' delays, not distance.
        told = (louder or self._timed[pair]) and len(shared) >= _FEWEST_CELLS // 2
        if told and np.median(shared) > -_PLAINLY_LOUDER_DB:
            usual = float(np.median(shared))
            self._apart[pair].append(usual)
        # A knock on one microphone doesn't leak at all, so the worst of late is what counts.
        self._lately[pair].append(usual)

    def _solve(self) -> None:
        gains = self._gains({pair: median_low(seen) for pair, seen in self._apart.items()})
        even = gains[:, None] - gains[None, :]
        leak = even + _UNKNOWN_LEAK_DB
        for (source, other), seen in self._lately.items():
            least = even[other, source] + _LEAST_LEAK_DB
            leak[other, source] = min(leak[other, source], max(least, _LEAK_MARGIN_DB - min(seen)))
        np.fill_diagonal(leak, -np.inf)
        self._coupling = (10 ** (leak / 10)).astype(np.float32)
        self.evenness: Power = (10 ** (-gains[:, None] / 10)).astype(np.float32)
        """What to multiply each microphone's power by, to make their gains equal."""

    def _gains(self, apart: dict[Pair, float]) -> Decibels:
        """Least squares: leaks are the same both ways, and at least `_LEAST_APART_DB` down."""
        weights = np.where(np.isnan(self._given), 0.1, 2.0)
        normal, target = np.diag(weights), weights * self._guess
        for (source, other), decibels in apart.items():
            if (other, source) in apart:
                difference = (decibels - apart[other, source]) / 2
            elif self._levelled[source]:  # It turns its own player down to the leak's level.
                continue
            elif decibels - _LEAST_APART_DB < self._guess[source] - self._guess[other]:
                difference = decibels - _LEAST_APART_DB
            else:
                continue
            row = np.zeros(len(weights))
            row[[source, other]] = 1, -1
            normal += np.outer(row, row)
            target += row * difference
        return np.linalg.solve(normal, target).astype(np.float64)


def _one_clip_twice(mine: Samples, theirs: Samples) -> bool:
    """No room gives an exact copy, as loud and a little later: that is a made-up dead heat."""
    one, other = np.diff(mine).astype(float), np.diff(theirs).astype(float)
    if not one @ one / _COPY_MAY_LACK < other @ other < one @ one * _COPY_MAY_LACK:
        return False
    size, lags = 1 << (3 * len(one) // 2).bit_length(), np.arange(len(one) // 2)
    both = np.fft.irfft(np.fft.rfft(other, size) * np.fft.rfft(one, size).conj())
    for first, second, products in ((one, other, both[lags]), (other, one, both[-lags])):
        early, late = np.cumsum(first**2)[::-1][lags], np.cumsum(second[::-1] ** 2)[::-1][lags]
        likeness = products / (np.sqrt(early * late) + SILENCE)
        lag = int(likeness.argmax())
        as_loud = early[lag] / _COPY_RATIO < late[lag] < early[lag] * _COPY_RATIO
        if likeness[lag] > _EXACT_COPY and lag >= _LEAST_LAG and as_loud:
            return True
    return False


def _shared(cross: Spectra, bins: Bins, *, later_only: bool) -> Cells:
    """The cells that hold one sound on both microphones, found by its delay (GCC-PHAT)."""
    phases = cross / (np.abs(cross) + SILENCE)
    total = np.bincount(bins, phases.real, BINS) + 1j * np.bincount(bins, phases.imag, BINS)
    correlation = np.fft.irfft(total / np.sqrt(np.maximum(np.bincount(bins, None, BINS), 1)))
    lag = int(np.argmax(correlation[: _MOST_LAG if later_only else None]))
    least = max(_CLEAR_PEAK * correlation.std(), _RIVAL_PEAK * correlation.max())
    if correlation[lag] < least or (later_only and lag < _LEAST_LAG):
        return np.zeros(len(bins), bool)
    agrees: Cells = (phases * np.exp(2j * np.pi * bins * lag / CHUNK)).real > 0.5
    return agrees
