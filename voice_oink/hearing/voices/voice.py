"""What is known of one player's voice: their takes, kept as audio."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from voice_oink.block import Samples
from voice_oink.heard import OneSound

ONE_SOUND = "one-sound"
"""The label of the sound that stands for whichever call is due."""

LONGEST_TAKE = 4.0
"""Seconds, with the quiet that is kept on each side."""

TAKES_NEEDED = 2  # The fewest that show how much a sound differs from one time to the next.

TAKES_KEPT = 8
"""Of one sound. The newest stay, so that a voice can follow a child who is growing."""


@dataclass(frozen=True, eq=False)
class Voice:
    """A player's takes under each label: a call, a `Command` or `ONE_SOUND`."""

    name: str
    takes: Mapping[str, tuple[Samples, ...]] = field(default_factory=dict)
    one_sound: OneSound = OneSound.OFF

    def with_takes(self, label: str, takes: tuple[Samples, ...]) -> "Voice":
        """This voice with these takes in place of any that it had under the label."""
        return replace(self, takes={**self.takes, label: takes[-TAKES_KEPT:]})

    def knows(self, label: str) -> bool:
        return len(self.takes.get(label, ())) >= TAKES_NEEDED
