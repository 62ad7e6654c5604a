"""A short mono sound at a rate of its own, and mixing one sound into another."""

from dataclasses import dataclass

import numpy as np
import soxr
from numpy.typing import NDArray


@dataclass(frozen=True)
class Waveform:
    samples: NDArray[np.float32]
    rate: int

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    def at(self, rate: float) -> NDArray[np.float32]:
        same = rate == self.rate or not len(self.samples)
        return self.samples if same else soxr.resample(self.samples, self.rate, rate)


def mix_in(track: NDArray[np.float32], sound: NDArray[np.float32], start: int) -> None:
    """Add `sound` to `track` from sample `start` on. What falls outside the track is left out."""
    part = sound[max(0, -start) : max(0, len(track) - start)]
    track[max(0, start) :][: len(part)] += part
