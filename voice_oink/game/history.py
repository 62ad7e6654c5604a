"""What is kept of a game, and how each player's figures are folded from it.

The history holds no totals: only how each game was set up, and its events. A `Chronicle` reads
those events, one by one as they happen or all at once from the store, and so a game that is taken
up again has the figures of an unbroken one.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import pairwise
from math import inf
from statistics import mean, median
from typing import NewType

from voice_oink.game import events
from voice_oink.game.cards import Card, Due
from voice_oink.game.dealer import Piles, deal
from voice_oink.game.events import Event, Taken, ms
from voice_oink.game.farm import Harvest
from voice_oink.game.ledger import Ledger
from voice_oink.game.rules import Player, Rules
from voice_oink.game.scoreboard import names
from voice_oink.game.standing import Standing

Seed = NewType("Seed", int)
"""A whole number of any size."""

_A_BREAK = 15.0  # Seconds from one card to the next. No pace and verdict come to so much.


@dataclass(frozen=True)
class Stats:
    """One player's game, or several added up."""

    wins: int = 0
    cards: int = 0
    stacks: int = 0
    mistakes: int = 0
    streak: int = 0
    """The most stacks in a row."""
    comeback: int = 0
    """The most cards by which they trailed, and then drew level or led."""
    haul: int = 0
    """Their biggest stack."""
    times: tuple[float, ...] = ()
    """Seconds to each of their right calls."""

    def __add__(self, other: "Stats") -> "Stats":
        return Stats(
            self.wins + other.wins,
            self.cards + other.cards,
            self.stacks + other.stacks,
            self.mistakes + other.mistakes,
            max(self.streak, other.streak),
            max(self.comeback, other.comeback),
            max(self.haul, other.haul),
            self.times + other.times,
        )

    @property
    def record(self) -> "Record":
        return Record(min(self.times, default=None), self.wins, self.streak)


@dataclass(frozen=True)
class Record:
    """A player's best, of one game or of all."""

    best_time: float | None = None
    wins: int = 0
    streak: int = 0

    def __add__(self, other: "Record") -> "Record":
        best = min(filter(None, (self.best_time, other.best_time)), default=None)
        return Record(best, self.wins + other.wins, max(self.streak, other.streak))


@dataclass(frozen=True)
class Outcome:
    """What later games take from a finished one."""

    harvest: Harvest
    adapted: Mapping[str, tuple[str, float]]
    """By player, what has adapted, such as their level's moment, and its seconds from now on."""


@dataclass(frozen=True)
class Opening:
    """How a game begins."""

    seed: Seed
    piles: Piles
    least_pace: float = 0.0
    """What "go slower" has asked of a pace that follows the table, in the game before."""
    standing: Standing = field(default_factory=Standing)
    unplayed: tuple[Card, ...] = ()
    stats: Mapping[str, Stats] = field(default_factory=dict)
    """These three are for a game whose first part an earlier release played, and kept no events."""
    lessons: tuple[str, ...] = ()
    """Those of the deck's that are still to be taught, each when it first comes up."""

    @staticmethod
    def dealt(players: Sequence[Player], deck: Sequence[Card], seed: int) -> "Opening":
        return Opening(Seed(seed), deal([player.name for player in players], deck))


@dataclass(frozen=True)
class Part:
    """A game, or as much of one as was played without leaving the table. Its clock starts at 0."""

    players: tuple[Player, ...]
    rules: Rules
    opening: Opening | None = None
    """None when it goes on with the game of the part before it."""
    in_match: bool = False
    played: tuple[Event, ...] = ()
    key: str = ""
    """What the history files it under."""
    follows: tuple[str, int] | None = None
    """The part before it in its game or match, and how many of that part's events it follows.

    Two tables may both go on with one part, and each then has a history of its own.
    """


@dataclass
class Turn:
    """One card, and what came of it."""

    reveal: events.Reveal
    finish: events.PhotoFinish | None = None
    paused_at: float = inf
    taken: Taken | None = None
    """As it stands."""
    first_takers: tuple[str, ...] = ()
    """Whom the referee gave it to, before any correction."""
    mistakes: set[str] = field(default_factory=set)
    """Whose stand."""
    pardoned: set[str] = field(default_factory=set)
    """Whose were taken back."""
    due: Due | None = None
    lesson: str | None = None
    excused: bool = False
    """It is a lesson, or comes before a new family's first. The game fills in these three."""

    @property
    def seen(self) -> float:
        return self.reveal.at + (self.reveal.lag or 0)

    @property
    def takers(self) -> tuple[str, ...]:
        return names(self.taken)

    def lost_by(self, name: str) -> bool:
        """Whether they won it, and a correction took it away again."""
        return name in self.first_takers and name not in self.takers

    @property
    def first_time(self) -> float | None:
        places = self.finish.places if self.finish else ()
        return min((time for p in places for time in self.times(p.player or "")), default=None)

    def times(self, name: str) -> list[float]:
        """Of a player's right call, unless a pause came before it."""
        places = self.finish.places if self.finish else ()
        own = (place.time for place in places if place.right and place.player == name)
        return [time for time in own if self.seen + time < self.paused_at]


class Chronicle:
    """One game's figures, by the verdicts that stand. A correction changes all of them."""

    def __init__(self, opening: Opening) -> None:
        self.players = tuple(opening.piles)
        self.result: events.Over | None = None
        self._opening = opening
        self.turns: list[Turn] = []
        self._mistakes = Counter[str]()
        self._ledger = Ledger()
        self._this_part: dict[int, int] = {}
        """The number of each of this part's cards, by the millisecond at which it came up."""

    def next_part(self) -> None:
        """The clock starts again, and the verdicts so far can no longer be corrected."""
        self._mistakes += self._open_mistakes()
        self._ledger, self._this_part = Ledger(), {}

    def note(self, event: Event) -> None:
        before, self._ledger = self._ledger, self._ledger.after(event)
        match event:
            case events.Reveal():
                self._this_part[ms(event.at)] = len(self.turns)
                self.turns.append(Turn(event))
            case events.PhotoFinish():
                self.turns[-1].finish = event
            case events.Paused() if self._this_part:
                self.turns[-1].paused_at = min(self.turns[-1].paused_at, event.at)
            case events.Over() if not event.unfinished:
                self.result = event
            case _ if self._ledger is not before:
                number = self._ledger.touched[-1]
                case, now = self._ledger.cases[number], self._ledger.upheld.get(number)
                turn = self.turn_at(case.of)
                if case.mistake:
                    (turn.mistakes.add if now else turn.mistakes.discard)(case.mistake)
                    (turn.pardoned.discard if now else turn.pardoned.add)(case.mistake)
                else:
                    turn.taken = now if isinstance(now, Taken) else None
                    if isinstance(event, Taken):
                        turn.first_takers = names(event)

    @property
    def seconds_a_card(self) -> float | None:
        """With its share of the verdicts, and without the pauses."""
        gaps = (b.reveal.at - a.reveal.at for a, b in pairwise(self.turns))
        return mean(played) if (played := [gap for gap in gaps if 0 < gap < _A_BREAK]) else None

    def turn_at(self, at: float) -> Turn:
        """The card of this part that came up then."""
        return self.turns[self._this_part[ms(at)]]

    def stands(self, at: float) -> bool:
        """Whether the stack of the card with this `at` is with whoever the referee gave it to."""
        turn = self.turn_at(at)
        return turn.taken is not None and turn.takers == turn.first_takers

    def runs(self, name: str) -> list[int]:
        """The stacks that a player had taken in a row, at the start and after each stack."""
        runs = [0]
        for stack in self._stacks():
            runs.append(runs[-1] + 1 if name in names(stack) else 0)
        return runs

    def leads(self, name: str) -> list[int]:
        """How far a player led, or trailed, at the start and after each stack."""
        scores = Counter({who: seat.score for who, seat in self._opening.standing.seats.items()})
        leads = []
        for stack in (events.Won("", ""), *self._stacks()):
            scores.update(dict.fromkeys(names(stack), stack.cards))
            others = (scores[who] for who in self.players if who != name)
            leads.append(scores[name] - max(others, default=0))
        return leads

    def stats(self, name: str) -> Stats:
        hauls = [stack.cards for stack in self._stacks() if name in names(stack)]
        leads, cards = self.leads(name), self.result.scores[name] if self.result else 0
        since = Stats(
            wins=int(bool(cards and self.result and name in self.result.winners)),
            stacks=len(hauls),
            mistakes=self._mistakes[name] + self._open_mistakes()[name],
            streak=max(self.runs(name)),
            comeback=max(-min(leads[: at + 1]) * (lead >= 0) for at, lead in enumerate(leads)),
            haul=max(hauls, default=0),
            times=tuple(t for one in self.turns if not one.lost_by(name) for t in one.times(name)),
        )
        total = self._opening.stats.get(name, Stats()) + since
        return replace(total, cards=cards) if self.result else total

    def times(self) -> dict[str, events.Times]:
        """As the referee reports them for a game in one part."""
        found = {n: [time for card in self.turns for time in card.times(n)] for n in self.players}
        return {
            n: events.Times(min(some), round(median(some), 3)) for n, some in found.items() if some
        }

    def _stacks(self) -> Sequence[Taken]:
        return [card.taken for card in self.turns if card.taken]

    def _open_mistakes(self) -> Counter[str]:
        return Counter(filter(None, (self._ledger.cases[n].mistake for n in self._ledger.upheld)))


def split_at_open_card(played: Sequence[Event]) -> tuple[Sequence[Event], Sequence[Event]]:
    """The events before the card that is still open, if one is, and those from there on."""
    reveals = [at for at, event in enumerate(played) if isinstance(event, events.Reveal)]
    at = reveals[-1] if reveals else len(played)
    ledger = reduce(Ledger.after, played[at:], Ledger())
    finished = any(isinstance(event, events.Over) and not event.unfinished for event in played)
    settled = finished or ledger.find(ledger.card) is not None
    return (played, ()) if settled else (played[:at], played[at:])
