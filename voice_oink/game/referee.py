"""The referee: cues and what was heard go in, events come out. Live games and replays share it.

Theory of operation
-------------------

The hard part is order. Who *began* first wins, but a sound is named only once it has ended, so a
long "meeeow" arrives after a short one that it beat. The referee therefore never acts on a call as
it arrives. It sorts calls by onset, and walks through them only as far as nothing can still turn
up. It has no clock, thread or file: `Progress` is its time, in whole milliseconds.

Three parts each keep one kind of state:

- The `CallQueue` holds sounds and keys by onset. Its *horizon* is the earlier of `Progress.settled`
  and the onset of any sound that has `Began` and has no `Utterance` yet. All before the horizon is
  known, and a call is let out only from there.
- A `Contest` is the race for one card. It says which calls count, and when the race *settles*: just
  past a dead heat with the first right call, or else when the card closes.
- The `Scoreboard` turns verdicts into scores, penalties and handicaps, and takes them back. It
  knows nothing of time.

A card goes through three states, and never back:

    coming --(the card before is settled, and earlier calls are weighed)--> open
    open --(the queue has reached the moment at which it settles)--> settled

After each tick and each cue, `_judge` takes the first of these steps that it can, until none is
left: settle the open card; open the next; weigh the earliest call. A call is weighed against the
card that was up at its onset, and comes to a place in the race, a `Mistake`, or an `Ignored` with
its reason. Settling gives `Won`, `Tie`, `Unclaimed` or, if nobody was right, nothing.

So the order in which results arrive can't change a verdict, only when it is given; a verdict waits
for nothing that couldn't win or tie; and once given, only a `Corrected` changes it.

Cues (cards, keys, pauses, corrections) take effect when the clock reaches them, however early they
were given. So a replay that gives all its cues at the start gets the events of the live game that
gave them one by one. When to give them is not the referee's business: that is `live.Game`'s.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from statistics import median

from voice_oink.game import callers
from voice_oink.game.calls import NEVER, Call, CallQueue
from voice_oink.game.contest import Contest, Missed, Window
from voice_oink.game.events import (
    SLAP,
    BackIn,
    Closed,
    Corrected,
    Cue,
    Event,
    Excuse,
    Handicaps,
    Ignored,
    Over,
    Paced,
    Paused,
    Press,
    Resumed,
    Reveal,
    Tie,
    Times,
    Uncertain,
    Unclaimed,
    Unheard,
    Won,
    ms,
)
from voice_oink.game.rules import Player, Rules, check_players
from voice_oink.game.scoreboard import Scoreboard, names, winners
from voice_oink.game.standing import Standing
from voice_oink.heard import Began, Candidate, Certainty, Heard, Progress, Reason, Utterance


class Referee:
    """Each method returns the events that have become certain."""

    def __init__(
        self, players: Sequence[Player], rules: Rules, start: Standing | None = None
    ) -> None:
        check_players(players)
        self.now = 0
        """Milliseconds."""
        self.over = False
        self._unfinished = False
        self.board = Scoreboard(players, rules, start or Standing())
        self.contest: Contest | None = None
        self._players = tuple(players)
        self._calls = CallQueue(players)
        self._cues: deque[Cue] = deque()
        self._coming: deque[Window] = deque()
        self._before: Contest | None = None
        self._pauses: list[range] = []
        self._times: dict[str, list[float]] = {}
        self._missed: dict[str, Missed] = {}

    @property
    def missed(self) -> list[Missed]:
        """Each player's first such sound on the last card to have any, while it can be given."""
        ledger = self.board.ledger

        def open_to(one: Missed) -> bool:
            number = ledger.latest(stack=True, of=one.of)
            theirs = number is not None and one.player in names(ledger.upheld[number])
            return not theirs and self.board.on_the_table(one.of)

        return list(filter(open_to, self._missed.values()))

    @property
    def undecided(self) -> Window | None:
        """The card that is up, until it is settled."""
        if self._coming:
            return self._coming[-1]
        return self.contest.window if self.contest and not self.contest.settled else None

    def cue(self, cues: Iterable[Cue]) -> list[Event]:
        """Take note of what the table did, or will do."""
        self._cues = deque(sorted([*self._cues, *cues], key=_time))
        return list(self._present())

    def hear(self, heard: Heard) -> list[Event]:
        if isinstance(heard, Progress):
            return list(self._tick(heard))
        if isinstance(heard, Began) and not self.over:
            self._calls.began(heard)
        elif isinstance(heard, Utterance) and not self.over:
            self._calls.uttered(heard)
        return []

    def finish(self) -> list[Event]:
        """The audio has ended, and with it the last card and the game."""
        if self.over:
            return []
        self._calls.finish()
        return [*self._judge(), self._result(None)]

    def _tick(self, progress: Progress) -> Iterator[Event]:
        self.now = ms(progress.now)
        while self._cues and _time(self._cues[0]) < self.now:
            yield from self._apply(self._cues.popleft())
        self._calls.settle(min(self.now, ms(progress.settled)))
        yield from self._judge()
        yield from self._present()

    def _present(self) -> Iterator[Event]:
        """A cue for this very moment was given live after this moment's verdicts."""
        while self._cues and _time(self._cues[0]) <= self.now:
            yield from self._apply(self._cues.popleft())
            yield from self._judge()

    def _apply(self, cue: Cue) -> Iterator[Event]:
        if isinstance(cue, Corrected):
            yield from self._correct(cue)
        elif isinstance(cue, Over) and not self.over:
            self._unfinished = cue.unfinished
            yield self._result(cue.at)
        elif isinstance(cue, Reveal) and not self.over:
            self._close(_time(cue))
            self._coming.append(Window(cue))
        elif not self.over:
            self._note(cue)
            yield cue

    def _note(self, cue: Cue) -> None:
        paused = bool(self._pauses) and self._pauses[-1].stop == NEVER
        match cue:
            case Closed():
                self._close(_time(cue))
            case Press():
                self._calls.pressed(cue)
            case Uncertain() | Unheard() if self.undecided:
                self.undecided.note(cue)
            case Paced():
                self.board.pace = cue.pace
            case Paused() if not paused:
                self._pauses.append(range(_time(cue), NEVER))
            case Resumed() if paused:
                self._pauses[-1] = range(self._pauses[-1].start, _time(cue))

    def _close(self, at: int) -> None:
        window = self._coming[-1] if self._coming else self.contest and self.contest.window
        if window:
            window.closes = min(window.closes, at)

    def _judge(self) -> Iterator[Event]:
        """Go forward through calls, verdicts and cards in order, as far as all is known."""
        while not self.over:
            call, contest = self._calls.first(), self.contest
            undecided = contest is not None and not contest.settled
            if contest and undecided and self._is_run(contest):
                yield from self._settle(contest)
            elif (
                self._coming and not undecided and not (call and call.onset < self._coming[0].opens)
            ):
                yield from self._open(self._coming.popleft())
            elif call and (events := self._weigh(call)) is not None:
                self._calls.take()
                yield from events
            else:
                return

    def _is_run(self, contest: Contest) -> bool:
        return self._calls.reach(contest.window.closes) >= contest.settles()

    def _open(self, window: Window) -> Iterator[Event]:
        was_due = self.board.standing.was_due
        window.reveal, due = self.board.turn_up(window.reveal)
        self._before = self.contest
        self.contest = Contest(window, due, was_due, self.board.handicaps)
        back = self._before.out - self.contest.out if self._before else set()
        yield from (BackIn(player.name) for player in self._players if player.name in back)
        yield window.reveal

    def _weigh(self, call: Call) -> list[Event] | None:
        """What one call comes to. None means that this depends on what is still to come."""
        contest = self._contest_at(call.onset)
        if contest and (due := contest.hinted_at(call)):
            # Or the stack would go to the second caller, for having the clearer voice.
            if (followed := self._calls.followed(call, due)) is None:
                return None
            if followed:
                call = replace(call, candidates=(Candidate(due, Certainty.POSSIBLE),), excuse=None)
        suspects = self._suspects(call, contest)
        excuse = call.excuse or self._excuse(call, contest, suspects)
        if contest and not excuse and call.word == SLAP and contest.due and not contest.settled:
            floor = partial(self._has_floor, contest)
            answered = self._calls.answer(call, contest.clear, floor, contest.due.call)
            if not answered:
                return None
            call, excuse = answered, answered.excuse or contest.excuse(answered, suspects)
        if contest and excuse in (Reason.NOT_UNDERSTOOD, Reason.TALK) and not self._paused(call):
            for one in contest.missed(call, suspects):
                self._missed = {n: m for n, m in self._missed.items() if m.of == one.of}
                self._missed.setdefault(one.player, one)
        if excuse or not contest:
            return [_ignored(call, suspects, excuse or Excuse.NO_CARD)]
        return list(self._enter(call, contest, suspects))

    def _suspects(self, call: Call, contest: Contest | None) -> list[Player]:
        waiting = contest.window.reveal.waiting if contest else self.board.waiting
        return callers.suspects(call, [p for p in self._players if p.name not in waiting])

    def _has_floor(self, contest: Contest, slap: Call) -> int:
        """From when a slap counts on this card, if it ever does."""
        suspects = self._suspects(slap, contest)
        barred = slap.onset >= contest.window.closes or self._excuse(slap, contest, suspects)
        return NEVER if barred else contest.counts(slap, suspects)

    def _contest_at(self, onset: int) -> Contest | None:
        recent = (contest for contest in (self.contest, self._before) if contest)
        return next((c for c in recent if c.window.opens <= onset < c.window.closes), None)

    def _paused(self, call: Call) -> bool:
        return any(call.onset in pause for pause in self._pauses)

    def _excuse(
        self, call: Call, contest: Contest | None, suspects: Sequence[Player]
    ) -> Reason | Excuse | None:
        if self._paused(call):
            return Excuse.PAUSED
        if not suspects:
            return Excuse.NOT_THEIR_ROUND
        return contest.excuse(call, suspects) if contest else None

    def _enter(self, call: Call, contest: Contest, suspects: Sequence[Player]) -> Iterator[Event]:
        entry = contest.enter(call, suspects)
        unbroken = all(not contest.window.opens <= p.start <= call.onset for p in self._pauses)
        if entry.player and entry.right and unbroken:
            self._times.setdefault(entry.player, []).append(contest.time(entry))
        if entry.late:
            yield Ignored(
                call.onset / 1000, Excuse.TOO_LATE, call.channel, entry.player, entry.word
            )
            if contest is self.contest and (finish := contest.photo_finish()):
                yield finish
        elif entry.player and not entry.right:
            yield self.board.punish(entry.player, entry.word, entry.onset / 1000)

    def _settle(self, contest: Contest) -> Iterator[Event]:
        contest.settle()
        finish = contest.photo_finish()
        if not finish:
            return
        handicaps = self.board.handicaps
        verdict = self._verdict(contest, finish.call, finish.why)
        unheard = tuple(p.name for p in self._players if p.name in contest.window.unheard)
        verdict = replace(verdict, unheard=unheard or None)
        self.board.award(verdict)
        yield verdict
        yield finish
        if self.board.handicaps != handicaps:
            yield Handicaps(self.board.handicaps)

    def _verdict(self, contest: Contest, call: str, why: str) -> Won | Tie | Unclaimed:
        known = [entry for entry in contest.winners if entry.player]
        onset, now = min(entry.onset for entry in known or contest.winners) / 1000, self.now / 1000
        takers = tuple(p.name for p in self._players if any(e.player == p.name for e in known))
        if not takers:
            return Unclaimed(call, onset, now, contest.winners[0].channel, why)
        cards = self.board.share(len(takers))
        if len(takers) == 1:
            return Won(takers[0], call, onset, now, cards, why)
        return Tie(takers, call, onset, now, cards, why)

    def _correct(self, cue: Corrected) -> Iterator[Event]:
        ledger, handicaps = self.board.ledger, self.board.handicaps
        number = ledger.target(cue)
        corrected = self.board.correct(cue)
        if not corrected:
            return
        yield corrected
        of = None if corrected.of is None else ms(corrected.of)
        if corrected.to and self.contest and of == self.contest.window.opens:
            self.contest.settled = True  # The card that is up has its winner.
        if corrected.pardon and self.contest and not self.over:
            (name,) = corrected.players
            if number is not None and ledger.cases[number].of == ledger.card:
                self.contest.forgive(name)
            if name in self.contest.out and not self.board.standing.seats[name].sits_out:
                self.contest.out.remove(name)
                yield BackIn(name)
        if self.board.handicaps != handicaps:
            yield Handicaps(self.board.handicaps)
        if self.over:
            yield self._result(cue.at)

    def _result(self, at: float | None) -> Over:
        self.over = True
        scores = self.board.scores
        timed = ((name, self._times[name]) for name in scores if name in self._times)
        times = {name: Times(min(some), round(median(some), 3)) for name, some in timed}
        return Over(scores, winners(scores), at, times, self._unfinished)


def _time(cue: Cue) -> int:
    return NEVER if cue.at is None else ms(cue.at)


def _ignored(call: Call, suspects: Sequence[Player], reason: Reason | Excuse) -> Ignored:
    player = suspects[0].name if len(suspects) == 1 else call.player
    return Ignored(call.onset / 1000, reason, call.channel, player, call.word)
