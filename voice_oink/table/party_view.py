"""What a party adds to the `View`."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from voice_oink.game.awards import Award
from voice_oink.store.records import Record


@dataclass(frozen=True)
class Lane:
    """One shout in a slow replay."""

    player: str
    onset: float
    """Seconds from the start of the line of time, before it is slowed."""
    outline: tuple[float, ...]
    """Its loudness from 0 to 1, in equal steps along the whole line. A key or a bot has none."""


@dataclass(frozen=True)
class SlowReplayView:
    lanes: tuple[Lane, ...]
    """The first, and then the second."""
    gap_ms: int
    seconds: float
    """The length of the line of time."""
    slowed: int
    playing: bool = False


@dataclass(frozen=True)
class MatchView:
    game: int
    games: int
    played: int = 0
    wins: Mapping[str, int] = field(default_factory=dict)
    over: bool = False
    champions: tuple[str, ...] = ()
    awards: tuple[Award, ...] = ()
    """These two only when it is over."""


@dataclass(frozen=True)
class Streak:
    """Of somebody who plays alone against bots."""

    now: int
    to_beat: int


@dataclass(frozen=True)
class PartyView:
    match: MatchView | None = None
    twist: str | None = None
    """This game's, in a few words."""
    monkeys: tuple[str, ...] = ()
    """Who is dancing, until they say "uh uh"."""
    cheered: tuple[str, ...] = ()
    """Who has just said it."""
    replay: SlowReplayView | None = None
    streak: Streak | None = None
    records: tuple[Record, ...] = ()
    """Of the people at the table who have any."""
    music: bool = False
