"""What verdicts do to the standing: stacks, penalties, sit-outs, and taking them back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from voice_oink.game import callers, events, levels
from voice_oink.game.cards import Card, Due
from voice_oink.game.events import Corrected, Event, Mistake, Reveal, Taken, Unclaimed, Verdict, ms
from voice_oink.game.ledger import Ledger
from voice_oink.game.rules import Deal, Level, Penalty, Player, Rules, due_by
from voice_oink.game.standing import Seat, Stacks, Standing

CLEAN_CARDS = 3
"""Cards played without a mistake that clear a player's count. A guess, with which shouting "oink"
at every card loses (docs/rules.md)."""

GUESS, GUESS_SITS_OUT = 650, 40
"""In the lively deal a guess is right more often than not, so it must cost much: a mistake made
within so many milliseconds, before most adults could read the card, sits out so many cards for each
guess before it. While a guess stands, no call of that player's counts sooner. A stack that is won
by a later call clears one, so honest slips hardly ever add up. Chosen with `bench.fairness`."""

FIRST_HANDICAP, HANDICAP_STEP, LEFT_OF_PACE = 1.0, 0.3, 0.2
"""Seconds. An adult's spoken reaction takes about 0.7, so a shorter first handicap would hold
nobody back. The step is small enough to settle between two players' times. The handicap stops
short of the pace, so that its player can still win.
"""


@dataclass(frozen=True)
class Ruling:
    """What is needed to take a verdict back."""

    before: Standing
    card: int
    """Counted from 1."""


def names(verdict: Verdict | None) -> tuple[str, ...]:
    """Whose verdict it is."""
    if verdict is None or isinstance(verdict, Unclaimed):
        return ()
    return verdict.players if isinstance(verdict, events.Tie) else (verdict.player,)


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
        self.rules = rules
        self._waits = dict.fromkeys(self._players, 0.0)
        """What a level or a guess makes each player wait on the card that is up."""
        self.ledger = Ledger()
        self._rulings: dict[int, Ruling] = {}
        """By the ledger's numbers."""
        self._turned_up: dict[int, tuple[int, str | None]] = {}
        """By the millisecond at which it came up, each card's number and the call that was due."""
        self._stacks = Stacks(start.stack)
        self._returned: dict[tuple[int, Verdict], dict[str, int]] = {}
        """What each winner gave back when a verdict was overturned, to have it again."""
        self._discarded: set[int] = set()
        """The mistakes that have cost a card."""

    @property
    def takers(self) -> tuple[str, ...]:
        """Who has taken the card that is up."""
        number = self.ledger.latest(stack=True, of=self.ledger.card)
        return () if number is None else names(self.ledger.upheld[number])

    @property
    def scores(self) -> dict[str, int]:
        return {name: seat.score for name, seat in self.standing.seats.items()}

    @property
    def handicaps(self) -> dict[str, float]:
        """On the card that is up. They tell whether it is a sum, so they are never shown."""
        return {name: max(own, self._waits[name]) for name, own in self.shown_handicaps.items()}

    @property
    def shown_handicaps(self) -> dict[str, float]:
        """A player's own handicap is the least that the automatic one gives them."""
        seats = self.standing.seats
        return {
            name: max(p.handicap, seats[name].auto_handicap) for name, p in self._players.items()
        }

    @property
    def waiting(self) -> tuple[str, ...]:
        return callers.waiting(list(self._players.values()), self.rules, self.standing.rounds)

    def apply(self, event: Event) -> None:
        """Do what the referee did when it gave this event."""
        match event:
            case Reveal():
                self.turn_up(event)
            case Mistake():
                self.punish(event.player, event.call, event.onset)
            case events.Won() | events.Tie() | Unclaimed():
                self.award(event)
            case Corrected():
                self.correct(event)
            case events.Paced():
                self.pace = event.pace

    def apply_late(self, corrections: Iterable[Corrected]) -> None:
        """Corrections that came only once the next card was up, and so left the top card alone."""
        top, rounds = self.standing.top, self.standing.rounds
        for correction in corrections:
            self.correct(correction)
        self._end_round(top, rounds)

    def turn_up(self, reveal: Reveal) -> tuple[Reveal, Due | None]:
        """Put a card on the stack, and count it against each player's mistakes."""
        before = self.standing
        self._clear_if_all_out()
        playing = self._playing()
        out = tuple(name for name in playing if self.standing.seats[name].sits_out)
        seats = {n: _next_card(s) if n in playing else s for n, s in self.standing.seats.items()}
        call = due_by(self.rules, reveal.card, before.top)
        self.cards += 1
        players, on_sum = list(self._players.values()), bool(call and call.is_sum)
        self._waits = levels.waits(players, on_sum=on_sum, stack=before.rounds, pace=self.pace)
        for name in (name for name, seat in seats.items() if seat.guesses):
            self._waits[name] = max(self._waits[name], GUESS / 1000)
        self.standing = Standing(
            seats, before.stack + 1, reveal.card, call.call if call else None, before.rounds
        )
        self._turned_up[ms(reveal.at)] = self.cards, self.standing.was_due
        self._stacks.turn_up(ms(reveal.at))
        self.ledger = self.ledger.after(reveal)
        reveal = replace(reveal, under=before.top, stack=self.standing.stack, before=before)
        return replace(reveal, sitting_out=out, waiting=self.waiting), call

    def punish(self, name: str, call: str, onset: float) -> Mistake:
        cost = self._penalise(len(self.ledger.cases), name, self.cards, onset - self.ledger.card)
        mistake = Mistake(name, call, onset, cost, self.standing.seats[name].sits_out)
        self.ledger = self.ledger.after(mistake)
        return mistake

    def share(self, between: int) -> int:
        """What each of this many winners would take. Odd cards stay for the next stack."""
        return self.standing.stack // between

    def award(self, verdict: Taken | Unclaimed) -> None:
        """Hand over the stack of the card that is up."""
        self._stacks.stake_all(ms(self.ledger.card))
        self._hand_over(len(self.ledger.cases), self.ledger.card, names(verdict))
        for name in names(verdict) if ms(verdict.onset - self.ledger.card) >= GUESS else ():
            self._change(name, guesses=max(0, self.standing.seats[name].guesses - 1))
        self.ledger = self.ledger.after(verdict)

    def correct(self, cue: Corrected) -> Corrected | None:
        """Undo or redo a verdict, or give a stack to a player. None if that can't be done."""
        number = self.ledger.target(cue)
        if cue.to:
            done = self._give(cue, cue.to, number)
        elif number is None:
            return None
        elif name := self.ledger.cases[number].mistake:
            done = self._revise_mistake(cue, number, name)
        else:
            done = self._revise_stack(cue, number)
        if done:
            done = replace(done, scores=self.scores)
            self.ledger = self.ledger.after(done)
        return done

    def stack_of(self, card: float) -> int:
        """The cards that giving the stack of the card with this `at` would move."""
        held, scores = self._stacks.held(self.ledger.find(card)), self.scores
        return self._stacks.left_of(ms(card)) + sum(min(held[n], scores[n]) for n in held)

    def on_the_table(self, card: float) -> bool:
        """Whether no stack has been won since the card with this `at`."""
        upheld, cases = self.ledger.upheld.items(), self.ledger.cases
        return not any(isinstance(v, Taken) and cases[n].of > card for n, v in upheld)

    def _give(self, cue: Corrected, to: str, number: int | None) -> Corrected | None:
        """The cards that were at stake then, but for any that have gone with a later stack."""
        of = cue.of if number is None else self.ledger.cases[number].of
        was = None if number is None else self.ledger.upheld.get(number)
        if of is None or not (self.stack_of(of) or isinstance(was, Taken)):
            return None
        number = len(self.ledger.cases) if number is None else number
        self._take_back(number)
        cards = self._hand_over(number, of, [to])
        return _told(cue, was, cards, call=self._turned_up[ms(of)][1])

    def _revise_stack(self, cue: Corrected, number: int) -> Corrected | None:
        of, was = self.ledger.cases[number].of, self.ledger.upheld.get(number)
        now = self.ledger.restores(number, cue)
        if cue.redo and isinstance(now, Taken) and not self.stack_of(of):
            return None
        cards = self._take_back(number)
        if not isinstance(now, Taken):
            return _told(cue, was, cards)
        cards = self._hand_over(number, of, names(now), self._returned.get((number, now)))
        return _told(cue, was, cards, back_to=names(now))

    def _revise_mistake(self, cue: Corrected, number: int, name: str) -> Corrected:
        mistake = self.ledger.cases[number].first
        if not cue.redo:
            return _told(cue, mistake, self._pardon(number, name))
        took = mistake.onset - self.ledger.cases[number].of
        self._penalise(number, name, self._rulings[number].card, took)
        return _told(cue, mistake, int(number in self._discarded), back_to=(name,))

    def _hand_over(
        self, number: int, of: float, takers: Sequence[str], had: Mapping[str, int] | None = None
    ) -> int:
        """Equal shares, unless a dead heat's winners can have again just what they `had`."""
        if not takers:
            return 0
        there, card = self._stacks.left_of(ms(of)), self._turned_up[ms(of)][0]
        as_before = had if had and len(had) > 1 and sum(had.values()) <= there else None
        shares = as_before or dict.fromkeys(takers, there // len(takers))
        self._rulings[number] = Ruling(self.standing, card)
        self._stacks.hand_over(number, ms(of), shares)
        for name, share in shares.items():
            self._move(name, share, 1)
        if card == self.cards:
            self._end_round(None, self.standing.rounds + 1)
        levelled = any(one.level is not Level.GROWN_UP for one in self._players.values())
        if self.rules.auto_handicap and not levelled:
            self._move_handicaps(takers)
        return sum(shares.values())

    def _move_handicaps(self, takers: Sequence[str]) -> None:
        """Up for a winner who has more stacks than average, and down for a loser who has not."""
        seats, most = self.standing.seats, max(0.0, self.pace - LEFT_OF_PACE)
        mean = sum(seat.stacks for seat in seats.values()) / len(seats)
        for name, seat in seats.items():
            seconds = seat.auto_handicap
            if name in takers and seat.stacks > mean:
                seconds = min(most, max(FIRST_HANDICAP, seconds + HANDICAP_STEP))
            elif name not in takers and seat.stacks <= mean:
                seconds = max(0.0, seconds - HANDICAP_STEP)
            self._change(name, auto_handicap=round(seconds, 3))

    def _penalise(self, number: int, name: str, card: int, took: float) -> Penalty:
        self._rulings[number] = Ruling(self.standing, card)
        seat, player = self.standing.seats[name], self._players[name]
        usual = Penalty.NONE if player.level is Level.LITTLE else self.rules.penalty
        setting = player.penalty or usual
        if setting is Penalty.DISCARD and seat.score:
            self._discarded.add(number)
            self._change(name, score=seat.score - 1)
            return Penalty.DISCARD
        if setting is Penalty.MONKEY and not player.team:
            guessed = self.rules.deal is Deal.LIVELY and ms(took) < GUESS
            sits_out = max(seat.mistakes, GUESS_SITS_OUT * seat.guesses * guessed)
            sits_out //= 2 if player.level is Level.CHILD else 1
            self._change(name, guesses=seat.guesses + guessed)
            self._change(name, mistakes=seat.mistakes + 1, clean=0, sits_out=sits_out)
            self._clear_if_all_out()
        return Penalty.NONE if setting is Penalty.NONE else Penalty.MONKEY

    def _pardon(self, number: int, name: str) -> int:
        """A later mistake of theirs still counts, though for one less."""
        seat, was = self.standing.seats[name], self._rulings[number].before.seats[name]
        cards = int(number in self._discarded)
        self._discarded.discard(number)
        self._change(name, score=seat.score + cards)
        if any(n > number and self.ledger.cases[n].mistake == name for n in self.ledger.upheld):
            fewer = max(min(1, seat.mistakes), seat.mistakes - 1)
            self._change(name, mistakes=fewer, sits_out=max(0, seat.sits_out - 1))
        else:
            mistakes, clean = min(seat.mistakes, was.mistakes), seat.clean + was.clean
            self._change(name, guesses=was.guesses)
            self._change(name, mistakes=mistakes, clean=min(CLEAN_CARDS, clean), sits_out=0)
        return cards

    def _take_back(self, number: int) -> int:
        """Once another card is up, the returned ones go with the next stack won."""
        verdict = self.ledger.upheld.get(number)
        if not isinstance(verdict, Taken):
            return 0
        ruling, back = self._rulings[number], self._stacks.take_back(number, self.scores)
        self._returned[number, verdict] = back
        for name, cards in back.items():
            self._move(name, -cards, -1)
        if self.on_the_table(self.ledger.cases[number].of):
            for name, seat in ruling.before.seats.items():
                self._change(name, auto_handicap=seat.auto_handicap)
        if ruling.card == self.cards:
            self._end_round(ruling.before.top, ruling.before.rounds)
        return sum(back.values())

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


def _told(
    cue: Corrected,
    was: Verdict | None,
    cards: int,
    call: str | None = None,
    back_to: tuple[str, ...] = (),
) -> Corrected:
    kind, players = events.NAMES[type(was)] if was else events.NO_VERDICT, names(was)
    return replace(cue, verdict=kind, players=players, cards=cards, call=call, back_to=back_to)


def _next_card(seat: Seat) -> Seat:
    """A card that is sat out isn't played, so it does nothing to clear the count."""
    if seat.sits_out:
        return replace(seat, sits_out=seat.sits_out - 1)
    if seat.clean >= CLEAN_CARDS:
        return replace(seat, mistakes=0)
    return replace(seat, clean=seat.clean + 1)
