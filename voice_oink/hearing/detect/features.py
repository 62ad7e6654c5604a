"""What the table network is shown: a row of numbers for each microphone and each 16 ms step.

Every level is measured against another (the noise floor, the table's recent peak or the loudest
other microphone), so turning all the microphones up or down changes nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from voice_oink.block import RATE, Samples
from voice_oink.hearing.dsp.mel import Matrix
from voice_oink.hearing.dsp.spectra import (
    BINS,
    CHUNK,
    STEP,
    Power,
    Spectra,
    power_of,
    spectra_of,
    waveform,
)

BANDS = 48  # On the mel scale. The lowest are narrow enough to part two voices' harmonics.
TICKS = 8  # In a step. Onsets are placed to within one of them, which is 2 ms.
_EDGES = np.geomspace(700 + 60, 700 + 7900, BANDS + 2) - 700  # Hertz, from above the mains' hum.
SPREAD = np.stack(
    [np.interp(np.fft.rfftfreq(CHUNK, 1 / RATE), _EDGES[1:-1], row) for row in np.eye(BANDS)]
).astype(np.float32)
"""Turns a value for each band into one for each bin."""
_GATHER = np.ascontiguousarray((SPREAD * (np.arange(BINS) > 1)).T / SPREAD.sum(axis=1))  # No DC.

_ROUNDING = np.float32(2.0**-30 / 12)  # The power of 16-bit rounding, below which all is silence.
_BIN_ROUNDING = _ROUNDING * np.float32(CHUNK * 3 / 8)  # The same in one bin of a Hann window.
_SMOOTHING = np.float32(0.35)  # From chunk to chunk, before the lowest level is taken: 80 ms.
_STRETCH = 16  # Chunks that share one remembered minimum: half a second.
FLOOR_SECONDS = 4.0  # The noise floor is the lowest level of this long, which outlasts a call.
_PEAK_FALL = np.float32(0.01)  # Bels a chunk: 3 dB a second.
# Samples of delay between two microphones, finer near zero, up to 3.4 metres each way.
_LAGS = np.array([-160, -96, -56, -32, -16, -7, -2, 3, 8, 17, 33, 57, 97, 161])
_HAS_ITS_SAY = np.float32(8)  # A bin has its say on the delay from 9 dB above the floor.
WIDTH = 6 * BANDS + 4 * TICKS + len(_LAGS) - 1 + 4  # Of a row. The last four are flags.
LIMIT = 4  # No number in a row is further from zero.


@dataclass(frozen=True)
class Cleaned:
    """Some whole chunks of audio, after the echo filter."""

    samples: Samples
    """Shaped (microphones, samples), as is what the filter `subtracted`."""
    subtracted: Samples | None = None
    residue: Power | None = None
    """The echo that may be left, shaped (chunks, microphones, bins)."""


@cache
def _others(count: int) -> NDArray[np.intp]:
    """A column for each microphone, of all the others."""
    return (np.arange(1, count)[:, None] + np.arange(count)) % count


def loudest_other(values: Matrix, least: float = -np.inf) -> Matrix:
    """For each microphone (axis 1), the largest value on any other, or `least` if that is more."""
    others: Matrix = values.take(_others(values.shape[1]), axis=1).max(axis=1, initial=least)
    return others


class TableFeatures:
    def __init__(
        self,
        solo: Sequence[bool],
        clocks: Sequence[int],
        gains_db: Sequence[float],
        floor_seconds: float = FLOOR_SECONDS,
    ) -> None:
        count = len(solo)
        self._flags = np.array([[each, count == 1] for each in solo], np.float32)
        self._in_step = np.equal.outer(clocks, clocks)
        self._gains = np.array(gains_db, np.float32)[:, None] / 10
        self._before = np.zeros((2, count, STEP), np.float32)
        stretches = round(floor_seconds * RATE / CHUNK / _STRETCH)
        self._minima = np.full((stretches, count, BANDS), np.inf, np.float32)
        self._smooth: Matrix | None = None
        self._peak = np.float32(-np.inf)
        self._chunks = 0

    def rows(self, audio: Cleaned) -> Matrix:
        """Shaped (steps, microphones, WIDTH). A step's spectrum ends where the step ends."""
        samples = self._joined(0, audio.samples)
        spectra = spectra_of(samples)
        power = power_of(spectra)
        level = _bels(power)
        floor, peak = self._follow(level)
        even, above = level - self._gains, level - floor
        envelope = _envelope(samples) - self._gains
        own = np.concatenate([even, above, envelope], axis=2)
        ahead = np.minimum(own - loudest_other(own), LIMIT)
        loudness = even.max(axis=2, keepdims=True)
        lags, in_step = self._delays(spectra, power, floor, above)
        rows = np.empty((*level.shape[:2], WIDTH), np.float32)
        parts = [above / 2 - 1, (even - peak) / 2 + 2, (envelope - loudness) / 2 + 2, ahead, lags]
        parts += [self._echo(audio, level), in_step, power[:, :, BINS // 2, None] == 0]
        np.concatenate(parts, axis=2, out=rows[:, :, :-2])
        rows[:, :, -2:] = self._flags
        return rows.clip(-LIMIT, LIMIT, out=rows)

    def _joined(self, which: int, samples: Samples) -> Samples:
        """These samples, after the last step of those before them."""
        joined = np.concatenate([self._before[which], samples], axis=1)
        self._before[which] = joined[:, -STEP:]
        return joined

    def _follow(self, level: Matrix) -> tuple[Matrix, Matrix]:
        """For each step, the noise floor (by minimum statistics) and the table's recent peak."""
        floors, peaks = np.empty_like(level), np.empty((len(level), 1, 1), np.float32)
        for at in range(0, len(level), 2):
            now = (level[at] + level[at + 1]) / 2
            before = now if self._smooth is None else self._smooth
            self._smooth = before + (now - before) * _SMOOTHING
            stretch, within = divmod(self._chunks, _STRETCH)
            newest = self._minima[stretch % len(self._minima)]
            np.minimum(self._smooth, newest if within else np.inf, out=newest)
            floors[at : at + 2] = self._minima.min(axis=0)
            self._peak = peaks[at : at + 2] = max(self._peak - _PEAK_FALL, now.max())
            self._chunks += 1
        return floors, peaks

    def _delays(
        self, spectra: Spectra, power: Power, floor: Matrix, above: Matrix
    ) -> tuple[Matrix, NDArray[np.bool]]:
        """How well each microphone matches its loudest rival at each delay (GCC-PHAT)."""
        steps, count, _ = spectra.shape
        if count == 1:
            return np.zeros((steps, 1, len(_LAGS) - 1), np.float32), np.ones((steps, 1, 1), bool)
        second, first = above.sum(axis=2).argsort(axis=1)[:, -2:, None].transpose(1, 0, 2)
        rivals = np.where(np.arange(count) == first, second, first)
        white = spectra * (1 / np.sqrt(power + _HAS_ITS_SAY * 10**floor @ SPREAD))
        match = np.abs(waveform(white * white[np.arange(steps)[:, None], rivals].conj()))
        near = match.take(np.arange(_LAGS[0], _LAGS[-1]), axis=2)
        best = np.maximum.reduceat(near, _LAGS[:-1] - _LAGS[0], axis=2)
        return np.sqrt(best), self._in_step[np.arange(count), rivals, None]

    def _echo(self, audio: Cleaned, level: Matrix) -> Matrix:
        """How loud the echo was, and what may be left of it, each against what is heard now."""
        if audio.subtracted is None or audio.residue is None:
            self._before[1] = 0
            return np.zeros((*level.shape[:2], 2 * BANDS), np.float32)
        echo = _bels(power_of(spectra_of(self._joined(1, audio.subtracted)))) - level
        residue = _bels(audio.residue).repeat(CHUNK // STEP, axis=0) - level
        both = np.concatenate([echo, residue], axis=2)
        present = audio.residue.any(axis=2, keepdims=True).repeat(CHUNK // STEP, axis=0)
        return np.asarray(np.maximum(both / 2 + 1.5, 0) * present, np.float32)


def in_bands(power: Power) -> Matrix:
    bands: Matrix = power @ _GATHER + _BIN_ROUNDING
    return bands


def _bels(power: Power) -> Matrix:
    return np.log10(in_bands(power))


def _envelope(samples: Samples) -> Matrix:
    """The level of each tick, in bels: of the samples themselves, and of their treble."""
    both = np.stack([samples[:, STEP:], samples[:, STEP:] - samples[:, STEP - 1 : -1]])
    ticks = both.reshape(2, len(samples), -1, TICKS, STEP // TICKS)
    power = np.einsum("kmsti,kmsti->smkt", ticks, ticks) * np.float32(TICKS / STEP)
    bels: Matrix = np.log10(power.reshape(*power.shape[:2], -1) + _ROUNDING)
    return bels
