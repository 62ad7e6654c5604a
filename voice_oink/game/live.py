"""A dealt game: it turns up cards on time and plays the bots, by giving the referee cues."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from voice_oink.game import bots
from voice_oink.game.calls import NEVER
from voice_oink.game.cards import Card
from voice_oink.game.contest import Contest, Missed
from voice_oink.game.dealer import Dealer
from voice_oink.game.events import (
    Closed,
    Corrected,
    Cue,
    Event,
    Over,
    Paced,
    Paused,
    Press,
    Resumed,
    Reveal,
    Tie,
    Uncertain,
    Unclaimed,
    Unheard,
    Won,
    ms,
)
from voice_oink.game.lively import LivelyDeal
from voice_oink.game.pacing import Pacing
from voice_oink.game.referee import Referee
from voice_oink.game.review import Review, Ruled, reviews
from voice_oink.game.rules import LONGEST_PACE, Deal, Player, Rules
from voice_oink.game.scoreboard import names
from voice_oink.game.unfinished import Unfinished
from voice_oink.heard import Heard, Progress

VERDICT = 2000
"""Milliseconds that a verdict stays up. A guess: time to see who won, and why."""
AFTER_PAUSE = 1000
"""The least time between going on and the next card. A guess: time to look up again."""
LATE = 150
"""Milliseconds after which a card that reaches the players gets its time back. Sooner, which is
less than any reaction, it closes exactly on the pace and only stays in view that much longer."""
PACE_STEP = 0.5
"""Seconds that "go slower" adds. A guess: enough to be felt at once."""
FASTEST_BY_COMMAND = 1.0
"""Seconds. An adult takes about 0.7 s to speak, so "go faster" stops where a game is still one."""
BOTS_HURRY, BOTS_TIME = 10, 400
"""Without a clock, bots wait for "next" and then take what the people passed over: so many times
faster, and within so many milliseconds. A slow bot's usual 2.2 s fits, with room to spare."""
BOTS_SHARE = 0.75
"""Of a pace that follows the table, the most that a bot usually takes, as a slow one does of 3 s.
Otherwise a quick table would never hear from it."""


class Game:
    """Its only clock is the `Progress` that it hears. Each method returns what happened."""

    def __init__(
        self,
        players: Sequence[Player],
        rules: Rules,
        deck: Sequence[Card],
        seed: int,
        *,
        exact: bool = False,
        left: Unfinished | None = None,
        explains: bool = False,
        auto_pace: bool = False,
    ) -> None:
        """In an `exact` game each card closes on the pace, however late it was shown.

        A game that was `left` goes on from there, in place of the deck. One that `explains` notes
        each card with a mistake as `blundered`.
        """
        self._exact, self._explains = exact, explains
        self._referee = Referee(players, rules, left.standing if left else None)
        self.board = self._referee.board
        lively = LivelyDeal(rules, seed) if rules.deal is Deal.LIVELY else None
        self.dealer = Dealer([player.name for player in players], deck, lively)
        self.habits = {player.name: bots.HABITS[player.bot] for player in players if player.bot}
        """How each bot plays, from the next card on."""
        people = [player.name for player in players if not player.bot]
        self.pacing = Pacing(people, rules.pace) if auto_pace and rules.clock else None
        self._interrupted = False
        """Whether the open card was paused, so that its times say nothing of the players."""
        if left:
            self.dealer.go_on(left.piles, left.turn, left.unplayed)
        self.blundered: Contest | None = None
        """The last card that was settled with a mistake on it."""
        self._contests: list[Contest] = []
        self._players = tuple(players)
        self._rules = rules
        self._seed = seed
        self._started = False
        self._paused_at: int | None = None
        self._deadline = NEVER
        self._not_before = 0
        self._runs_from = 0
        """When the open card's time began to run, or to run again."""
        self._lag = 0
        """How long after that it reached the players."""
        self.trails = 0.0
        """Seconds by which the game's clock is behind the room, because it waits for phones."""
        self._links: dict[str, tuple[float, bool]] = {}
        """By player, how uncertain their clock is, and whether they are unheard."""
        self._plans: list[tuple[int, str, str]] = []
        """What the bots will call on the open card: when, who and what."""
        self._bots_from = 0
        """When their time began to run."""

    def hear(self, heard: Heard) -> list[Event]:
        if not isinstance(heard, Progress):
            return self._referee.hear(heard)
        events = self._referee.cue(self._timely(ms(heard.now))) + self._referee.hear(heard)
        return self._follow(events)

    def start(self) -> list[Event]:
        self._started = True
        return self._follow([])

    def press(self, player: str, key: str, at: float | None = None) -> list[Event]:
        """A key counts from now at the earliest: it can't reach back into what was judged."""
        return self._cue(Press(max(self._referee.now, ms(at or 0)) / 1000, player, key))

    def link(self, player: str, uncertainty: float, *, unheard: bool) -> list[Event]:
        """How a player's microphone comes through, on the open card and on all to come."""
        self._links[player] = uncertainty, unheard
        return self._referee.cue(self._doubts())

    def pause(self) -> list[Event]:
        if self.paused or self.over:
            return []
        self._paused_at, self._interrupted = self._referee.now, True
        return self._cue(Paused(self._seconds))

    def resume(self) -> list[Event]:
        """The open card gets the time that it had left."""
        if self._paused_at is None:
            return []
        now = self._referee.now
        lost, self._paused_at = now - self._paused_at, None
        self._postpone(lost)
        self._deadline = max(self._deadline, now + AFTER_PAUSE)
        self._runs_from, self._lag = now, 0
        self._not_before = max(self._not_before, now + AFTER_PAUSE)
        return self._cue(Resumed(self._seconds))

    def next_card(self) -> list[Event]:
        """Where no clock runs, end the open card."""
        contest, now = self._referee.contest, self._referee.now
        if contest and self._unhurried(contest) and not self.paused:
            plans = self._plan(contest)
            self._plans = [(now + wait // BOTS_HURRY, name, call) for wait, name, call in plans]
            self._deadline = now + (BOTS_TIME if any(p.bot for p in self._players) else 1)
        return []

    def slower(self) -> list[Event]:
        return self._ask_for(min(LONGEST_PACE, round(self.board.pace + PACE_STEP, 3)))

    def faster(self) -> list[Event]:
        pace = max(min(FASTEST_BY_COMMAND, self.board.pace), round(self.board.pace - PACE_STEP, 3))
        return self._ask_for(pace)

    def undo(self) -> list[Event]:
        """The last verdict that stands, or the last gift."""
        return self._revise(self.board.ledger.latest())

    def redo(self) -> list[Event]:
        undos = self.board.ledger.undos
        return self._revise(undos[-1] if undos else None, redo=True)

    def reassign(self, player: str, *, missed: bool = False) -> list[Event]:
        """Give a player the stack last ruled on, or the one on which their call was `missed`."""
        theirs = next((one.of for one in self._referee.missed if one.player == player), None)
        of = theirs if missed else self.board.ledger.last_stack
        return [] if of is None else self.correct(Ruled(of), player)

    def correct(self, ruled: Ruled, to: str | None = None, *, redo: bool = False) -> list[Event]:
        """Give that stack `to` a player, or else undo or `redo` that verdict."""
        if to is None:
            number = self.board.ledger.find(ruled.of, ruled.mistake)
            return self._revise(
                number if redo or number in self.board.ledger.upheld else None, redo=redo
            )
        if ruled.mistake or to not in self.board.scores:
            return []
        theirs = (
            one.onset for one in self._referee.missed if (one.player, one.of) == (to, ruled.of)
        )
        return self._cue(Corrected(self._seconds, to, of=ruled.of, onset=next(theirs, None)))

    def reviews(self) -> list[Review]:
        return reviews(self.board, self._contests)

    def unfinished(self) -> Unfinished | None:
        """What it would take to go on from here another time. None if no card is left to play."""
        piles = {name: tuple(pile) for name, pile in self.dealer.piles.items()}
        contest, unplayed = self._referee.contest, self.dealer.unplayed
        if contest and not contest.settled and (player := contest.window.reveal.player):
            game = Unfinished(self.board.standing, piles, player, unplayed)
            return game.put_back(contest.window.reveal, player)
        return Unfinished(self.board.standing, piles, self.turn, unplayed) if self.turn else None

    def stop(self) -> list[Event]:
        return self._cue(Over(at=self._seconds, unfinished=bool(self.unfinished())))

    def being_said(self, at: float) -> None:
        """Those who listen don't have the open card yet, so the bots' time has not begun either."""
        if (lost := ms(at) - self._bots_from) > 0 and self._rules.clock and not self.paused:
            self._postpone_bots(lost)

    def hold(self, seconds: float) -> None:
        """Keep the next card, or the result, back for at least this long."""
        self._not_before = max(self._not_before, self._referee.now + ms(seconds))

    def shown(self, at: float) -> None:
        """The open card reached the players only now. If that is late, its time runs from now."""
        if self._rules.clock and not self.paused:
            self._lag = max(self._lag, ms(at) - self._runs_from)
            if self._lag > LATE and not self._exact:
                self._postpone(self._lag)
                self._runs_from, self._lag = ms(at), 0

    @property
    def paused(self) -> bool:
        return self._paused_at is not None

    @property
    def over(self) -> bool:
        return self._referee.over

    @property
    def sitting_out(self) -> set[str]:
        """On the card that is up."""
        return self._referee.contest.out if self._referee.contest else set()

    @property
    def missed(self) -> list[Missed]:
        """None while the card is still in play, when they would show that a call is due."""
        contest = self._referee.contest
        racing = contest and not (contest.settled or self.paused or self.over)
        hidden = contest.window.reveal.at if contest and racing else None
        return [one for one in self._referee.missed if one.of != hidden]

    @property
    def turn(self) -> str | None:
        """Who turns up next, if anybody does."""
        verdict = self.board.fresh
        taken_by = names(verdict) if isinstance(verdict, Won | Tie) else ()
        return None if self.over else self.dealer.whose_turn(taken_by)

    @property
    def _seconds(self) -> float:
        return self._referee.now / 1000

    def _revise(self, number: int | None, *, redo: bool = False) -> list[Event]:
        if number is None:
            return []
        case = self.board.ledger.cases[number]
        return self._cue(Corrected(self._seconds, of=case.of, mistake=case.mistake, redo=redo))

    def _cue(self, cue: Cue) -> list[Event]:
        return self._follow(self._referee.cue([cue]))

    def _ask_for(self, pace: float) -> list[Event]:
        if self.pacing:
            self.pacing.least = pace if self.pacing.least or pace > self.board.pace else 0.0
        return self._cue(Paced(self._seconds, pace))

    def _postpone(self, lost: int) -> None:
        """The bots wait too, or they would gain what the people lost."""
        self._postpone_bots(lost)
        if self._deadline != NEVER:
            self._deadline += lost

    def _postpone_bots(self, lost: int) -> None:
        self._plans = [(at + lost, name, call) for at, name, call in self._plans]
        self._bots_from += lost

    def _timely(self, now: int) -> list[Cue]:
        """The bots' calls and the card's deadline, as the clock passes them."""
        if self.paused:
            return []
        cues: list[Cue] = []
        while self._plans and self._plans[0][0] <= min(now, self._deadline - 1):
            at, name, call = self._plans.pop(0)
            cues.append(Press(at / 1000, name, call))
        if self._deadline <= now:
            cues.append(Closed(self._deadline / 1000))
            self._not_before = max(self._not_before, self._deadline + self._lag)
            self._deadline, self._plans = NEVER, []
        return cues

    def _follow(self, events: list[Event]) -> list[Event]:
        """Let a verdict stay up, and move on once the card is settled and its time is over."""
        contest, now = self._referee.contest, self._referee.now
        if any(isinstance(event, Won | Tie | Unclaimed | Corrected) for event in events):
            self.hold(VERDICT / 1000)
        if contest and contest.settled:
            self._deadline = NEVER
            if self._explains:
                self._leave_time_for_reason(contest)
        elif contest and self._unhurried(contest) and not self._anyone_may_call(contest):
            self.next_card()
            self.hold(VERDICT / 1000)
        ready = self._started and not self.paused and now >= self._not_before
        if ready and not self.over and (not contest or contest.settled):
            return events + self._move_on()
        return events

    def _leave_time_for_reason(self, contest: Contest) -> None:
        """One step, in which the table may begin to say why, and hold the next card for that."""
        ledger = self.board.ledger
        cases = (ledger.cases[number] for number in ledger.upheld)
        if contest is not self.blundered and any(c.mistake and c.of == ledger.card for c in cases):
            self.blundered = contest
            self.hold(0.001)

    def _move_on(self) -> list[Event]:
        name, now = self.turn, self._referee.now
        self._plans, self._runs_from, self._lag, self._bots_from = [], now, 0, now
        if not name:
            return self._referee.cue([Over(at=self._seconds)])
        card = self.dealer.turn_up(name, self.board.standing.top)
        reveal = Reveal(self._seconds, card, name, lag=ms(self.trails) / 1000 or None)
        events = self._referee.cue([*self._follow_the_table(), reveal])
        events += self._referee.cue(self._doubts())
        self._runs_from = now = now + ms(self.trails)
        self._contests += filter(None, [self._referee.contest])
        if self._rules.clock and self._referee.contest:
            self._deadline = now + ms(self.board.pace)
            plans = self._plan(self._referee.contest)
            self._plans = [(now + wait, name, call) for wait, name, call in plans]
        return events

    def _doubts(self) -> list[Cue]:
        """What the open card has yet to be told. Each is told anew, so that a clip has it too."""
        window, cues = self._referee.undecided, list[Cue]()
        for name, (uncertainty, unheard) in self._links.items():
            if window and ms(uncertainty) > window.uncertainty.get(name, 0):
                cues.append(Uncertain(self._seconds, name, uncertainty))
            if window and unheard and name not in window.unheard:
                cues.append(Unheard(self._seconds, name))
        return cues

    def _follow_the_table(self) -> list[Paced]:
        """Only a new stack gets a new pace, so that it never tells of the card before it."""
        contest, interrupted, self._interrupted = self._referee.contest, self._interrupted, False
        if not self.pacing or not contest:
            return []
        if contest.due and not interrupted:
            self.pacing.note(contest.photo_finish())
        if self.board.standing.top:
            return []
        pace = self.pacing.next_stack(self.board.pace, max(self.board.handicaps.values()))
        return [] if pace == self.board.pace else [Paced(self._seconds, pace, automatic=True)]

    def _plan(self, contest: Contest) -> list[tuple[int, str, str]]:
        """Each bot's luck is its own and the card's, so no other player's play can change it."""
        plans = []
        for name, habits in self.habits.items():
            if self.pacing:
                habits = replace(habits, usual=min(habits.usual, BOTS_SHARE * self.board.pace))
            chance = Random(f"{self._seed} {self.board.cards} {name}")
            plan = bots.react(habits, contest.due, self._rules.calls, chance)
            if plan and name not in contest.out:
                plans.append((ms(plan[0]), name, plan[1]))
        return sorted(plans)

    def _unhurried(self, contest: Contest) -> bool:
        """Whether the card is open, with no end in sight."""
        return not contest.settled and NEVER == self._deadline == contest.window.closes

    def _anyone_may_call(self, contest: Contest) -> bool:
        waiting = contest.window.reveal.waiting
        return any(
            contest.may_call(p) for p in self._players if not p.bot and p.name not in waiting
        )
