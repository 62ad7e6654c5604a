"""How each player has played, by the verdicts that stand. A correction changes all of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import mean

from voice_oink.game.events import Event, Mistake, Over, Paused, PhotoFinish, Reveal, Tie, Won
from voice_oink.game.ledger import Ledger
from voice_oink.game.scoreboard import names

_A_BREAK = 15.0  # Seconds from one card to the next, which no pace and verdict come to.


@dataclass(frozen=True)
class Form:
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

    def __add__(self, other: "Form") -> "Form":
        return Form(
            self.wins + other.wins,
            self.cards + other.cards,
            self.stacks + other.stacks,
            self.mistakes + other.mistakes,
            max(self.streak, other.streak),
            max(self.comeback, other.comeback),
            max(self.haul, other.haul),
            self.times + other.times,
        )


class Chronicle:
    """One game's events, kept so that its story can be told afresh after each correction."""

    def __init__(self, before: Mapping[str, Form]) -> None:
        """`before` has every player, with how they had played if this game was left halfway."""
        self.players = tuple(before)
        self._before = before
        self.result: Over | None = None
        self._cards: list[float] = []
        self._ledger = Ledger()
        self._finishes: dict[float, PhotoFinish] = {}
        self._first_given: dict[float, tuple[str, ...]] = {}
        self._paused: set[float] = set()

    def note(self, event: Event) -> None:
        self._ledger = self._ledger.after(event)
        card = self._ledger.card
        match event:
            case Reveal():
                self._cards.append(card)
            case Won() | Tie():
                self._first_given[card] = names(event)
            case PhotoFinish():
                self._finishes[card] = event
            case Paused() if card not in self._finishes:
                self._paused.add(card)
            case Over() if not event.unfinished:
                self.result = event

    @property
    def seconds_a_card(self) -> float | None:
        """With its share of the verdicts, and without the pauses."""
        taken = [b - a for a, b in pairwise(self._cards) if b - a < _A_BREAK]
        return mean(taken) if taken else None

    @property
    def is_taken(self) -> bool:
        """Whether somebody has won the card that is up."""
        return self._ledger.card in self.stacks()

    def stacks(self) -> dict[float, Won | Tie]:
        """Those that stand, by their card and in its order."""
        ledger = self._ledger
        taken = {
            ledger.cases[n].of: v for n, v in ledger.upheld.items() if isinstance(v, Won | Tie)
        }
        return dict(sorted(taken.items(), key=lambda item: item[0]))

    def stands(self, card: float) -> bool:
        """Whether this card's stack is with whoever the referee gave it to."""
        stack = self.stacks().get(card)
        return stack is not None and names(stack) == self._first_given.get(card)

    def run(self, name: str) -> int:
        """The stacks that a player has now taken in a row."""
        return _runs(name, list(self.stacks().values()))[-1]

    def gaps(self, name: str) -> list[int]:
        """How far a player led, or trailed, at the start and after each stack."""
        scores, gaps = {who: form.cards for who, form in self._before.items()}, []
        for stack in (None, *self.stacks().values()):
            if stack:
                scores |= {taker: scores[taker] + stack.cards for taker in names(stack)}
            gaps.append(
                scores[name] - max((n for who, n in scores.items() if who != name), default=0)
            )
        return gaps

    def form(self, name: str) -> Form:
        stacks, gaps = list(self.stacks().values()), self.gaps(name)
        hauls = [stack.cards for stack in stacks if name in names(stack)]
        cards = self.result.scores[name] if self.result else self._before[name].cards + sum(hauls)
        mistakes = (one for one in self._ledger.upheld.values() if isinstance(one, Mistake))
        since = Form(
            wins=int(bool(cards and self.result and name in self.result.winners)),
            stacks=len(hauls),
            mistakes=sum(mistake.player == name for mistake in mistakes),
            streak=max(_runs(name, stacks)),
            comeback=max(
                (-min(gaps[: at + 1]) for at, gap in enumerate(gaps) if gap >= 0), default=0
            ),
            haul=max(hauls, default=0),
            times=tuple(self._times(name)),
        )
        return replace(self._before[name] + since, cards=cards)

    def forms(self) -> dict[str, Form]:
        return {name: self.form(name) for name in self.players}

    def _times(self, name: str) -> Iterable[float]:
        """Not of a card that was paused, nor of a call whose stack was taken away again."""
        stacks = self.stacks()
        for card, finish in self._finishes.items():
            kept = card in stacks and name in names(stacks[card])
            if card not in self._paused and (kept or name not in self._first_given.get(card, ())):
                yield from (p.time for p in finish.places if p.right and p.player == name)


def _runs(name: str, stacks: Sequence[Won | Tie]) -> list[int]:
    runs = [0]
    for stack in stacks:
        runs.append(runs[-1] + 1 if name in names(stack) else 0)
    return runs
