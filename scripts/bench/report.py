"""The benchmark's figures, and the table that they are printed in."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import chi2


@dataclass(frozen=True)
class Row:
    label: str
    target: str
    figures: Mapping[str, str]
    """By system."""

    def line(self, systems: Sequence[str]) -> str:
        return _line([self.label, self.target, *(self.figures.get(s, "") for s in systems)])


def heading(systems: Sequence[str]) -> str:
    return _line(["", "target", *systems]) + "\n" + _line(["---"] * (len(systems) + 2))


def _line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def share(outcomes: Iterable[bool]) -> str:
    counted = list(outcomes)
    return f"{100 * sum(counted) / max(1, len(counted)):.1f}% ({sum(counted)}/{len(counted)})"


def hourly(count: float, seconds: float) -> str:
    """A rate, and the one-sided 95% upper bound that a Poisson count of this size allows."""
    hours = seconds / 3600
    bound = chi2.ppf(0.95, 2 * count + 2) / 2 / hours
    return f"{count / hours:.1f}/h ({count:g} in {seconds / 60:.0f} min; under {bound:.0f})"


def p95(seconds: Sequence[float]) -> str:
    if not seconds:
        return "none heard"
    high, middle = np.percentile(seconds, [95, 50]) * 1000
    return f"{high:.0f} ms (median {middle:.0f}; n={len(seconds)})"
