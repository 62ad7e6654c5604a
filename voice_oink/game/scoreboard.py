"""What verdicts do to the standing: stacks, penalties, sit-outs, and taking them back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from voice_oink.game import callers, handicap
from voice_oink.game.cards import Card, Due
from voice_oink.game.events import (
    NAMES,
    NO_VERDICT,
    Corrected,
    Mistake,
    Reveal,
    Tie,
    Unclaimed,
    Verdict,
    Won,
    ms,
)
from voice_oink.game.ledger import Ledger
from voice_oink.game.rules import Deal, Penalty, Player, Rules
from voice_oink.game.standing import Seat, Standing

CLEAN_CARDS = 3
"""Cards played without a mistake that clear a player's count. A guess, with which shouting "oink"
at every card loses (docs/rules.md)."""

GUESS, GUESS_SITS_OUT = 550, 10
"""In the lively deal a guess is right more often, so it must cost more: a mistake made within so
many milliseconds, before most adults could read the card, sits out so many cards at least."""


@dataclass(frozen=True)
class Ruling:
    """What is needed to take a verdict back."""

    before: Standing
    card: int
    """Counted from 1."""
    left: int = 0
    """The cards of its stack that stayed on the table."""


def names(verdict: Verdict) -> tuple[str, ...]:
    """Whose verdict it is."""
    if isinstance(verdict, Unclaimed):
        return ()
    return verdict.players if isinstance(verdict, Tie) else (verdict.player,)


def winners(scores: Mapping[str, int]) -> tuple[str, ...]:
    return tuple(name for name, score in scores.items() if score == max(scores.values()))


class Scoreboard:
    """Keeps the standing. It knows nothing of time, or of who called first."""

    def __init__(self, players: Sequence[Player], rules: Rules, start: Standing) -> None:
        self.standing = replace(
            start, seats={p.name: start.seats.get(p.name, Seat()) for p in players}
        )
        self.pace = rules.pace
        self.cards = 0
        self._players = {player.name: player for player in players}
        self._rules = rules
        self.ledger = Ledger()
        self._rulings: dict[int, Ruling] = {}
        """By the ledger's numbers."""
        self._stakes: dict[int, tuple[int, Standing]] = {}
        """By the millisecond at which it came up, each card's number and the standing with it."""

    @property
    def fresh(self) -> Verdict | None:
        """The last verdict that stands, if it fell on the card that is up."""
        number = self.ledger.latest()
        if number is None or self._rulings[number].card != self.cards:
            return None
        return self.ledger.upheld[number]

    @property
    def scores(self) -> dict[str, int]:
        return {name: seat.score for name, seat in self.standing.seats.items()}

    @property
    def handicaps(self) -> dict[str, float]:
        """A player's own handicap is the least that the automatic one gives them."""
        seats = self.standing.seats
        return {
            name: max(p.handicap, seats[name].auto_handicap) for name, p in self._players.items()
        }

    @property
    def waiting(self) -> tuple[str, ...]:
        return callers.waiting(list(self._players.values()), self._rules, self.standing.rounds)

    def turn_up(self, reveal: Reveal) -> tuple[Reveal, Due | None]:
        """Put a card on the stack, and count it against each player's mistakes."""
        before = self.standing
        self._clear_if_all_out()
        playing = self._playing()
        out = tuple(name for name in playing if self.standing.seats[name].sits_out)
        seats = {n: _next_card(s) if n in playing else s for n, s in self.standing.seats.items()}
        call = self._rules.due(reveal.card, before.top)
        self.cards += 1
        self.standing = Standing(
            seats, before.stack + 1, reveal.card, call.call if call else None, before.rounds
        )
        self._stakes[ms(reveal.at)] = self.cards, self.standing
        self.ledger = self.ledger.after(reveal)
        reveal = replace(reveal, under=before.top, stack=self.standing.stack, before=before)
        return replace(reveal, sitting_out=out, waiting=self.waiting), call

    def punish(self, name: str, call: str, onset: float) -> Mistake:
        before, player = self.standing, self._players[name]
        seat = before.seats[name]
        setting = player.penalty or self._rules.penalty
        cost = Penalty.NONE if setting is Penalty.NONE else Penalty.MONKEY
        if setting is Penalty.DISCARD and seat.score:
            cost = Penalty.DISCARD
            self._change(name, score=seat.score - 1)
        elif setting is Penalty.MONKEY and not player.team:
            guessed = self._rules.deal is Deal.LIVELY and ms(onset - self.ledger.card) < GUESS
            sits_out = max(seat.mistakes, GUESS_SITS_OUT if guessed else 0)
            self._change(name, mistakes=seat.mistakes + 1, clean=0, sits_out=sits_out)
            self._clear_if_all_out()
        mistake = Mistake(name, call, onset, cost, self.standing.seats[name].sits_out)
        self.ledger = self.ledger.after(mistake)
        self._rulings[len(self._rulings)] = Ruling(before, self.cards)
        return mistake

    def share(self, between: int) -> int:
        """What each of this many winners would take. Odd cards stay for the next stack."""
        return self.standing.stack // between

    def award(self, verdict: Won | Tie | Unclaimed) -> None:
        """Hand over the stack of the card that is up."""
        each = 0 if isinstance(verdict, Unclaimed) else verdict.cards
        left = self.standing.stack - each * len(names(verdict))
        self.ledger = self.ledger.after(verdict)
        self._rulings[len(self._rulings)] = Ruling(self.standing, self.cards, left)
        if takers := names(verdict):
            self._hand_over(takers, each, self.cards)

    def correct(self, cue: Corrected) -> Corrected | None:
        """Take back a verdict or penalty, or give a stack to another player."""
        number = self.ledger.target(cue)
        done = self._give_unwon(cue) if number is None else self._overturn(cue, number)
        if done:
            done = replace(done, scores=self.scores)
            self.ledger = self.ledger.after(done)
        return done

    def on_the_table(self, card: float) -> bool:
        """Whether the stack of the card with this `at` has gone with no later one."""
        upheld = self.ledger.upheld.items()
        return not any(isinstance(v, Won | Tie) and self.ledger.cards[n] > card for n, v in upheld)

    def _overturn(self, cue: Corrected, number: int) -> Corrected:
        ruling, verdict = self._rulings[number], self.ledger.upheld[number]
        if isinstance(verdict, Mistake):
            cards = self._pardon(verdict, ruling.before)
        else:
            cards = 0 if isinstance(verdict, Unclaimed) else self._return_stack(verdict, ruling)
        if cue.to:
            if cue.of is None or self.on_the_table(self.ledger.cards[number]):
                cards = min(cards + ruling.left, self.standing.stack)
            self._give(number, cue.to, cards, ruling.card)
        kind, call = NAMES[type(verdict)], verdict.call if cue.to else None
        return replace(cue, verdict=kind, players=names(verdict), cards=cards, call=call)

    def _give_unwon(self, cue: Corrected) -> Corrected | None:
        """The cards that were at stake then. Those turned up since stay on the table."""
        if not cue.to or cue.of is None or ms(cue.of) not in self._stakes:
            return None
        card, then = self._stakes[ms(cue.of)]
        if not self.on_the_table(cue.of):
            return None
        cards = min(then.stack, self.standing.stack)
        self._give(len(self.ledger.cards), cue.to, cards, card)
        return replace(cue, verdict=NO_VERDICT, players=(), cards=cards, call=then.was_due)

    def _give(self, number: int, to: str, cards: int, card: int) -> None:
        self._rulings[number] = Ruling(self.standing, card)
        self._hand_over([to], cards, card)

    def _hand_over(self, takers: Sequence[str], each: int, card: int) -> None:
        for name in takers:
            self._move(name, each, 1)
        if card == self.cards:
            self._end_round(None, self.standing.rounds + 1)
        if self._rules.auto_handicap:
            seats = handicap.follow(self.standing.seats, takers, self.pace)
            self.standing = replace(self.standing, seats=seats)

    def _pardon(self, mistake: Mistake, before: Standing) -> int:
        seat, was = self.standing.seats[mistake.player], before.seats[mistake.player]
        cards = int(mistake.penalty is Penalty.DISCARD)
        self._change(
            mistake.player,
            score=seat.score + cards,
            mistakes=min(seat.mistakes, was.mistakes),
            clean=min(CLEAN_CARDS, seat.clean + was.clean),
            sits_out=0,
        )
        return cards

    def _return_stack(self, verdict: Won | Tie, ruling: Ruling) -> int:
        """Once another card is up, the returned ones go with the next stack won."""
        stack = self.standing.stack
        for name in names(verdict):  # What they have since discarded is gone.
            self._move(name, -min(verdict.cards, self.standing.seats[name].score), -1)
        for name, seat in ruling.before.seats.items():
            self._change(name, auto_handicap=seat.auto_handicap)
        if ruling.card == self.cards:
            self._end_round(ruling.before.top, ruling.before.rounds)
        return self.standing.stack - stack

    def _end_round(self, top: Card | None, rounds: int) -> None:
        self.standing = replace(self.standing, top=top, rounds=rounds)

    def _move(self, name: str, cards: int, stacks: int) -> None:
        seat = self.standing.seats[name]
        self._change(name, score=seat.score + cards, stacks=seat.stacks + stacks)
        self.standing = replace(self.standing, stack=self.standing.stack - cards)

    def _playing(self) -> list[str]:
        waiting = self.waiting
        return [name for name in self._players if name not in waiting]

    def _clear_if_all_out(self) -> None:
        if all(self.standing.seats[name].sits_out for name in self._playing()):
            for name in self._players:
                self._change(name, mistakes=0, sits_out=0)

    def _change(self, name: str, **changes: Any) -> None:
        seats = {**self.standing.seats, name: replace(self.standing.seats[name], **changes)}
        self.standing = replace(self.standing, seats=seats)


def _next_card(seat: Seat) -> Seat:
    """A card that is sat out isn't played, so it does nothing to clear the count."""
    if seat.sits_out:
        return replace(seat, sits_out=seat.sits_out - 1)
    if seat.clean >= CLEAN_CARDS:
        return replace(seat, mistakes=0)
    return replace(seat, clean=seat.clean + 1)
