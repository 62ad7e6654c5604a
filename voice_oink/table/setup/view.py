"""What set-up tells its screens."""

from dataclasses import dataclass
from enum import StrEnum

from voice_oink.heard import OneSound
from voice_oink.settings import Settings
from voice_oink.table.news import Menu


class KeyStyle(StrEnum):
    NONE = "none"
    SLAP = "slap"
    CALLS = "calls"
    SWITCH = "switch"


class Way(StrEnum):
    """How people at one microphone can have a fair game."""

    VOICES = "voices"
    SLAP = "slap"
    TURNS = "turns"
    TEAM = "team"


class Course(StrEnum):
    """What a player can teach the game."""

    VOICE = "voice"
    CALLS = "calls"
    ONE_SOUND = "one_sound"
    COMMANDS = "commands"


@dataclass(frozen=True)
class InputView:
    device: str
    channel: int
    label: str


@dataclass(frozen=True)
class SeatSetup:
    """What is known of one player, beside their settings."""

    input: int | None = None
    """Their place in `SetupView.inputs`."""
    state: str | None = None
    """How they come through: an `audio.check.State`."""
    key_style: KeyStyle = KeyStyle.NONE
    keys: tuple[str, ...] = ()
    sounds: tuple[str, ...] = ()
    """Those that they have enrolled."""
    one_sound: OneSound = OneSound.OFF


@dataclass(frozen=True)
class Sharing:
    """Players at one microphone who can't be told apart yet, and what would mend that."""

    names: tuple[str, ...]
    ways: tuple[Way, ...]


@dataclass(frozen=True)
class Claim:
    """The player whose shout is awaited."""

    place: int
    listening: bool


@dataclass(frozen=True)
class Teaching:
    name: str
    label: str
    have: int
    needed: int
    prompt: str
    feedback: str = ""
    odd: bool = False
    """The last take was held back, and may be kept."""
    listening: bool = True
    """False while the microphone is being opened."""


@dataclass(frozen=True)
class Deletion:
    """The player who will be deleted on a yes, and the folders that hold their voice too."""

    name: str
    recordings: tuple[str, ...]


@dataclass(frozen=True)
class SetupView:
    """Set-up as it stands. It is news whenever it changes."""

    settings: Settings
    seats: tuple[SeatSetup, ...]
    inputs: tuple[InputView, ...] = ()
    room: bool = True
    """For another player."""
    problem: str | None = None
    """Why the game can't start like this."""
    sharing: Sharing | None = None
    no_microphone: str | None = None
    """Why there is none, and how to get one."""
    warnings: tuple[str, ...] = ()
    claim: Claim | None = None
    teaching: Teaching | None = None
    deletion: Deletion | None = None
    menu: Menu | None = None
    caption: str = ""
    voices: tuple[str, ...] = ()
    """Those that the host can have."""
    has_records: bool = False
