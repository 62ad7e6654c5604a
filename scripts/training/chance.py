"""The random draws that the simulators share."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Curve = NDArray[np.float64]
Item = TypeVar("Item")


def between(low: float, high: float, rng: np.random.Generator) -> float:
    """Evenly on a log scale."""
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def pick(items: Sequence[Item], rng: np.random.Generator) -> Item:
    return items[int(rng.integers(len(items)))]


def wander(count: int, knots: int, rng: np.random.Generator) -> Curve:
    """A smooth random curve, whose spread is about 1."""
    at = np.linspace(0, knots - 1, count)
    eased = np.floor(at) + (1 - np.cos(np.pi * (at % 1))) / 2
    return np.asarray(np.interp(eased, np.arange(knots), rng.standard_normal(knots)))
