"""The scorer: one small network that turns a proposal's cues into calibrated log odds.

`scripts/train.py` fits it, and the bars below, on speakers that no other network has met.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from voice_oink.heard import Certainty, Command
from voice_oink.hearing.dsp.layers import Weights, weights_in
from voice_oink.hearing.dsp.mel import Matrix
from voice_oink.hearing.dsp.spectra import STEP

PAUSE = 6 * STEP  # 96 ms. Longer than most stops within a word.
JOINS = 21 * STEP  # 336 ms. After a shorter pause, more of the same may follow: "hee ... haw".
SAID, CLEARLY = range(2)
"""The scorer's outputs: the log odds that this microphone's player said it, and that they did so
clearly, with no other voice."""


@dataclass(frozen=True)
class Spot:
    """A stretch that is, resembles or may become a call or a command. Times are sample numbers."""

    meaning: str
    start: int
    end: int
    score: float = 0.0
    """The chance that this microphone's player said it."""
    certainty: Certainty | None = None
    """None if it doesn't count as it stands."""
    ready: bool = False
    """Whether there is no need to hear what follows."""
    under_way: bool = False
    """Whether it may yet count, when more has been heard."""
    resembles: bool = False
    half_said: bool = False
    """Whether it is the first part of a command or a taught sound: "pause", before "the game"."""

    @property
    def is_command(self) -> bool:
        return isinstance(self.meaning, Command) and self.certainty is not None


class Bars(NamedTuple):
    """Log odds."""

    resembles: float
    """Above it, a sound counts as a call that another player makes just after it."""
    possible: float
    quick: float
    """Above it, a call is named at its first pause."""
    likely: float
    amid_talk: float
    """In place of `likely`, where the same microphone has talk just before or after."""
    sure: float
    """For `CLEARLY`."""
    command: float
    own: float
    own_call: float
    surely_own: float
    """For the table network's odds: that a sound is reported, may win, and may be punished."""
    beside_absent: float
    """In place of `own_call`, while another player's microphone is away."""


@cache
def bars() -> Bars:
    return Bars(*weights_in("recognise/scorer.npz")["bars"].tolist())


def odds_of(cues: Matrix, weights: Weights | None = None) -> Matrix:
    weights = weights or weights_in("recognise/scorer.npz")
    hidden = np.tanh(cues @ weights["in"] + weights["in.bias"])
    return hidden @ weights["out"] + cues @ weights["direct"] + weights["out.bias"]
