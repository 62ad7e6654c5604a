"""Who made a sound on levelled microphones, by a network that scripts/train.py makes."""

from dataclasses import dataclass

import numpy as np

from voice_oink.hearing.detect.cues import Flags
from voice_oink.hearing.dsp.layers import weights_in
from voice_oink.hearing.dsp.mel import Matrix

# Log odds that a sound is a leak. Between the two, its owner can't be told. On held-back tables
# 6 leaks in 1000 lay under the first.
_OWN_BELOW, _LEAK_ABOVE = -2.0, 0.0
_SILENT_ABOVE = 1.5  # Log odds. A guess: a rival's voice left in costs more than a leak taken out.


@dataclass(frozen=True)
class Owner:
    leak: bool
    """The sound is another microphone's."""
    unknown: bool
    """It may as well be another's as this one's."""
    silent: Flags
    """The other microphones at which nobody spoke."""


def owner_of(cues: Matrix, channel: int) -> Owner:
    """One other microphone that explains the sound is enough."""
    odds = leak_odds(cues)
    odds[channel] = -np.inf
    leak = float(odds[:, 0].max())
    return Owner(leak > _LEAK_ABOVE, leak > _OWN_BELOW, odds[:, 1] > _SILENT_ABOVE)


def leak_odds(cues: Matrix) -> Matrix:
    """For each microphone, the log odds that the sound came from there, and that nobody spoke."""
    weights = weights_in("detect/owner.npz")
    return np.maximum(cues @ weights["w0"] + weights["b0"], 0) @ weights["w1"] + weights["b1"]
