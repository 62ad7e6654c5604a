"""One round cut out of a game's events, as it should have gone."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

from voice_oink.game.events import (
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
    Unclaimed,
    Verdict,
    Won,
)
from voice_oink.game.rules import Penalty
from voice_oink.game.scoreboard import names
from voice_oink.game.standing import Standing

_TIMES = ("at", "onset", "decided")

E = TypeVar("E", bound=Event)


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
        winners = tuple(name for name, score in scores.items() if score == max(scores.values()))
        return start, [_earlier(e, shift) for e in [*events, Over(scores, winners, stopped)]]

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
    groups: list[list[Event | None]] = []
    rulings: list[tuple[list[Event | None], int]] = []
    taken = True
    for event in events:
        if isinstance(event, Reveal) and taken:
            groups.append([])
            taken = False
        if not groups:
            continue
        group = groups[-1]
        if isinstance(event, Corrected) and rulings:
            if _amend(rulings, event) is not group:
                group.append(event)
        elif isinstance(event, Verdict):
            rulings.append((group, len(group)))
            group.append(event)
            taken = taken or isinstance(event, Won | Tie)
        elif isinstance(event, Reveal | Closed | Press | Paused | Resumed | Over):
            group.append(event)
    starts = [group[0].at for group in groups if isinstance(group[0], Reveal)]
    return [
        Round(tuple(filter(None, group)), ends, any(isinstance(e, Verdict | None) for e in group))
        for group, ends in zip(groups, [*starts[1:], None], strict=False)
    ]


def _amend(
    rulings: list[tuple[list[Event | None], int]], correction: Corrected
) -> list[Event | None]:
    """Change the verdict that the scoreboard changed, and return the round that it is in."""
    stacks = [n for n, (group, at) in enumerate(rulings) if not isinstance(group[at], Mistake)]
    group, index = rulings.pop(stacks[-1] if correction.to and stacks else -1)
    verdict, group[index] = group[index], None
    if correction.to and isinstance(verdict, Won | Tie | Unclaimed):
        cards = correction.cards
        group[index] = Won(correction.to, verdict.call, verdict.onset, verdict.decided, cards)
        rulings.append((group, index))
    return group


def _as_corrected(start: Standing, correction: Corrected) -> Standing:
    """Take in a correction of an earlier round's verdict, which came only during this one."""
    seats = dict(start.seats)
    whose = [name for name in correction.players if name in seats]
    if correction.verdict == "mistake":
        for name in whose:
            score, mistakes = seats[name].score + correction.cards, max(0, seats[name].mistakes - 1)
            seats[name] = replace(seats[name], score=score, mistakes=mistakes, sits_out=0)
        return replace(start, seats=seats)
    each = correction.cards // max(1, len(whose))
    for name in whose:
        seats[name] = replace(seats[name], score=seats[name].score - each)
    stack = start.stack + each * len(whose)
    if correction.to:
        winner = seats[correction.to]
        seats[correction.to] = replace(winner, score=winner.score + correction.cards)
        stack -= correction.cards
    return replace(start, seats=seats, stack=stack)


def _earlier(event: E, seconds: float) -> E:
    times = ((f.name, getattr(event, f.name)) for f in fields(event) if f.name in _TIMES)
    moved: dict[str, Any] = {n: max(0.0, round(t - seconds, 3)) for n, t in times if t is not None}
    return replace(event, **moved)
