"""The call network: for each 30 ms of a sound, how likely it is that each call is being made.

It was taught calls as people act them, and in other voices' company. Each output is a chance of
its own, so two calls can be likely at once. `scripts/train.py` makes its weights.
"""

from dataclasses import dataclass

import numpy as np

from voice_oink.block import RATE
from voice_oink.hearing.detect.isolation import LEAD_IN
from voice_oink.hearing.dsp.layers import Weights, outputs, weights_in
from voice_oink.hearing.dsp.mel import Matrix
from voice_oink.hearing.recognise.rows import ROW
from voice_oink.hearing.recognise.vocabulary import SPELLINGS

UH_UH = "uh uh"
NAMES = (*SPELLINGS, UH_UH)
"""Its outputs. The weights hold three more, for training's probe words."""
CALL_DILATIONS = (1, 2, 4, 8, 16, 1)  # It sees a second each way: all of a held call.
POOLED = 3  # Rows over which a call's odds are averaged, so that one odd row counts for little.
_OPENING = (LEAD_IN + round(0.2 * RATE)) // ROW  # A guess: a later call follows other sound.
_FALL = 3.0  # A call lasts while its log odds are within this of their peak, or above even.


@dataclass(frozen=True)
class Spot:
    """Where in a sound a call is likeliest. Times are samples into it, good to a row or two."""

    odds: float
    """Log odds."""
    start: int
    end: int
    opening: float
    """The log odds that the sound opens with this call, and not with talk or another voice."""


def spots_in(rows: Matrix) -> dict[str, Spot]:
    odds = log_odds(rows, weights_in("recognise/calls.npz"))
    return {name: _spot(odds[:, at]) for at, name in enumerate(NAMES)}


def log_odds(rows: Matrix, weights: Weights) -> Matrix:
    """Shaped (rows, outputs)."""
    odds = outputs(rows, weights, CALL_DILATIONS).mean(axis=0)
    wide = np.pad(odds, ((POOLED // 2, POOLED // 2), (0, 0)), "edge")
    return np.asarray(np.mean([wide[at : at + len(odds)] for at in range(POOLED)], axis=0))


def _spot(odds: Matrix) -> Spot:
    peak = int(odds.argmax())
    outside = np.flatnonzero(odds < min(odds[peak] - _FALL / 2, max(odds[peak] - _FALL, 0)))
    first = outside[outside < peak].max(initial=-1) + 1
    last = outside[outside > peak].min(initial=len(odds))
    opening = odds[peak] if first <= _OPENING else odds[:_OPENING].max()
    return Spot(float(odds[peak]), ROW * int(first), ROW * int(last), float(opening))
