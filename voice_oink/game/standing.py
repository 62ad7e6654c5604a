"""How a game stands between two cards: all that a referee needs to take it up from there."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from voice_oink.game.cards import Card


@dataclass(frozen=True)
class Seat:
    """How one player stands."""

    score: int = 0
    mistakes: int = 0
    """In quick succession."""
    clean: int = 0
    """Cards played since the last mistake."""
    sits_out: int = 0
    """For this many of the coming cards."""
    stacks: int = 0
    auto_handicap: float = 0.0
    guesses: int = 0
    """In the lively deal, mistakes made too soon for the card to have been read."""


@dataclass(frozen=True)
class Standing:
    """How the table stands. The default is the start of a game."""

    seats: Mapping[str, Seat] = field(default_factory=dict)
    stack: int = 0
    """Cards that the next right call takes, odd ones from a dead heat included."""
    top: Card | None = None
    """None when the next card starts a new stack."""
    was_due: str | None = None
    """The call that was due on the last card."""
    rounds: int = 0
    """How many have ended."""
