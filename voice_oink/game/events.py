"""All that happens in a game. Times are seconds of audio, in whole milliseconds.

A *cue* is something that the table did: the referee is told it, and passes it on as an event.
The cues and the audio decide every other event, which is why a recording can be replayed.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from voice_oink.game.cards import Card
from voice_oink.game.rules import Penalty
from voice_oink.game.standing import Standing
from voice_oink.heard import Reason

SWITCH = "switch"
"""The key that stands for whichever call is due. A player's one sound is shown as this too."""
SLAP = "slap"
"""The key that takes the floor."""
NO_VERDICT = "none"
"""What a correction overturned when it gave a stack that nobody had won."""


def ms(seconds: float) -> int:
    """The referee compares times in whole milliseconds."""
    return round(seconds * 1000)


@dataclass(frozen=True)
class Reveal:
    """A card is turned up. The referee fills in all that follows `player`."""

    at: float
    card: Card
    player: str | None = None
    """Who turned it up, in a dealt game."""
    under: Card | None = None
    """None when it starts a new stack."""
    stack: int = 0
    """The cards at stake, this one included."""
    sitting_out: tuple[str, ...] = ()
    waiting: tuple[str, ...] = ()
    """With turns, the players whose round it isn't."""
    before: Standing | None = field(default=None, compare=False, repr=False)
    """How the table stood before this card. It is not part of the JSON."""
    lag: float | None = None
    """Seconds until the players saw it, where the game's clock waits for phones."""


@dataclass(frozen=True)
class Closed:
    """The open card's time is up."""

    at: float


@dataclass(frozen=True)
class Press:
    """A call made with a key or by a bot. `key` is a call, `SWITCH` or `SLAP`."""

    at: float
    player: str
    key: str


@dataclass(frozen=True)
class Uncertain:
    """On the card that is up, a player's sound may lie this many seconds early or late."""

    at: float
    player: str
    seconds: float


@dataclass(frozen=True)
class Unheard:
    """On the card that is up, silence stands in for a player's phone, which is late or away."""

    at: float
    player: str


@dataclass(frozen=True)
class Paused:
    at: float


@dataclass(frozen=True)
class Resumed:
    at: float


@dataclass(frozen=True)
class Paced:
    """From the next card on, each has this many seconds."""

    at: float
    pace: float
    automatic: bool = False
    """It followed the table, and nobody asked for it."""


@dataclass(frozen=True)
class Corrected:
    """A person undid or redid a verdict, or gave a stack `to` a player.

    The referee fills in `verdict`, `players`, `cards`, `scores`, `call` and `back_to`.
    """

    at: float
    to: str | None = None
    verdict: str = ""
    """Which kind it was: "won", "tie", "unclaimed", "mistake" or `NO_VERDICT`."""
    players: tuple[str, ...] = ()
    """Whose it was."""
    cards: int = 0
    """How many moved."""
    scores: Mapping[str, int] = field(default_factory=dict)
    of: float | None = None
    """The `at` of the card that it is about. None is the last verdict, or the last stack."""
    onset: float | None = None
    """Of the sound that was the player's call, and that the game is to learn."""
    call: str | None = None
    """What was due, when a stack is given."""
    mistake: str | None = None
    """Whose mistake on that card it is about."""
    redo: bool = False
    """It puts back what the last undo of that verdict took away."""
    back_to: tuple[str, ...] = ()
    """Whose the stack or the mistake is again, after an undo or a redo."""

    @property
    def pardon(self) -> bool:
        """Whether it took back a mistake, and not a stack."""
        return self.verdict == NAMES[Mistake] and not self.redo


@dataclass(frozen=True)
class Mistake:
    """A wrong call, or any call when silence was due."""

    player: str
    call: str
    onset: float = 0.0
    penalty: Penalty = Penalty.NONE
    """What it came to: `MONKEY`, `DISCARD` (one score card) or `NONE`."""
    sits_out: int = 0
    """For this many of the coming cards."""


@dataclass(frozen=True)
class Won:
    """The first right call took the stack."""

    player: str
    call: str
    onset: float = 0.0
    decided: float = 0.0
    cards: int = 0
    why: str = ""
    unheard: tuple[str, ...] | None = None
    """Whose phones were not heard on this card, if any."""


@dataclass(frozen=True)
class Tie:
    """A dead heat. Each of the players, who are in seat order, takes `cards`."""

    players: tuple[str, ...]
    call: str
    onset: float = 0.0
    decided: float = 0.0
    cards: int = 0
    why: str = ""
    unheard: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Unclaimed:
    """The first right call was by a voice that couldn't be told, so the stack stays."""

    call: str
    onset: float = 0.0
    decided: float = 0.0
    channel: int | None = None
    why: str = ""
    unheard: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Place:
    """One call in a photo finish."""

    player: str | None
    call: str
    right: bool
    time: float
    """Seconds from the card to the call's onset."""
    gap_ms: int
    """After the moment from which the winning call counted. A mistake before it is negative."""
    held: bool = False
    """A handicap held it back, so the gap is from the handicap's end."""
    uncertainty_ms: int | None = None
    """How far its time may be out. A dead heat is wider by this."""


@dataclass(frozen=True)
class PhotoFinish:
    """Who called what on a card that has its verdict, in order.

    A verdict doesn't wait for slower callers, so this comes again, longer, as each is heard.
    """

    call: str
    why: str
    places: tuple[Place, ...]
    margin_ms: int | None = None
    """How far the next right call was behind, once there is one."""


class Excuse(StrEnum):
    """Why the referee let a sound pass. Hearing's own reasons are `Reason`s.

    Programs and recordings hold the values, so they never change. People are shown `WHY_IGNORED`.
    """

    NO_CARD = "no card was open"
    PAUSED = "the game was paused"
    NO_PLAYER = "nobody plays on that channel"
    COMMAND = "a command"
    TOO_EARLY = "too soon after the card"
    CARD_BEFORE = "late for the card before"
    TOO_LATE = "after the first right call"
    SECOND_CALL = "not their first call on the card"
    SITTING_OUT = "sitting out"
    NOT_THEIR_ROUND = "not their round"
    UNKNOWN_VOICE = "the caller couldn't be told"
    NO_SLAP = "nobody had slapped"
    NO_CALL = "no call followed the slap"


WHY_IGNORED: Mapping[Reason | Excuse, str] = {one: one.value for one in (*Reason, *Excuse)} | {
    Excuse.NO_PLAYER: "nobody plays at that microphone"
}
"""The words for each, which may be changed freely: they are never stored or compared."""


@dataclass(frozen=True)
class Ignored:
    """A sound or key that neither won nor was punished."""

    onset: float
    reason: Reason | Excuse
    channel: int | None = None
    player: str | None = None
    call: str | None = None


@dataclass(frozen=True)
class BackIn:
    """A player's sit-out is over. It comes just before the first card that they may call on."""

    player: str


@dataclass(frozen=True)
class Handicaps:
    """The automatic handicap has moved. Each player's seconds, from the next card on."""

    seconds: Mapping[str, float]


@dataclass(frozen=True)
class Times:
    """Seconds from a card to one player's right calls."""

    fastest: float
    usual: float


@dataclass(frozen=True)
class Over:
    """The result. It comes again after a correction. As a cue, `at` stops the game there."""

    scores: Mapping[str, int] = field(default_factory=dict)
    winners: tuple[str, ...] = ()
    at: float | None = None
    times: Mapping[str, Times] = field(default_factory=dict)
    unfinished: bool = False
    """It was left with cards still to play, so `winners` are only those who were ahead."""


Cue = Reveal | Closed | Press | Uncertain | Unheard | Paused | Resumed | Paced | Corrected | Over
Taken = Won | Tie
Verdict = Mistake | Taken | Unclaimed
Event = Cue | Verdict | PhotoFinish | Ignored | BackIn | Handicaps

NAMES: Mapping[type[Event], str] = {
    Reveal: "reveal",
    Closed: "closed",
    Press: "press",
    Uncertain: "uncertain",
    Unheard: "unheard",
    Paused: "paused",
    Resumed: "resumed",
    Paced: "pace",
    Corrected: "corrected",
    Mistake: "mistake",
    Won: "won",
    Tie: "tie",
    Unclaimed: "unclaimed",
    PhotoFinish: "photo_finish",
    Ignored: "ignored",
    BackIn: "back_in",
    Handicaps: "handicaps",
    Over: "over",
}
"""Each event's `event` in JSON."""
