"""Compares one run of frames with several, letting each be stretched and squeezed in time."""

from collections.abc import Sequence

import numpy as np

from voice_oink.hearing.dsp.mel import Matrix
from voice_oink.hearing.voices.features import Run

_NO_FRAME = np.float32(1e4)  # Far more than any real gap, which is 2 at most.
_RESTART = 1.0  # About one wrong frame, so that "oink oink" is still near "oink".


class Templates:
    def __init__(self, runs: Sequence[Run]) -> None:
        lengths = np.array([len(run.frames) for run in runs])
        self._frames = np.concatenate([run.frames for run in runs])
        self._present = np.arange(lengths.max()) < lengths[:, None]
        self._weights = np.zeros(self._present.shape, np.float32)
        self._weights[self._present] = np.concatenate([run.weights for run in runs])

    def nearest(self, run: Run) -> Matrix:
        """How far each frame is from any frame of each template, shaped (frames, templates)."""
        return np.asarray(self._gaps(run).min(axis=2))

    def distances(self, run: Run, *, whole: bool = True) -> Matrix:
        """How far the run is from each template when frames must come in order.

        A word that holds the template is far. If it must be `whole`, so is a part of the template.
        """
        gaps = self._gaps(run)
        forth = _cheapest(gaps * run.weights[:, None, None]) / run.weights.sum()
        if not whole:
            return np.asarray(forth)
        back = _cheapest(gaps.transpose(2, 1, 0) * self._weights.T[..., None])
        return np.asarray((forth + back / self._weights.sum(axis=1)) / 2)

    def _gaps(self, run: Run) -> Matrix:
        gaps = np.full((len(run.frames), *self._present.shape), _NO_FRAME)
        gaps[:, self._present] = np.sqrt(np.maximum(2 - 2 * run.frames @ self._frames.T, 0))
        return gaps


def _cheapest(costs: Matrix) -> Matrix:
    """For each template, the least total of one cost from each row, going forwards."""
    total = np.zeros_like(costs[0])
    for row in costs:
        before = np.minimum.accumulate(total, axis=1)
        total = np.minimum(before, before[:, -1:] + _RESTART) + row
    return np.asarray(total.min(axis=1))
