"""A dealt game: it turns up cards on time and plays the bots, by giving the referee cues."""

from bisect import insort
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from random import Random

from voice_oink.game import bots, levels, together
from voice_oink.game import events as kinds
from voice_oink.game.calls import NEVER
from voice_oink.game.cards import SUM, Card
from voice_oink.game.contest import Contest, Missed
from voice_oink.game.dealer import Dealer
from voice_oink.game.events import Corrected, Cue, Event, Mistake, Paced, Press, Reveal, Taken, ms
from voice_oink.game.history import Chronicle, Opening, Part, Turn, split_at_open_card
from voice_oink.game.ledger import Ledger
from voice_oink.game.pacing import Pacing
from voice_oink.game.review import Review, Ruled, reviews
from voice_oink.game.rules import LONGEST_PACE, Player, Rules, due_by
from voice_oink.game.scoreboard import Scoreboard
from voice_oink.heard import Heard, Progress

VERDICT = 2000
"""Milliseconds that a verdict stays up. A guess: time to see who won, and why."""
AFTER_PAUSE = 1000
"""The least time between going on and the next card. A guess: time to look up again."""
LATE = 150
"""Milliseconds after which a card that reaches the players gets its time back. Sooner, which is
less than any reaction, it closes exactly on the pace and only stays in view that much longer."""
LESSON = 12.0
"""Seconds for a card that teaches something: time for the question, twice, and for two tries."""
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
        opening: Opening,
        earlier: Sequence[Part] = (),
        *,
        auto_pace: bool = False,
    ) -> None:
        """A game that was left is given its `earlier` parts, and goes on from where they end."""
        self.opening, self.rules = opening, rules
        self._lessons = set(opening.lessons)
        self.chronicle = Chronicle(opening)
        played = [part for part in earlier if part.played]
        first = played[0].rules if played else rules
        self.dealer = Dealer(opening.piles, first, opening.seed, opening.unplayed)
        self.dealer.opens_with_pair = self.is_first
        people = [player.name for player in players if not player.bot]
        self.pacing = Pacing(people, first.pace, opening.least_pace)
        self._least_pace = levels.least_pace(players)
        self._follows_table = auto_pace and rules.clock
        self.board = Scoreboard(players, rules, opening.standing)
        self._earlier_cards = 0
        self._taken_by: tuple[str, ...] = ()
        """Who took the last card of the earlier parts."""
        self._reopens = False
        """Whether the first card is the one that was open when the game was left."""
        self._owed: dict[str, tuple[int, str]] = {}
        """The mistakes that stood on that card: by player, when and what they called."""
        for part in played:
            self._recall(part)
        if self._follows_table:
            self.rules = replace(rules, pace=self.board.pace)
        self.dealer.play_by(rules)
        self._referee = together.referee_for(players, self.rules, self.board.standing)
        self.board = self._referee.board
        self.habits = {player.name: bots.HABITS[player.bot] for player in players if player.bot}
        self.bots_time = 1.0
        """The share of their usual time that the bots take, from the next card on."""
        self.explains = False
        """Whether to leave a step after a mistake, in which a host can start to say why."""
        self.blundered: Contest | None = None
        """If it `explains`, the last card that was settled with a mistake, or missed together."""
        self._contests: list[Contest] = []
        self.players = tuple(together.on_one_side(players) if rules.barn else players)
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
            return self._noted(self._referee.hear(heard))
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
        return self._noted(self._referee.cue(self._doubts()))

    def pause(self) -> list[Event]:
        if self.paused or self.over:
            return []
        self._paused_at = self._referee.now
        return self._cue(kinds.Paused(self.seconds))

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
        return self._cue(kinds.Resumed(self.seconds))

    def next_card(self) -> list[Event]:
        """Where no clock runs, end the open card."""
        contest, now = self._referee.contest, self._referee.now
        if contest and self._unhurried(contest) and not self.paused:
            plans = self._plan(contest)
            self._plans = [(now + wait // BOTS_HURRY, name, call) for wait, name, call in plans]
            self._deadline = now + (BOTS_TIME if any(p.bot for p in self.players) else 1)
        return []

    def change_pace(self, *, slower: bool) -> list[Event]:
        pace = round(self.board.pace + (PACE_STEP if slower else -PACE_STEP), 3)
        least = min(FASTEST_BY_COMMAND, self.board.pace)
        return self._cue(Paced(self.seconds, min(max(pace, least), LONGEST_PACE)))

    def to_revise(self, *, redo: bool) -> Ruled | None:
        """The last verdict or gift that stands, or for a `redo` the last that was undone."""
        ledger = self.board.ledger
        cases = (ledger.cases[n] for n in reversed(ledger.undos if redo else [*ledger.upheld]))
        return next(filter(self._is_listed, (Ruled(case.of, case.mistake) for case in cases)), None)

    def missed_by(self, player: str) -> Ruled | None:
        """The stack on which their call was not understood."""
        return next((Ruled(one.of) for one in self._referee.missed if one.player == player), None)

    def correct(self, ruled: Ruled, to: str | None = None, *, redo: bool = False) -> list[Event]:
        """Give that stack `to` a player, or else undo or `redo` that verdict."""
        if to is None:
            number = self.board.ledger.find(ruled.of, ruled.mistake)
            if number is None or not (redo or number in self.board.ledger.upheld):
                return []
            return self._cue(Corrected(self.seconds, of=ruled.of, mistake=ruled.mistake, redo=redo))
        if ruled.mistake or to not in self.board.scores:
            return []
        theirs = (
            one.onset for one in self._referee.missed if (one.player, one.of) == (to, ruled.of)
        )
        return self._cue(Corrected(self.seconds, to, of=ruled.of, onset=next(theirs, None)))

    def reviews(self) -> list[Review]:
        return [one for one in reviews(self.board, self._contests) if self._is_listed(one.ruled)]

    def stop(self) -> list[Event]:
        unfinished = bool(self._referee.undecided or self.turn)
        return self._cue(kinds.Over(at=self.seconds, unfinished=unfinished))

    def is_repeat(self, event: Event) -> bool:
        """Whether it only puts back a mistake that stood on the card when the game was left."""
        if self.board.cards != 1 or not isinstance(event, Press | Mistake):
            return False
        call = event.key if isinstance(event, Press) else event.call
        return event.player in self._owed and self._owed[event.player][1] == call

    def being_said(self, at: float) -> None:
        """In listening mode the card is still being said, so the bots' time starts later."""
        if (lost := ms(at) - self._bots_from) > 0 and self.rules.clock and not self.paused:
            self._postpone_bots(lost)

    def hold(self, seconds: float) -> None:
        """Keep the next card, or the result, back for at least this long."""
        self._not_before = max(self._not_before, self._referee.now + ms(seconds))

    def shown(self, at: float) -> None:
        """The open card reached the players only now. If that is late, its time runs from now."""
        if self.rules.clock and not self.paused:
            self._lag = max(self._lag, ms(at) - self._runs_from)
            if self._lag > LATE:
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
        taken_by = self.board.takers if self.board.cards else self._taken_by
        decided = (chase := self.chase) and (chase.won or chase.lost)
        return None if self.over or decided else self.dealer.whose_turn(taken_by)

    @property
    def chase(self) -> together.Chase | None:
        """In a game together."""
        barn, turns, is_open = self.rules.barn, self.chronicle.turns, bool(self._referee.undecided)
        return together.chase(barn, self.rules.deck, turns, last_is_open=is_open) if barn else None

    @property
    def is_first(self) -> bool:
        """Whether its players have been taught nothing before it."""
        return len(self.opening.lessons) == len(self.rules.deck.lessons)

    @property
    def lesson(self) -> Turn | None:
        """The open card, if it teaches something."""
        turns = self.chronicle.turns
        return turns[-1] if self._referee.undecided and turns and turns[-1].lesson else None

    @property
    def seconds(self) -> float:
        return self._referee.now / 1000

    def _is_listed(self, ruled: Ruled) -> bool:
        """A wrong answer to a lesson is taken back at once, and is not to be counted again."""
        turn = self.chronicle.turn_at(ruled.of)
        return not (turn.lesson and ruled.mistake in turn.pardoned)

    def _recall(self, part: Part) -> None:
        """Play an earlier part's events through the same dealer, scoreboard, pace and chronicle.

        A card that was still open is left out, so that it is the next to be turned up.
        """
        referee = together.referee_for(part.players, part.rules, self.board.standing)
        self.board = board = referee.board
        self.dealer.play_by(part.rules)
        before, since = split_at_open_card(part.played)
        for event in before:
            if isinstance(event, Reveal) and event.player:
                self._next_pace()
                self.dealer.turn_up(event.player, event.under, known=event.card)
            board.apply(event)
            self._noted([event])
        self._earlier_cards += board.cards
        if board.cards:
            self._taken_by, self._reopens, self._owed = board.takers, False, {}
        if since and isinstance(card := since[0], Reveal):
            self._reopen(card, since)
        self.chronicle.next_part()

    def _reopen(self, card: Reveal, since: Sequence[Event]) -> None:
        """What happened to earlier cards meanwhile stands. The card's mistakes are made again."""
        late = [e for e in since if isinstance(e, Corrected) and e.of != card.at]
        self.board.apply_late(late)
        for event in self._noted([*late, *(e for e in since if isinstance(e, Paced))]):
            self.board.pace = event.pace if isinstance(event, Paced) else self.board.pace
        self._reopens, ledger = True, reduce(Ledger.after, since, Ledger())
        for number, case in enumerate(ledger.cases):
            if isinstance(mistake := case.first, Mistake):
                self._owed[mistake.player] = (
                    ms(mistake.onset - card.at - (card.lag or 0)),
                    mistake.call,
                )
                if number not in ledger.upheld:
                    del self._owed[mistake.player]

    def _cue(self, cue: Cue) -> list[Event]:
        return self._follow(self._referee.cue([cue]))

    def _noted(self, events: list[Event]) -> list[Event]:
        for event in events:
            self.chronicle.note(event)
            self.pacing.note(event)
            if isinstance(event, Reveal):
                turn = self.chronicle.turns[-1]
                turn.due = due_by(self.board.rules, event.card, event.under)
                turn.lesson = self._lesson_of(event.card, event.under)
                untaught = self.is_first and len(self._lessons) == len(self.opening.lessons)
                turn.excused = bool(turn.lesson) or untaught
                self._lessons -= {turn.lesson}
                if turn.lesson:
                    self.pacing.skip_card()
        return events

    def _lesson_of(self, card: Card, under: Card | None) -> str | None:
        due = None if self.board.rules.twist else due_by(self.board.rules, card, under)
        lesson = due and (SUM if due.is_sum else str(card.animal))
        return lesson if lesson in self._lessons else None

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
            cues.append(kinds.Closed(self._deadline / 1000))
            self._not_before = max(self._not_before, self._deadline + self._lag)
            self._deadline, self._plans = NEVER, []
        return cues

    def _follow(self, events: list[Event]) -> list[Event]:
        """Let a verdict stay up, and move on once the card is settled and its time is over."""
        contest, now = self._referee.contest, self._referee.now
        if any(isinstance(e, Taken | kinds.Unclaimed | Corrected) for e in self._noted(events)):
            self.hold(VERDICT / 1000)
        if contest and contest.settled:
            self._deadline = NEVER
            if self.explains:
                self._leave_time_for_reason(contest)
        elif contest and self._unhurried(contest) and not self._anyone_may_call(contest):
            self.next_card()
            self.hold(VERDICT / 1000)
        ready = self._started and not self.paused and now >= self._not_before
        if ready and not self.over and (not contest or contest.settled):
            return events + self._noted(self._move_on())
        return events

    def _leave_time_for_reason(self, contest: Contest) -> None:
        turn = self.chronicle.turns[-1]
        missed = self.rules.barn and turn.due and not turn.taken
        if contest is not self.blundered and (turn.mistakes or missed):
            self.blundered = contest
            self.hold(0.001)

    def _move_on(self) -> list[Event]:
        name, now = self.turn, self._referee.now
        self._plans, self._runs_from, self._lag, self._bots_from = [], now, 0, now
        if not name:
            return self._referee.cue([kinds.Over(at=self.seconds)])
        card = self.dealer.turn_up(name, under := self.board.standing.top)
        reveal = Reveal(self.seconds, card, name, lag=ms(self.trails) / 1000 or None)
        reopens = self._reopens and not self.board.cards
        pace = self._next_pace()
        keeps_pace = not self._follows_table or reopens or pace == self.board.pace
        paced = [] if keeps_pace else [Paced(self.seconds, pace, automatic=True)]
        events = self._referee.cue([*paced, reveal])
        events += self._referee.cue(self._doubts())
        self._runs_from = now = now + ms(self.trails)
        self._contests += filter(None, [self._referee.contest])
        if self.rules.clock and self._lesson_of(card, under):  # The bots leave it to the people.
            self._deadline = now + ms(max(self.board.pace, LESSON))
        elif self.rules.clock and self._referee.contest:
            self._deadline = now + ms(self.board.pace)
            plans = self._plan(self._referee.contest)
            self._plans = [(now + wait, name, call) for wait, name, call in plans]
        for name, (wait, call) in self._owed.items() if reopens else ():
            if name not in self.habits:  # A bot's luck makes it err as it did before.
                insort(self._plans, (now + wait, name, call))
        return events

    def _doubts(self) -> list[Cue]:
        """Cues for uncertain or unheard phones. Each card gets its own, so a clip has them too."""
        window, cues = self._referee.undecided, list[Cue]()
        for name, (uncertainty, unheard) in self._links.items():
            if window and ms(uncertainty) > window.uncertainty.get(name, 0):
                cues.append(kinds.Uncertain(self.seconds, name, uncertainty))
            if window and unheard and name not in window.unheard:
                cues.append(kinds.Unheard(self.seconds, name))
        return cues

    def _next_pace(self) -> float:
        """The pace changes only with a new stack, or it would reveal a missed call."""
        board = self.board
        self.pacing.end_card(call_was_due=board.standing.was_due is not None)
        if board.standing.top or not (board.cards or self._earlier_cards):
            return board.pace
        pace = self.pacing.next_stack(board.pace, max(board.shown_handicaps.values()))
        return max(pace, self._least_pace)

    def _plan(self, contest: Contest) -> list[tuple[int, str, str]]:
        """Each bot's luck is its own and the card's, so no other player's play can change it."""
        plans = []
        for name, habits in self.habits.items():
            most = BOTS_SHARE * self.board.pace if self._follows_table else habits.usual
            habits = replace(habits, usual=min(habits.usual, most) * self.bots_time)
            card = self._earlier_cards + self.board.cards
            chance = Random(f"{self.opening.seed} {card} {name}")
            plan = bots.react(habits, contest.due, self.rules.calls, chance)
            if plan and name not in contest.out:
                plans.append((ms(plan[0]), name, plan[1]))
        return sorted(plans)

    def _unhurried(self, contest: Contest) -> bool:
        """Whether the card is open, with no end in sight."""
        return not contest.settled and NEVER == self._deadline == contest.window.closes

    def _anyone_may_call(self, contest: Contest) -> bool:
        waiting = contest.window.reveal.waiting
        return any(contest.may_call(p) for p in self.players if not p.bot and p.name not in waiting)
