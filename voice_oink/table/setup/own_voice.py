"""Keeping set-up's own voice out of the microphone check, where it would pass for a shout."""

import numpy as np

from voice_oink.block import RATE, Block

RINGING = round(0.4 * RATE)
"""Samples after the speaker's last sound in which a microphone may still hear it. A guess."""

INAUDIBLE = 10 ** (-50 / 20)
"""Peaks under this are no shout to the check either."""


class OwnVoice:
    """A block's last column is what the speaker played."""

    def __init__(self) -> None:
        self._until = 0
        self._unheard_for = 0
        self._inaudible = False

    def is_in(self, block: Block) -> bool:
        """Not once they have stayed quiet while it spoke, as headsets and muted microphones do."""
        if block.samples[:, -1].any():
            self._until = block.end + RINGING
            quiet = np.abs(block.samples[:, :-1]).max(initial=0) < INAUDIBLE
            self._unheard_for = (self._unheard_for + len(block.samples)) * bool(quiet)
            self._inaudible |= self._unheard_for >= 2 * RINGING
        return block.start < self._until and not self._inaudible
