"""What hearing tells the game. Times are seconds of audio, and channels count from 1."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum, StrEnum

LONGEST_CALL = 2.5
"""Seconds a call may last unless its player has more, and so the longest a verdict can wait.
A guess, with room for a drawn-out "moooo"."""


class Certainty(IntEnum):
    """How far a candidate can be trusted. A penalty needs more than a win."""

    POSSIBLE = 1  # Wins if it is the call that is due, and is nothing otherwise.
    LIKELY = 2  # A call even to someone who doesn't know the cards, but never punished.
    SURE = 3  # A mistake if it is wrong.


class OneSound(StrEnum):
    """Whether a player makes one sound for every call, and which."""

    OFF = "off"
    ENROLLED = "enrolled"
    ANY = "any"


class Command(StrEnum):
    """What a player can ask of the table without a button."""

    START = "start"
    PAUSE = "pause"
    RESUME = "resume"
    NEXT = "next"
    CARDS = "cards"
    SCORE = "score"
    UNDO = "undo"
    SLOWER = "slower"
    FASTER = "faster"
    AGAIN = "again"
    SAVE = "save"
    SKIP = "skip"
    QUIT = "quit"
    REPLAY = "replay"
    REDO = "redo"
    VERDICTS = "verdicts"
    HELP = "help"
    MENU = "menu"
    CHOOSE = "choose"


class Reason(StrEnum):
    """Why a sound was neither a call nor a command.

    Programs and recordings hold the values, so they never change. People are shown the game's
    `WHY_IGNORED`.
    """

    TALK = "talk"
    NOT_UNDERSTOOD = "not understood"
    NOISE = "noise"
    FAINT = "hardly above the room"
    """It is probably not this microphone's own: a neighbour, the announcer or the room."""
    TOO_SHORT = "too short"
    TOO_LONG = "too long"
    LEAK = "another microphone's sound"
    ECHO = "the game's own voice"
    """These two are found only in stored games."""
    REPEAT = "the same call again"


@dataclass(frozen=True)
class Candidate:
    """One thing an utterance may have been: "moo", "hee-haw", or a word given to `spot`."""

    call: str
    certainty: Certainty
    score: float = field(default=1.0, compare=False)
    """The chance that it is right."""


@dataclass(frozen=True)
class Began:
    """A sound has begun. One `Utterance` with this number follows, with no earlier onset."""

    number: int
    channel: int
    onset: float


@dataclass(frozen=True)
class Utterance:
    """What a sound turned out to be: a call, a command, a player's one sound, or nothing."""

    number: int
    channel: int
    onset: float
    end: float
    decided: float
    candidates: tuple[Candidate, ...] = ()
    """The likeliest first. Only the first can be more than `POSSIBLE`."""
    command: Command | None = None
    one_sound: Certainty | None = None
    """Set when this was a player's one sound, which stands for whichever call is due."""
    voice: str | None = None
    """Whose enrolled voice it was, when that could be told."""
    reason: Reason | None = None
    """Set exactly when there is no candidate, no command and no one sound."""
    ended: bool = True
    """False if it was named while still sounding. `end` is then only how far it had come."""
    uncertainty: float = 0.0
    """Seconds by which its onset may be out, beyond the few that a dead heat allows for.
    It never reaches back past its `Began`."""
    resembles: tuple[str, ...] = ()
    """Calls that it may have been, though perhaps too faintly for it to be a candidate."""
    uh_uh: bool = False
    """Whether a sound that is no call was the monkey's noise."""

    def at_most(self, most: Certainty) -> "Utterance":
        """The same, but no surer than this."""
        capped = (replace(one, certainty=min(one.certainty, most)) for one in self.candidates)
        one_sound = self.one_sound and min(self.one_sound, most)
        return replace(self, candidates=tuple(capped), one_sound=one_sound)

    def renamed(self, calls: Mapping[str, str]) -> "Utterance":
        """With each of these words turned into the call that it stands for."""
        named = (replace(one, call=calls.get(one.call, one.call)) for one in self.candidates)
        resembles = (calls.get(word, word) for word in self.resembles)
        return replace(self, candidates=tuple(named), resembles=tuple(resembles))


@dataclass(frozen=True)
class Progress:
    """How far hearing has come: the game's only clock.

    It ticks at fixed sample counts, however the audio was cut into blocks.
    """

    now: float
    """How much audio has been taken in."""
    settled: float
    """Every sound with an earlier onset has had its `Began`."""


Heard = Began | Utterance | Progress
