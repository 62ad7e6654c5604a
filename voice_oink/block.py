"""The one shape in which audio travels between rooms."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

RATE = 16_000
"""Samples a second, everywhere past a device or a file: the rate the models were trained at."""

Samples = NDArray[np.float32]
"""Audio at `RATE`, with full scale at 1.0."""


@dataclass(frozen=True)
class Block:
    """A run of samples, shaped (frames, channels). Each block starts where the last one ended."""

    start: int
    samples: Samples

    @property
    def end(self) -> int:
        return self.start + len(self.samples)
