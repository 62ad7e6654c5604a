"""Follows each echo's delay from hop to hop, as the speaker's clock and a microphone's drift."""

import numpy as np

from voice_oink.block import RATE
from voice_oink.hearing.echo.frames import EARLIEST, OMEGA, REACH, Powers, Spectra
from voice_oink.hearing.echo.timing import Drift

_JUST_FITTED = 0.05  # The variance, in samples, of a delay that a fit gives.
_WOBBLE = (
    0.01 / RATE
)  # The variance that the delay gains with each sample, and that the drift does.
_DRIFT_WOBBLE = 2e-6**2 / RATE
_UNRELATED = 0.3  # Neighbouring bins say much the same, so each counts for this much.
_BEST_MATCH = 1e-3


class Clocks:
    """A Kalman filter of the delay and its drift, for each microphone."""

    def __init__(self, microphones: int) -> None:
        self._state = np.zeros((5, microphones))
        self.delays, self._drifts, self._doubts, self._linked, self._drift_doubts = self._state

    def set(self, microphone: int, delay: float, drift: Drift) -> None:
        self._state[:, microphone] = delay, drift.rate, _JUST_FITTED, 0, drift.doubt

    def advance(self, samples: int) -> None:
        self.delays[:] = np.minimum(
            np.maximum(self.delays + self._drifts * samples, EARLIEST), REACH
        )
        self._doubts += samples * (2 * self._linked + samples * self._drift_doubts + _WOBBLE)
        self._linked += samples * self._drift_doubts
        self._drift_doubts += samples * _DRIFT_WOBBLE

    def mistimed(self, echo: Powers) -> Powers:
        """What doubt about the delay may leave of this echo."""
        share: Powers = np.minimum(self._doubts.astype(np.float32)[:, None] * OMEGA**2, 2)
        return echo * share

    def correct(self, shared: Spectra, echo: Powers, left: Powers) -> None:
        """Learn from one hop: an echo that comes late leaves a quarter turn of itself behind."""
        weights = _UNRELATED * OMEGA / (left + _BEST_MATCH * echo)
        evidence = (weights * OMEGA * echo).sum(axis=1)
        kept = 1 / (1 + evidence * self._doubts)
        late = -(weights * shared.imag).sum(axis=1) * kept
        self.delays += self._doubts * late
        self._drifts += self._linked * late
        self._drift_doubts -= self._linked**2 * evidence * kept
        self._linked *= kept
        self._doubts *= kept
