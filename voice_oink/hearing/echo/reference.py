"""What the game has lately played: whether it can still be heard, and its power in each bin."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from voice_oink.block import Samples
from voice_oink.hearing.dsp.spectra import BINS, CHUNK, WINDOW, Power, Times, power_of, spectrum
from voice_oink.hearing.echo.limits import REACH

_SILENT = 1e-10  # One bit of 16-bit audio, now and then.
_INAUDIBLE = 1e-6  # 60 dB below the loudest chunk so far.
_PHRASE_GAP = 8 * CHUNK  # A phrase ends at a pause this long, or after `_LONGEST_PHRASE`.
_LONGEST_PHRASE = 64 * CHUNK  # 2 s. A guess at how long a clock's drift stays a straight line.
_HOLD = 0.85  # From chunk to chunk, which is 6 dB in a quarter of a second.
_WIDE_WINDOW = np.sqrt(WINDOW)  # Misses less of what falls between two chunks.


class Reference:
    def __init__(self) -> None:
        self.phrase = 0
        """When the current phrase began."""
        self.sounded = -100 * REACH
        """When the last chunk that wasn't silent began."""
        self._loudest = 0.0
        self._recent = np.zeros(REACH + 2 * CHUNK, np.float32)
        self._frames = sliding_window_view(self._recent, CHUNK)
        self._held = np.zeros(BINS, np.float32)

    def notice(self, played: Samples, now: int) -> None:
        level = float(np.square(played).sum()) / CHUNK
        self._loudest = max(self._loudest, level)
        if level > max(_INAUDIBLE * self._loudest, _SILENT):
            if now - self.sounded > _PHRASE_GAP or now - self.phrase > _LONGEST_PHRASE:
                self.phrase = now
            self.sounded = now

    def forget(self) -> None:
        """Take it that nothing has been played for a long time."""
        self._recent[:] = 0
        self._held[:] = 0

    def add(self, played: Samples, delays: Times) -> tuple[Power, Power]:
        """The power that arrives now with each of these delays, and the most with any delay."""
        self._recent[: -2 * CHUNK] = self._recent[CHUNK:-CHUNK]
        self._recent[-2 * CHUNK : -CHUNK] = played
        starts = REACH - np.array([*delays.tolist(), 0], int)
        powers = power_of(spectrum(self._frames[starts] * _WIDE_WINDOW))
        self._held = np.maximum(self._held * _HOLD, powers[-1])
        return powers[:-1], self._held
