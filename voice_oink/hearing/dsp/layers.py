"""Runs hearing's small trained networks: dilated convolutions over time, with short cuts."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import ArrayLike

from voice_oink.hearing.dsp.mel import Matrix

Weights = dict[str, Matrix]
"""Each matrix is shaped (inputs, outputs)."""


@cache
def weights_in(name: str) -> Weights:
    with (files("voice_oink.hearing") / name).open("rb") as file, np.load(file) as stored:
        return {key: stored[key].astype(np.float32) for key in stored.files}


def outputs(rows: Matrix, weights: Weights, dilations: Sequence[int]) -> Matrix:
    """The network's answer to each of the rows."""
    first = np.maximum(rows @ weights["in"] + weights["in.bias"], 0)
    count, edge = len(rows), max(dilations)
    padded = np.zeros((count + 2 * edge, first.shape[1]), np.float32)
    values = padded[edge:-edge]
    values += first
    for layer, apart in enumerate(dilations):
        around = [padded[at : at + count] for at in (edge - apart, edge, edge + apart)]
        change = np.concatenate(around, axis=1) @ weights[f"{layer}"] + weights[f"{layer}.bias"]
        values += np.maximum(change, 0)
    return values @ weights["out"] + weights["out.bias"]


def chance(odds: ArrayLike) -> Matrix:
    """From log odds."""
    return np.asarray(1 / (1 + np.exp(-np.maximum(odds, -60, dtype=np.float32))))
