"""Compares one run of frames with many, letting each be stretched and squeezed in time."""

from collections.abc import Sequence

import numpy as np

from voice_oink.hearing.mel import Matrix

_NEVER = np.float32(1e4)
_RESTART = 1.0


class Templates:
    """Runs of frames, each with a weight for every frame."""

    def __init__(self, runs: Sequence[Matrix], weights: Sequence[Matrix]) -> None:
        lengths = np.array([len(run) for run in runs])
        self._frames = np.concatenate(runs)
        self._squares = np.square(self._frames).sum(axis=1)
        self._present = np.arange(lengths.max()) < lengths[:, None]
        self._weights = np.zeros(self._present.shape, np.float32)
        self._weights[self._present] = np.concatenate(weights)

    def gaps(self, run: Matrix) -> Matrix:
        """The distance between every two frames, shaped (run's frames, templates, their frames)."""
        squares = np.square(run).sum(axis=1)[:, None] + self._squares - 2 * run @ self._frames.T
        gaps = np.full((len(run), *self._present.shape), _NEVER)
        gaps[:, self._present] = np.sqrt(np.maximum(squares, 0))
        return gaps

    def distances(self, run: Matrix, weight: Matrix) -> Matrix:
        """Shaped (2, templates): how badly each template explains the run, and the run each."""
        gaps = self.gaps(run)
        explained = _cheapest(gaps * weight[:, None, None]) / weight.sum()
        found = _cheapest(gaps.transpose(2, 1, 0) * self._weights.T[..., None])
        return np.stack([explained, found / self._weights.sum(axis=1)])


_JUMP = 0


def _cheapest(costs: Matrix) -> Matrix:
    """For each template, the least total of one cost from each row, never going backwards."""
    total = np.zeros_like(costs[0])
    for row in costs:
        if _JUMP:
            before = total.copy()
            for jump in range(1, _JUMP + 1):
                np.minimum(before[:, jump:], total[:, :-jump], out=before[:, jump:])
        else:
            before = np.minimum.accumulate(total, axis=1)
        total = np.minimum(before, total.min(axis=1, keepdims=True) + _RESTART) + row
    return np.asarray(total.min(axis=1))
