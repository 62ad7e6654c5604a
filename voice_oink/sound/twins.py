"""Mono saved as stereo: channels that only repeat an earlier one."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np

from voice_oink.sound.decoded import Frames

ALIKE = 1e-3
"""The most that twins differ by, as a share of their energy. Lossy codecs stay well under it."""

DITHER = (1.5 / 32768) ** 2
"""Energy a frame by which 16-bit twins differ when each was dithered on its own."""


class Twins:
    """Every pair of channels counts as twins until it is heard to differ, and never after."""

    def __init__(self, columns: Iterable[int]) -> None:
        self._pairs = list(combinations(columns, 2))

    def __bool__(self) -> bool:
        return bool(self._pairs)

    def compare(self, piece: Frames) -> None:
        self._pairs = [(a, b) for a, b in self._pairs if _alike(piece[:, a], piece[:, b])]

    def silence(self, piece: Frames) -> None:
        """Leave each sound on the first channel that has it."""
        piece[:, sorted({later for _, later in self._pairs})] = 0


def _alike(first: Frames, second: Frames) -> bool:
    if not len(first):
        return True
    is_16_bit = not (np.stack([first, second]) * 32768 % 1).any()
    dither = DITHER if is_16_bit else 0
    return bool(np.var(first - second) <= ALIKE * np.var(first) + dither)
