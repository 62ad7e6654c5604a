"""Weighted least squares for an echo path, by preconditioned conjugate gradients."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from voice_oink.block import Samples
from voice_oink.hearing.dsp.spectra import (
    CHUNK,
    STEP,
    Power,
    Spectra,
    analyse,
    blur,
    dot,
    spectrum,
    synthesise,
    waveform,
)
from voice_oink.hearing.echo.limits import TAPS

# A power of two, and some three times `TAPS`, so that most of each transform is new.
_LONG_FFT = 16_384
_FRESH = _LONG_FFT - TAPS


class Convolution:
    """A long sound, ready to be played through many paths."""

    def __init__(self, played: Samples) -> None:
        self._length = len(played)
        padded = np.pad(played, (TAPS, -len(played) % _FRESH))
        self._blocks = spectrum(sliding_window_view(padded, _LONG_FFT)[::_FRESH]) * _LONG_FFT**0.5

    def through(self, taps: Samples) -> Samples:
        return waveform(self._blocks * spectrum(taps, _LONG_FFT))[:, TAPS:].ravel()[: self._length]

    def back(self, samples: Samples) -> Samples:
        """The transpose of `through`."""
        blocks = np.zeros((len(self._blocks), _LONG_FFT), np.float32)
        blocks[:, TAPS:] = np.pad(samples, (0, -len(samples) % _FRESH)).reshape(-1, _FRESH)
        return waveform((spectrum(blocks) * self._blocks.conj()).sum(axis=0))[:TAPS]


class Problem:
    """How far each heard bin can be trusted, and how far each tap may stray.

    `loudness` is the power in each bin of `sound`, `weights` one over the variance of each heard
    bin, and `spread` the variance of each tap before anything is heard.
    """

    def __init__(self, sound: Convolution, loudness: Power, weights: Power, spread: Power) -> None:
        self._sound, self._weights, self._spread = sound, weights, spread
        stretches = sliding_window_view(np.pad(spread, STEP, "edge"), CHUNK)[::STEP]
        later = np.pad(weights, ((0, len(stretches)), (0, 0)))
        shifted = sliding_window_view(later, len(loudness), axis=0)[: len(stretches)]
        evidence = blur(blur(np.einsum("kft,tf->kf", shifted, loudness)).T).T
        # The variance that is left for each stretch of taps at each frequency, were they unrelated.
        self._doubts = 1 / (CHUNK * evidence + (1 / stretches).mean(axis=1, keepdims=True))

    @property
    def doubt(self) -> Power:
        """The power of the solution's error at each frequency."""
        return np.asarray(self._doubts.sum(axis=0) * STEP, np.float32)

    def solve(self, error: Spectra, strayed: Samples, steps: int) -> tuple[Samples, Spectra]:
        """The change of taps that best explains `error`, and the error that is then left."""
        change, direction = np.zeros_like(strayed), np.zeros_like(strayed)
        slope = self._sound.back(synthesise(self._weights * error)) - strayed / self._spread
        size = 1.0
        for steps_left in reversed(range(steps)):
            scaled = synthesise(self._doubts * analyse(np.pad(slope, STEP)))[STEP:-STEP]
            size, before = dot(slope, scaled), size
            if size <= 0:
                break
            direction = scaled + size / before * direction
            echo = analyse(self._sound.through(direction))
            weighted, pull = self._weights * echo, direction / self._spread
            # Each bin stands for itself and for its mirror image.
            stride = size / (2 * dot(echo, weighted) + dot(direction, pull))
            change += stride * direction
            error = error - stride * echo
            if steps_left:
                slope -= stride * (self._sound.back(synthesise(weighted)) + pull)
        return change, error
