"""What each file decoder gives, and the two ways in which it can fail."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Frames = NDArray[np.float32]
"""Audio at a file's or a device's own rate, shaped (frames, channels)."""

PIECE = 8192
"""Frames decoded at a time."""


class NotAudio(Exception):
    """This decoder can't open the file."""


class BrokenOff(Exception):
    """The file began well, but can't be decoded beyond this point."""


@dataclass(frozen=True)
class Decoded:
    rate: int
    channels: int
    pieces: Iterator[Frames]
