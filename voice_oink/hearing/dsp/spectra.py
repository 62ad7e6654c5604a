"""Audio as short overlapping spectra, and back."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from voice_oink.block import Samples

CHUNK = 512
"""Samples taken in at each step (32 ms), and in each spectrum: enough to part harmonics."""
STEP = CHUNK // 2
"""Samples from one spectrum to the next (16 ms): the most at which Hann windows add up."""
BINS = CHUNK // 2 + 1  # Of a real transform of `CHUNK` samples, 31.25 Hz apart.

Spectra = NDArray[np.complex64]
Power = NDArray[np.float32]
Times = NDArray[np.float64]

# NumPy stays in single precision only with norm="ortho", whose scaling the windows undo.
WINDOW = np.hanning(CHUNK + 1)[:-1].astype(np.float32)
_UNSCALED = WINDOW * np.float32(np.sqrt(CHUNK))
OMEGA = np.linspace(0, np.pi, BINS, dtype=np.float32)
"""Each bin's frequency, in radians a sample."""


def spectra_of(samples: Samples) -> Spectra:
    """(channels, samples) as (frames, channels, bins). Frame `i` starts at sample `i * STEP`."""
    steps = samples.reshape(len(samples), -1, STEP).transpose(1, 0, 2)
    return spectrum(np.concatenate([steps[:-1], steps[1:]], axis=2) * _UNSCALED)


def power_of(spectra: Spectra) -> Power:
    return np.square(np.abs(spectra))


def spectrum(samples: Samples, size: int | None = None) -> Spectra:
    # Without a norm numpy works in double precision, which takes several times as long.
    return np.asarray(np.fft.rfft(samples, size, norm="ortho"), np.complex64)


def waveform(spectra: Spectra) -> Samples:
    return np.asarray(np.fft.irfft(spectra, norm="ortho"), np.float32)


def delayed(omega: Power, delays: Times) -> Spectra:
    """For each delay in samples, the row of factors that delays a spectrum by that much."""
    angle = -delays.astype(np.float32)[:, None] * omega
    turn = np.empty(angle.shape, np.complex64)
    turn.real, turn.imag = np.cos(angle), np.sin(angle)
    return turn


def analyse(samples: Samples) -> Spectra:
    """The spectra of half-overlapping frames. The length must be a multiple of `STEP`."""
    return spectrum(sliding_window_view(samples, CHUNK)[::STEP] * WINDOW)


def synthesise(spectra: Spectra, *, windowed: bool = True) -> Samples:
    """The transpose of `analyse`, or without the window its inverse."""
    frames = waveform(spectra)
    if windowed:
        frames *= WINDOW
    samples = np.zeros((len(frames) + 1, STEP), np.float32)
    samples[:-1] = frames[:, :STEP]
    samples[1:] += frames[:, STEP:]
    return samples.ravel()


def blur(powers: Power) -> Power:
    """Average each value with its neighbours on the last axis."""
    total = powers.copy()
    total[..., 1:] += powers[..., :-1]
    total[..., :-1] += powers[..., 1:]
    total *= np.float32(1 / 3)
    return total


def dot(one: Samples | Spectra, other: Samples | Spectra) -> float:
    """The real inner product. `np.dot` would wake the BLAS library's threads."""
    return float((one.view(np.float32) * other.view(np.float32)).sum())
