"""The logistic regression behind the scores of taught sounds and of words in talk."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from voice_oink.hearing.dsp.mel import Matrix


def logistic_weights(rows: Sequence[Sequence[float]]) -> Matrix:
    """Each row holds the cues, and then whether the result was right."""
    table = np.array(rows, float)
    cues, sign = table[:, :-1], 2 * table[:, -1] - 1

    def loss(weights: np.ndarray) -> float:
        return float(np.logaddexp(0, -sign * (cues @ weights)).mean() + 1e-6 * weights @ weights)

    return np.asarray(minimize(loss, np.zeros(cues.shape[1])).x, np.float32)
