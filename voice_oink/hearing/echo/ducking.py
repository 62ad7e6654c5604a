"""Notices a microphone that levels its own gain, and follows that gain for the echo's prediction.

A shout is unrelated to the prediction, so the echo shows the gain even beneath one.
"""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from voice_oink.block import Samples
from voice_oink.hearing.dsp.spectra import CHUNK, WINDOW, Spectra, blur, power_of, spectrum
from voice_oink.hearing.echo.limits import TINY

_FULL_GROWN = 48  # Chunks. A newer path's own gain still changes from fit to fit.
_ALL_ECHO = 0.7  # A chunk shows its gain if the prediction explains this share of it.
# Over so many such chunks, the log of a steady gain spreads by 0.12 at most, less its outliers.
_READINGS, _UNSTEADY = 16, 0.14
_UNSTEADY_FOR = 20  # Such runs, which is some 25 cards. A guess.

_KNOTS = 3  # The gain is a broken line through so many points of a chunk: every 16 ms.
_SWING = 0.25  # The share by which it may change from one to the next. A guess.
_UNEXPLAINED = 0.02  # No bin is taken to be cleaner than this share of its echo.
_SAY = 0.7  # What each bin counts for, since the window ties it to its neighbours.
_LEAST_GAIN, _MOST_GAIN = 0.03, 8.0  # Of the gain at which the path was learnt.
_RETURN = 0.97  # From chunk to chunk. Unheard, it goes back to that gain in a second or so.
_REFITS = 2  # Each weighs the bins by what the last one left in them.
_STRONGEST = 64  # Bins, in a quarter of which a shout leaves the echo bare. A guess.

# Each knot's share of each sample's gain, and the sum of the squared steps between the knots.
_HATS = np.maximum(1 - abs(np.linspace(0, _KNOTS - 1, CHUNK) - np.arange(_KNOTS)[:, None]), 0)
_CHANGES = np.eye(_KNOTS) - np.eye(_KNOTS, k=-1)  # The first is from the chunk before.


class Steadiness:
    """Whether one microphone's gain keeps changing. One turn of the volume knob is not that."""

    def __init__(self) -> None:
        self._gains: list[float] = []
        self._unsteady = deque([False], maxlen=3)
        self._chunks = self._runs_left = 0

    @property
    def levelled(self) -> bool:
        return self._runs_left > 0

    def add(self, heard: Samples, echo: Samples) -> None:
        self._chunks += 1
        if self._chunks <= _FULL_GROWN:
            return
        shared, predicted = float(heard @ echo), float(echo @ echo)
        if shared > 0 and shared**2 > _ALL_ECHO * predicted * float(heard @ heard) > 0:
            self._gains.append(shared / predicted)
        if len(self._gains) == _READINGS:
            _, _, low, *_, high, _, _ = sorted(self._gains)
            self._unsteady.append(np.log(high / low) > _UNSTEADY)
            self._runs_left = _UNSTEADY_FOR if sum(self._unsteady) > 1 else self._runs_left - 1
            self._gains = []


class Ducking:
    def __init__(self, microphones: int) -> None:
        self._last = np.ones(microphones)

    def forget(self) -> None:
        self._last[:] = 1

    def gains(self, heard: Samples, echo: Samples, levelled: NDArray[np.bool]) -> Samples:
        """For each microphone and sample. It is 1 on those that are not `levelled`."""
        gains, last = np.ones_like(heard), self._last[levelled, None] ** _RETURN
        target = spectrum(heard[levelled] * WINDOW)
        parts = spectrum(echo[levelled, None] * (_HATS * WINDOW).astype(np.float32))
        knots, least = np.repeat(last, _KNOTS, axis=1), _least(target, parts.sum(axis=1))
        firmness = _CHANGES.T @ _CHANGES / (_SWING * last[:, None]) ** 2
        pull = firmness @ knots[:, :, None]
        for _ in range(_REFITS):
            fitted = (knots[:, :, None] * parts).sum(axis=1)
            left = blur(blur(power_of(target - fitted))) + _UNEXPLAINED * power_of(fitted) + TINY
            weighted = parts.conj() * (_SAY / left)[:, None]
            normal, shared = (weighted @ parts.mT).real, (weighted @ target[:, :, None]).real
            knots = np.linalg.solve(normal + firmness, shared + pull)[:, :, 0].clip(
                least, _MOST_GAIN
            )
        gains[levelled], self._last[levelled] = knots @ _HATS, knots[:, -1]
        return gains


def _least(heard: Spectra, echo: Spectra) -> Samples:
    """An echo that has slipped matches at no gain, but its spectrum shows that it is there."""
    predicted = power_of(echo)
    strongest = np.argpartition(predicted, -_STRONGEST, axis=1)[:, -_STRONGEST:]
    ratios = blur(power_of(heard)) / (blur(predicted) + TINY)
    bare = np.sort(np.take_along_axis(ratios, strongest, axis=1))[:, _STRONGEST // 4, None]
    return np.asarray(np.sqrt(bare).clip(_LEAST_GAIN, 1), np.float32)
