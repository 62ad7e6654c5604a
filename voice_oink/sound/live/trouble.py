"""What can go wrong with live sound, and when it comes right again."""

from dataclasses import dataclass
from enum import StrEnum


class Fault(StrEnum):
    LOST = "lost"
    """A microphone has gone. Silence stands in for it from here on."""
    HUNG = "hung"
    """It has gone, and its driver won't let go of it."""
    MIXED_UP = "mixed up"
    """It is one of several alike that were plugged in again, and is silent until claimed."""
    ASKED = "asked"
    """It is mixed up, and the next shout claims it."""
    BACK = "back"
    GAP = "gap"
    """Some sound was lost. As much silence stands in for it, so the clock is still right."""
    SLEPT = "slept"
    """The machine stopped for a long time. The clock leaves that time out."""
    SILENT = "silent"
    """Exact zeros: muted, not permitted, or behind a noise gate that hasn't opened yet."""
    SOUNDING = "sounding"
    MONO = "mono"
    """Two channels of one device carry the same sound."""
    STEREO = "stereo"
    NO_SPEAKER = "no speaker"
    SPEAKER_BACK = "speaker back"
    RECEPTION = "reception"
    """A sender's `Reception` has changed."""


OUT_OF_PLAY = (Fault.LOST, Fault.HUNG, Fault.MIXED_UP, Fault.ASKED)
"""A microphone with one of these faults keeps it until it gets another of them, or BACK."""


@dataclass(frozen=True)
class Reception:
    """How well a sender comes through. It holds until the next one for that sender."""

    sender: str | None = None
    """Its id. None is the laptop: its `Trouble`'s inputs or, with none, its keys and bots."""
    late: bool = False
    """Its sound has not come in time, and silence stands in for it."""
    away: bool = False
    """It is no longer waited for."""
    uncertainty: float = 0.0
    """Seconds by which its sound may lie too early or too late."""
    deaf: bool = False
    """It can't hear the speaker."""


@dataclass(frozen=True)
class Trouble:
    kind: Fault
    at: float
    """Seconds on the source's clock."""
    message: str
    """A sentence for the players, with the cure."""
    inputs: tuple[int, ...] = ()
    """The columns that it concerns, counted from 1."""
    seconds: float = 0.0
    """How long a gap or a sleep was."""
    reception: Reception | None = None
