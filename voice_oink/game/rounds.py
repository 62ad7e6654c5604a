"""One round cut out of a game's events, as it should have gone."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields, replace
from itertools import pairwise
from typing import Any, TypeGuard

from voice_oink.game.events import (
    NAMES,
    Closed,
    Corrected,
    Event,
    Mistake,
    Over,
    Paused,
    Press,
    Resumed,
    Reveal,
    Tie,
    Uncertain,
    Unheard,
    Verdict,
    Won,
)
from voice_oink.game.ledger import Ledger
from voice_oink.game.rules import Penalty
from voice_oink.game.scoreboard import names, winners
from voice_oink.game.standing import Standing

_TIMES = ("at", "onset", "decided")
_Kept = (
    Reveal | Closed | Press | Uncertain | Unheard | Paused | Resumed | Corrected | Verdict | Over
)


@dataclass(frozen=True)
class Round:
    """From the first card of a stack until the first card of the next."""

    events: tuple[Event, ...]
    """Its cues and verdicts. A verdict that a person corrected is given as they would have it."""
    ends: float | None
    """None when it runs to the end of the audio."""
    judged: bool
    """Whether it had a verdict, be it one that was taken back."""

    @property
    def reveals(self) -> list[Reveal]:
        return [event for event in self.events if isinstance(event, Reveal)]

    @property
    def verdicts(self) -> list[Verdict]:
        return [event for event in self.events if isinstance(event, Verdict)]

    def since(self, reveal: Reveal) -> "Round":
        """The part from one of its cards on."""
        return replace(self, events=self.events[self.events.index(reveal) :])

    def alone(self, start: Standing, shift: float) -> tuple[Standing, list[Event]]:
        """The start and the events of a game that is only this round, `shift` seconds earlier."""
        events: list[Event] = []
        for event in self.events:
            if isinstance(event, Corrected):
                start = _as_corrected(start, event)
            elif not isinstance(event, Over):
                events.append(event)
        if self.ends is not None:
            events.append(Closed(self.ends))
        stopped = next((event.at for event in self.events if isinstance(event, Over)), None)
        scores = self._scores(start)
        events.append(Over(scores, winners(scores), stopped))
        return start, [_earlier(event, shift) for event in events]

    def _scores(self, start: Standing) -> dict[str, int]:
        scores = {name: seat.score for name, seat in start.seats.items()}
        for verdict in self.verdicts:
            for name in set(names(verdict)) & set(scores):
                if isinstance(verdict, Won | Tie):
                    scores[name] += verdict.cards
                elif isinstance(verdict, Mistake) and verdict.penalty is Penalty.DISCARD:
                    scores[name] -= 1
        return scores


def rounds(events: Sequence[Event]) -> list[Round]:
    """Split a game's events, which are in the order in which it printed them."""
    starts = _starts(events)
    amended = _amended(events, starts)
    return [
        Round(
            events=tuple(event for event in amended[first:end] if isinstance(event, _Kept)),
            ends=starts.get(end),
            judged=any(isinstance(event, Verdict) for event in events[first:end]),
        )
        for first, end in pairwise([*starts, len(events)])
    ]


def _starts(events: Sequence[Event]) -> dict[int, float]:
    """The index and time of each round's first card."""
    starts, taken, card = {}, True, 0.0
    for index, event in enumerate(events):
        if isinstance(event, Reveal) and taken:
            starts[index], taken = event.at, False
        card = event.at if isinstance(event, Reveal) else card
        taken = taken or isinstance(event, Won | Tie) or (_ends_round(event) and event.of == card)
    return starts


def _ends_round(event: Event) -> TypeGuard[Corrected]:
    """Whether it gives a stack that nobody had."""
    return isinstance(event, Corrected) and bool(event.to) and not event.players


def _amended(events: Sequence[Event], starts: Collection[int]) -> list[Event | None]:
    """Apply each correction to its verdict. It stays too if that was in an earlier round."""
    amended: list[Event | None] = list(events)
    ledger, places = Ledger(), list[int]()
    for index, event in enumerate(events):
        before, ledger = ledger, ledger.after(event)
        if len(ledger.cases) > len(places):
            places.append(index)
        elif isinstance(event, Corrected):
            number = before.target(event)
            if number is None or not any(places[number] < start < index for start in starts):
                amended[index] = None
    for number, index in enumerate(places):
        amended[index] = ledger.upheld.get(number)
    return amended


def _as_corrected(start: Standing, correction: Corrected) -> Standing:
    """Take in a correction of an earlier round's verdict, which came only during this one."""
    seats = dict(start.seats)
    whose = [name for name in correction.players if name in seats]
    if correction.pardon:
        for name in whose:
            score, mistakes = seats[name].score + correction.cards, max(0, seats[name].mistakes - 1)
            seats[name] = replace(seats[name], score=score, mistakes=mistakes, sits_out=0)
        return replace(start, seats=seats)
    if correction.verdict == NAMES[Mistake]:
        for name in whose:
            seats[name] = replace(seats[name], score=max(0, seats[name].score - correction.cards))
        return replace(start, seats=seats)
    takers = [correction.to] if correction.to else [n for n in correction.back_to if n in seats]
    stack = start.stack
    for sign, sharers in ((-1, whose), (1, takers)):
        for name in sharers:
            moved = sign * (correction.cards // len(sharers))
            seats[name] = replace(seats[name], score=max(0, seats[name].score + moved))
            stack -= moved
    return replace(start, seats=seats, stack=max(0, stack))


def _earlier(event: Event, seconds: float) -> Event:
    times = ((f.name, getattr(event, f.name)) for f in fields(event) if f.name in _TIMES)
    moved: dict[str, Any] = {n: max(0.0, round(t - seconds, 3)) for n, t in times if t is not None}
    return replace(event, **moved)
