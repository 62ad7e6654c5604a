"""The race for one card: which calls count, and which of them came first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from voice_oink.game.calls import DEAD_HEAT, NEVER, Call
from voice_oink.game.cards import Due
from voice_oink.game.events import Excuse, PhotoFinish, Place, Reveal, Uncertain, Unheard, ms
from voice_oink.game.rules import Player
from voice_oink.heard import Reason

TOO_EARLY = 200
"""Milliseconds in which nobody can have reacted to a card."""
CARD_BEFORE = 600
"""Milliseconds in which a call may still have been meant for the card before: a little less than
the 0.7 s that an adult takes to answer the new one."""


@dataclass
class Window:
    """When a card is open, in milliseconds."""

    reveal: Reveal
    closes: int = NEVER
    uncertainty: dict[str, int] = field(default_factory=dict)
    """By player, how far their microphone's clock may be out."""
    unheard: set[str] = field(default_factory=set)

    @property
    def opens(self) -> int:
        return ms(self.reveal.at)

    @property
    def seen(self) -> int:
        """The moment that reactions and handicaps count from."""
        return self.opens + ms(self.reveal.lag or 0)

    def note(self, cue: Uncertain | Unheard) -> None:
        if isinstance(cue, Unheard):
            self.unheard.add(cue.player)
        else:
            self.uncertainty[cue.player] = max(self.uncertainty.get(cue.player, 0), ms(cue.seconds))


@dataclass(frozen=True)
class Entry:
    """A call that has its place in the photo finish."""

    player: str | None
    channel: int | None
    word: str
    right: bool
    onset: int
    counts: int
    """The onset, or the end of the handicap that holds a right call back."""
    late: bool
    """It came after the race was run, so it neither wins nor is punished."""
    timed_by: tuple[str, ...] = ()
    """Those whose clock may have timed it. A microphone's never times its player's key."""
    uncertainty: int = 0
    """How far hearing says that its onset may be out."""

    @property
    def held(self) -> bool:
        return self.counts > self.onset


@dataclass(frozen=True)
class Missed:
    """A sound that was not understood, and that could have won its card as a player's call."""

    player: str
    of: float
    """The card's `at`."""
    onset: float
    why: str
    """Why a call was due."""


class Contest:
    """Takes one card's calls in order of onset."""

    def __init__(
        self, window: Window, due: Due | None, was_due: str | None, handicaps: Mapping[str, float]
    ) -> None:
        self.window = window
        self.due = due
        self.out = set(window.reveal.sitting_out)
        self.settled = False
        self.winners: list[Entry] = []
        self._call_due = due.call if due else None
        self._was_due = was_due
        self._handicaps = {name: ms(seconds) for name, seconds in handicaps.items()}
        self._entries: list[Entry] = []

    def clear(self, call: Call) -> bool:
        """Doubt may win, but it never punishes."""
        return call.answers(self._call_due) or call.sure

    def hinted_at(self, call: Call) -> str | None:
        """The due call, if this one only resembles it and nobody has made it yet."""
        due, made = self._call_due, any(entry.right for entry in self._entries)
        return due if due in call.resembles and not (self.clear(call) or made) else None

    def excuse(self, call: Call, suspects: Sequence[Player]) -> Reason | Excuse | None:
        """Why a call is nobody's first on this card, if it isn't."""
        age = call.onset - self.window.seen
        right = call.answers(self._call_due)
        if age < TOO_EARLY:
            return Excuse.TOO_EARLY
        if all(player.name in self.out for player in suspects):
            return Excuse.SITTING_OUT
        if not any(self.may_call(player, right=right) for player in suspects):
            return Excuse.SECOND_CALL
        if right:
            return None
        if age < CARD_BEFORE + max(self._handicaps.values()) and call.answers(self._was_due):
            return Excuse.CARD_BEFORE
        if not call.sure:
            return Reason.NOT_UNDERSTOOD
        return Excuse.UNKNOWN_VOICE if len(suspects) > 1 else None

    def missed(self, call: Call, suspects: Sequence[Player]) -> list[Missed]:
        """Whose right call a sound that was not understood may have been."""
        if not self.due or self.settled or call.onset - self.window.seen < TOO_EARLY:
            return []
        of, why = self.window.reveal.at, self.due.why
        return [Missed(p.name, of, call.onset / 1000, why) for p in suspects if self.may_call(p)]

    def may_call(self, player: Player, *, right: bool = True) -> bool:
        """A wrong call bars the right one, unless it was a team's or came too late to count."""
        made = [entry for entry in self._entries if entry.player == player.name]
        if right:
            made = [entry for entry in made if entry.right or not (player.team or entry.late)]
        return not made and player.name not in self.out

    def counts(self, call: Call, suspects: Sequence[Player]) -> int:
        """When a right call counts from: its onset, or the end of its player's handicap."""
        return max(call.onset, self.window.seen + min(self._handicaps[p.name] for p in suspects))

    def enter(self, call: Call, suspects: Sequence[Player]) -> Entry:
        right = call.answers(self._call_due)
        beaten = any(entry.right and entry.onset < call.onset for entry in self._entries)
        entry = Entry(
            player=suspects[0].name if len(suspects) == 1 else None,
            channel=call.channel,
            word=(self._call_due if right else call.word) or "",
            right=right,
            onset=call.onset,
            counts=self.counts(call, suspects) if right else call.onset,
            late=self.settled or (beaten and not right),
            timed_by=tuple(p.name for p in suspects if not (call.pressed and p.channel)),
            uncertainty=call.uncertainty,
        )
        self._entries.append(entry)
        return entry

    def forgive(self, player: str) -> None:
        """Give a player their first call back."""
        self._entries = [e for e in self._entries if e.right or e.player != player]

    def settles(self) -> int:
        """The first onset at which a call could no longer win or tie."""
        first = next((entry for entry in self._in_order() if entry.right), None)
        if not first:
            return self.window.closes
        rivals = (far for name, far in self.window.uncertainty.items() if name != first.player)
        widest = DEAD_HEAT + self._uncertainty(first) + max(rivals, default=0)
        return min(self.window.closes, first.counts + widest + 1)

    def settle(self) -> None:
        self.settled = True
        right = [entry for entry in self._in_order() if entry.right]
        level = [e for e in right if e.counts - right[0].counts <= self._dead_heat(e, right[0])]
        self.winners = [e for e in level if not any(self._outrun(e, other) for other in level)]

    def photo_finish(self) -> PhotoFinish | None:
        if not self.winners or not self.due:
            return None
        line = self.winners[0].counts
        places = tuple(
            Place(
                e.player,
                e.word,
                e.right,
                self.time(e),
                e.counts - line,
                e.held,
                self._uncertainty(e) or None,
            )
            for e in self._in_order()
        )
        beaten = [entry for entry in self._in_order() if entry.right and entry not in self.winners]
        margin = _margin(self.winners[0], beaten[0]) if beaten else None
        return PhotoFinish(self.due.call, self.due.why, places, margin)

    def time(self, entry: Entry) -> float:
        """Seconds from the card to a call."""
        return (entry.onset - self.window.seen) / 1000

    def _in_order(self) -> list[Entry]:
        return sorted(self._entries, key=lambda entry: (entry.counts, entry.onset))

    def _uncertainty(self, entry: Entry) -> int:
        clocks = (self.window.uncertainty.get(name, 0) for name in entry.timed_by)
        return entry.uncertainty + max(clocks, default=0)

    def _dead_heat(self, one: Entry, other: Entry) -> int:
        """One call may be timed as early as the other is late."""
        return DEAD_HEAT + self._uncertainty(one) + self._uncertainty(other)

    def _outrun(self, entry: Entry, other: Entry) -> bool:
        """Calls held to the same moment are ordered by onset."""
        behind = entry.onset - other.onset
        return _held_together(entry, other) and behind > self._dead_heat(entry, other)


def _held_together(one: Entry, other: Entry) -> bool:
    return one.held and other.held and one.counts == other.counts


def _margin(winner: Entry, second: Entry) -> int:
    if _held_together(winner, second):
        return second.onset - winner.onset
    return second.counts - winner.counts
