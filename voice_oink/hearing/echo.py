"""Takes the game's own voice out of the microphones, given the samples that were played."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from voice_oink.block import Samples

HOP = 512
"""Samples in each call of `EchoFilter.cancel`."""

PARTS = 20


@dataclass(frozen=True)
class Cancelled:
    """One hop of the microphones without the game's voice, for the very same instants."""

    samples: Samples
    echo: Samples
    """What was subtracted."""
    residue: NDArray[np.float32] | None
    """The echo thought to be left, (microphones, 257), on the scale of |rfft(hann * x)|^2.

    None when nothing has been played lately.
    """


class EchoFilter:
    """A Kalman filter for each microphone and frequency."""

    def __init__(self, microphones: int) -> None:
        self._last = np.zeros(HOP, np.float32)
        self._played = np.zeros((PARTS, HOP + 1), np.complex64)
        self._path = np.zeros((microphones, PARTS, HOP + 1), np.complex64)
        self._doubt = np.full((microphones, PARTS, HOP + 1), 0.1, np.float32)
        self._near = np.zeros((microphones, HOP + 1), np.float32)

    def cancel(self, heard: Samples, played: Samples) -> Cancelled:
        """Clean `heard`, (HOP, microphones), of `played`, (HOP,), and of all played before."""
        self._played = np.roll(self._played, 1, axis=0)
        self._played[0] = np.fft.rfft(np.concatenate([self._last, played]))
        self._last = played.copy()
        if not self._played.any():
            return Cancelled(heard, np.zeros_like(heard), None)
        echo = np.fft.irfft((self._path * self._played).sum(axis=1))[:, HOP:]
        left = heard.T - echo
        error = np.fft.rfft(np.concatenate([np.zeros_like(left), left], axis=1))
        power = np.abs(self._played) ** 2
        unsure = (self._doubt * power).sum(axis=1)
        self._near = 0.5 * self._near + 0.5 * np.abs(error) ** 2
        step = self._doubt / (unsure + 2 * self._near + 1e-10)[:, None]
        taps = np.fft.irfft(self._path + step * self._played.conj() * error[:, None])
        self._path = np.fft.rfft(taps[..., :HOP], 2 * HOP)
        self._doubt *= 0.9995 * (1 - 0.5 * step * power)
        self._doubt += 0.0005 * np.abs(self._path) ** 2
        return Cancelled(left.T, echo.T, unsure[:, ::2] * np.float32(3 / 16))
