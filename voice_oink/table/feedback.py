"""Showing the players that they are heard: their levels, and what each sound was taken for."""

from collections.abc import Mapping, Sequence

import numpy as np

from voice_oink.block import RATE, Block
from voice_oink.game.events import WHY_IGNORED
from voice_oink.heard import Certainty, Reason, Utterance
from voice_oink.hearing.calibration import CLIPPED
from voice_oink.hearing.commands import PHRASES
from voice_oink.table.news import Levels, Overheard

EVERY = RATE // 20
"""Samples between readings: often enough for a meter to seem to move smoothly."""
RANGE_DB = 60.0
"""From an empty meter to a full one. A guess, which leaves a quiet room near the bottom."""

STRAYS = (Reason.REPEAT, Reason.TOO_SHORT, Reason.NOISE, Reason.FAINT)
"""Sounds that were nobody's try at a call. A noisy room makes several a second."""


class Meters:
    def __init__(self, columns: Mapping[str, int]) -> None:
        self.columns = columns
        self._blocks: list[Block] = []

    def measure(self, block: Block) -> Levels | None:
        """The levels since the last reading, when it is time for another."""
        self._blocks.append(block)
        if block.end - self._blocks[0].start < EVERY:
            return None
        samples = np.concatenate([block.samples for block in self._blocks])
        self._blocks.clear()
        # Half of the swing, so that a microphone's DC offset doesn't show as sound.
        peaks = np.maximum(np.ptp(samples, axis=0) / 2, 1e-9)
        loudness = np.clip(1 + 20 * np.log10(peaks) / RANGE_DB, 0, 1)
        clipped = np.abs(samples).max(axis=0) >= CLIPPED
        return Levels(
            {name: round(float(loudness[column - 1]), 2) for name, column in self.columns.items()},
            frozenset(name for name, column in self.columns.items() if clipped[column - 1]),
        )


def overheard(said: Utterance, on_its_channel: Sequence[str]) -> Overheard | None:
    """What to show of a sound. It depends on no card, so it can't hint at what is due."""
    if said.reason in STRAYS:
        return None
    players = (said.voice,) if said.voice else tuple(on_its_channel)
    if said.command:
        return Overheard(players, PHRASES[said.command][0], understood=True)
    if said.one_sound:
        return Overheard(players, "their sound", understood=True)
    if said.candidates and said.candidates[0].certainty >= Certainty.LIKELY:
        return Overheard(players, said.candidates[0].call, understood=True)
    if said.candidates:
        return Overheard(players, f"{said.candidates[0].call}?", understood=False)
    reason = said.reason or Reason.NOT_UNDERSTOOD
    return Overheard(players, WHY_IGNORED[reason], understood=False, reason=reason)
