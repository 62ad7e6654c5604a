"""Notices when the echo is no longer where, or as loud as, it is predicted to be."""

import numpy as np
from numpy.typing import NDArray

from voice_oink.hearing.dsp.spectra import BINS, Power, Spectra
from voice_oink.hearing.echo.limits import TINY

_MEMORY = 0.8  # From chunk to chunk: about 160 ms of evidence. A guess.
_LOST = 0.3  # The echo is this much louder or softer than predicted, beyond what chance explains.
_PEAK_MEMORY = 0.98  # Likewise, 1.6 s: about one announcement. A guess.
_NEGLIGIBLE = 0.001  # Of the recent peak. Without noise, a faint wrong tail would look like a loss.
# A voice changes the strength of what is heard by 2/pi of itself or more, on average. With this
# at 0.55, calls over a loud announcer were timed later.
_PHASE_ALONE = 0.45


def is_out_of_phase(left: Spectra, echo: Spectra) -> NDArray[np.bool]:
    """Whether each microphone hears the strength that was predicted, and only its timing is off.

    That shows in one chunk, where a `LossDetector` takes several.
    """
    changed = np.abs(np.abs(left + echo) - np.abs(echo))
    return np.asarray(changed.sum(axis=1) < _PHASE_ALONE * np.abs(left).sum(axis=1))


class LossDetector:
    """A shout is unrelated to the prediction, and what is left of a lost echo isn't."""

    def __init__(self, microphones: int) -> None:
        self._sums = np.zeros((2, microphones))
        self._peaks = np.zeros((microphones, 1), np.float32)

    def start_again(self, microphone: int) -> None:
        self._sums[:, microphone] = 0

    def negligible(self, echo: Power) -> Power:
        """Take in a chunk's echo, and return the power below which a bin says nothing."""
        level = echo.sum(axis=1, keepdims=True) / BINS
        self._peaks = np.maximum(self._peaks * _PEAK_MEMORY, level)
        return np.asarray(_NEGLIGIBLE * self._peaks + TINY, np.float32)

    def lost(self, shared: Spectra, echo: Power, unexplained: Power) -> NDArray[np.bool]:
        """`shared` is what was left, times the conjugate of the prediction."""
        weights = 1 / (unexplained + echo)
        self._sums *= _MEMORY
        self._sums += (weights * shared.real).sum(axis=1), (weights * echo).sum(axis=1)
        off, bins = self._sums
        return np.asarray(np.abs(off) > _LOST * bins + np.sqrt(bins) + 1)
