"""Estimates how much echo the subtraction has left behind, erring on the high side."""

import numpy as np
from numpy.typing import NDArray

from voice_oink.hearing.dsp.spectra import BINS, Power, blur
from voice_oink.hearing.echo.fit import EchoPath
from voice_oink.hearing.echo.limits import TINY

# Bins at which the bands begin, wider with pitch. A guess.
_BAND_STARTS = np.array([0, 6, 12, 18, 26, 36, 48, 64, 84, 112, 150, 200])
_WIDTHS = np.diff(_BAND_STARTS, append=BINS)
_VOWEL_BANDS = slice(1, 8)  # The bands from 190 to 2,600 Hz.

_RINGS = 0.55  # What a room keeps of a sound from one chunk to the next.
_SPILL = 0.01  # The share of a sound that distortion may put at any frequency.
_BEST = 0.002  # No path is trusted to remove more than 27 dB.
_UNHEARD = 100.0  # Until it has been heard, an echo may be 20 dB louder than what was played.
# From chunk to chunk: 4 dB a second, so that a shout isn't taken for noise. A guess.
_NOISE_RISE = 1.03

# The factor and its steps are logarithms. A shout can only add to what is left, so the factor falls
# quickly and rises slowly. It then sits near the low end of what it sees, and `_SAFETY` makes up.
_STEP_DOWN, _STEP_UP, _SAFETY = 0.3, 0.05, 3.0
# Words that the path was fitted to leave far less than new ones. Without this floor the first new
# word passed for a sound in most announcements.
_LEAST = -0.7
_NO_ECHO = -25.0  # The floor while no echo has been found.
_WORSE = 1.0  # 4 dB above what is usual, which creeps up by `_GETTING_USED` each chunk.
_GETTING_USED = 0.01  # A guess: a lasting rise is usual after 3 s of the game's speech.


class Residue:
    """What was lately played, times the path's own doubt, times a factor that is learnt by ear."""

    def __init__(self, microphones: int) -> None:
        self._ringing = np.zeros((microphones, BINS), np.float32)
        self._doubt = np.full((microphones, BINS), _UNHEARD, np.float32)
        self._factor = np.zeros((microphones, len(_BAND_STARTS)), np.float32)
        self._least = np.full((microphones, 1), _NO_ECHO, np.float32)
        self._noise = np.ones((microphones, len(_BAND_STARTS)), np.float32)
        self._usual = np.zeros(microphones, np.float32)

    def forget(self) -> None:
        """Take it that nothing has been played for a long time."""
        self._ringing[:] = 0

    def start_again(self, microphone: int, path: EchoPath) -> None:
        """Expect the whole of an echo as loud as this path's."""
        self._doubt[microphone], self._least[microphone] = 2 * path.level, _NO_ECHO
        self._factor[microphone] = self._usual[microphone] = 0

    def fitted(self, microphone: int, path: EchoPath) -> None:
        self._doubt[microphone], self._least[microphone] = path.doubt + _BEST * path.level, _LEAST

    def estimate(self, played: Power, echo: Power, left: Power, telling: NDArray[np.bool]) -> Power:
        """The residue of this chunk. Only where `telling` does `left` show how much to expect."""
        self._ringing *= _RINGS
        self._ringing += blur(played) + _SPILL / BINS * played.sum(axis=1, keepdims=True)
        residue = np.repeat(np.exp(self._factor), _WIDTHS, axis=1) * self._doubt * self._ringing
        heard = np.add.reduceat(left, _BAND_STARTS, axis=1) + TINY
        expected = np.add.reduceat(residue, _BAND_STARTS, axis=1)
        nearer = (np.minimum(self._noise, 4 * heard) + heard) / 2
        self._noise = np.minimum(self._noise * _NOISE_RISE, nearer)
        total = expected + self._noise
        step = np.minimum(_STEP_DOWN * np.log(heard / total), _STEP_UP) * expected / total
        self._factor = np.maximum(self._factor + step * telling[:, None], self._least)
        return np.asarray(residue * _SAFETY + _BEST * echo, np.float32)

    def worsened(self) -> NDArray[np.bool]:
        """The microphones on which much more is left than before. Each rise is told once."""
        now = self._factor[:, _VOWEL_BANDS].sum(axis=1) / (_VOWEL_BANDS.stop - _VOWEL_BANDS.start)
        self._usual = np.minimum(self._usual + _GETTING_USED, now)
        worse: NDArray[np.bool] = now > self._usual + _WORSE
        self._usual += worse * np.float32(_WORSE / 2)
        return worse
