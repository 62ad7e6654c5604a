"""What can go wrong with live sound, and when it comes right again."""

from dataclasses import dataclass
from enum import StrEnum


class Fault(StrEnum):
    LOST = "lost"
    """A microphone has gone. Silence stands in for it from here on."""
    BACK = "back"
    GAP = "gap"
    """Some sound was lost. As much silence stands in for it, so the clock is still right."""
    SLEPT = "slept"
    """The machine stopped for a long time. The clock leaves that time out."""
    SILENT = "silent"
    """Exact zeros: muted or not permitted, though a noise gate gives them too."""
    SOUNDING = "sounding"
    NO_SPEAKER = "no speaker"
    SPEAKER_BACK = "speaker back"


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
