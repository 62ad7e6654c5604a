"""One game at the live table, from the welcome to the result."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from voice_oink.game.contest import Contest
from voice_oink.game.dealer import shuffled
from voice_oink.game.events import (
    Corrected,
    Event,
    Over,
    Paced,
    Paused,
    Press,
    Resumed,
    Reveal,
    Tie,
    Verdict,
    Won,
)
from voice_oink.game.live import Game
from voice_oink.game.review import Review, Ruled
from voice_oink.game.unfinished import Unfinished
from voice_oink.heard import Command, Heard, Progress, Utterance
from voice_oink.sound.speech.chimes import Chime
from voice_oink.table.announcer import phrases
from voice_oink.table.announcer.announcer import Line
from voice_oink.table.announcer.commentary import Commentary
from voice_oink.table.corrections import Corrections
from voice_oink.table.news import Overheard, Phase, View
from voice_oink.table.party.party_game import PartyGame
from voice_oink.table.pipeline import Pipeline
from voice_oink.table.play.host import Host
from voice_oink.table.recording.recorder import Recorder

BREATH = 0.1
"""Seconds between the announcer's last word and the next card. A guess."""

BEFORE_FIRST_CARD = 1.0
"""The least time before the first card, in which hearing finds the room's noise floor."""

REASON = 1.5
"""Seconds to read why it was a mistake, where no voice can say it. A guess."""

_ANY_TIME = (Command.SCORE, Command.UNDO, Command.SAVE, Command.QUIT)
_PACE = (Command.SLOWER, Command.FASTER)
_OFFERED: Mapping[Phase, tuple[Command, ...]] = {
    Phase.READY: (Command.START, *_PACE, Command.QUIT),
    Phase.PLAYING: (Command.PAUSE, Command.NEXT, Command.CARDS, *_PACE, *_ANY_TIME),
    Phase.PAUSED: (Command.RESUME, Command.CARDS, *_PACE, *_ANY_TIME),
    Phase.OVER: (Command.AGAIN, *_ANY_TIME),
}


@dataclass(frozen=True)
class Plan:
    """How the games of one sitting are dealt, kept and waited for."""

    seed: int
    record: Path | None
    asks: bool
    """Whether the first game waits to be started."""
    linger: float
    """Seconds to wait at the end for "play again"."""
    exact: bool
    """Whether a card closes on the pace even if it was shown late."""
    tally: Mapping[str, int]
    """Games won at the evening's earlier tables."""
    set_up: Callable[[], None] | None = None
    """Leaves the table for set-up, where the screen has one."""


class LiveGame:
    """It has a hearing of its own, so that its recording is all that a replay needs."""

    def __init__(
        self,
        host: Host,
        pipeline: Pipeline,
        plan: Plan,
        played: int,
        left: Unfinished | None = None,
    ) -> None:
        config, seed = pipeline.config, plan.seed + played
        deck = list(
            host.equipment.deck or shuffled(config.rules, seed, host.party.cards(host.settings))
        )
        self.pipeline = pipeline
        self.corrections = Corrections(pipeline, host.equipment.recogniser.network)
        self.recorder = Recorder(
            config,
            plan.record,
            start=left.standing if left else None,
            writer=host.recording,
            saver=host.storing,
            tell=host.tell,
            say=host.announcer.say,
        )
        self._host = host
        self._game = Game(
            config.players,
            config.rules,
            deck,
            seed,
            exact=plan.exact,
            left=left,
            explains=not plan.exact,
            auto_pace=host.settings.auto_pace,
        )
        self.party = PartyGame(host.party, host.settings, config.rules, self._game, seed, left)
        self._view = View(seats=host.seats())
        if left and left.standing.top:
            self._view = replace(self._view, cards=(left.standing.top,))
        self._left = left
        self._attended = plan.asks
        """A script's game is not kept to go on with, and waits for nobody to read."""
        self._explained: Contest | None = None
        self._reviews: tuple[Review, ...] = ()
        self._corrected_at = 0.0
        self._withheld: list[Event] = []
        """In listening mode a card, and all after it, is kept from the screens until it is said."""
        self._starting = self._started = False
        self._now = 0.0
        self._origin = 0.0
        """The source's time at the game's zero."""
        self._welcome = Line(phrases.WELCOME_BACK if played else phrases.WELCOME)
        if left:
            self._welcome = Line(phrases.GOING_ON)
        host.announcer.say(self._welcome)
        host.announcer.prepare([phrases.FIRST_CARD])
        self._commentary = Commentary(host.announcer, host.script, host.settings, deck)

    @property
    def phase(self) -> Phase:
        if self._game.over:
            return Phase.OVER
        if not self._started:
            return Phase.READY
        return Phase.PAUSED if self._game.paused else Phase.PLAYING

    @property
    def going_on(self) -> bool:
        """Whether it is a game that was left, and nobody has said yet that they want it."""
        return self._left is not None and self.phase is Phase.READY

    @property
    def commands(self) -> tuple[Command, ...]:
        idle = (Command.NEXT,) if self._host.settings.rules.clock else _PACE
        undos, cases = self._game.board.ledger.undos, self._game.board.ledger.cases
        undone = Ruled(cases[undos[-1]].of, cases[undos[-1]].mistake) if undos else None
        more = {
            Command.RESUME: self.going_on,
            Command.REDO: bool(undos) and all(r.redo for r in self._reviews if r.ruled == undone),
            Command.VERDICTS: bool(self._reviews),
        }
        usual = (command for command in _OFFERED[self.phase] if command not in idle)
        return (*usual, *filter(more.get, more), *self.party.commands(self.phase))

    def view(self) -> View:
        """What the events have left in view, and the counts as the game keeps them."""
        game, board = self._game, self._game.board
        scores, waiting, handicaps = board.scores, board.waiting, board.handicaps
        seats = tuple(
            replace(
                seat,
                pile=len(game.dealer.piles[seat.name]),
                score=scores[seat.name],
                sitting_out=seat.name in game.sitting_out,
                waiting=seat.name in waiting,
                handicap=handicaps[seat.name],
            )
            for seat in self._view.seats
        )
        return replace(
            self._view,
            phase=self.phase,
            seats=seats,
            stack=board.standing.stack,
            pace=board.pace,
            turn=game.turn,
            party=self.party.view(),
            missed=tuple(game.missed),
            reviews=self._reviews,
            savable=tuple(r.ruled.of for r in self._reviews if self.recorder.holds(r.ruled.of)),
            going_on=self.going_on,
            recording=str(self.recorder.folder) if self.recorder.folder else None,
        )

    def hear(self, heard: Heard, origin: float, *, behind: bool) -> None:
        """While hearing is `behind`, the next card is put off a step at a time."""
        self._origin = origin
        if isinstance(heard, Progress):
            past_this_step = heard.now - self._now + 0.001 if behind else 0
            self._game.hold(BREATH if self._host.announcer.holding else past_this_step)
            self._now = heard.now
            self.party.tick(heard.now)
            if any(player.phone for player in self._host.settings.players):
                self._game.trails = max(0.0, self._present - heard.now)
        if isinstance(heard, Utterance):
            self.party.hear(heard, self.pipeline.sound_of(heard), origin)
        self._pass_on(self._game.hear(heard))
        blundered, dancing = self._game.blundered, self._host.party.monkey.dancing
        if blundered and blundered is not self._explained and not dancing:  # The monkey goes first.
            self._explained = blundered
            if not self.party.banter.own_up(self._view.mistakes):
                self._commentary.explain(blundered.due)
            if self._host.announcer.problem and self._attended:
                self._host.announcer.drop_asides()
                self._game.hold(REASON)

    def shown(self, at: float) -> None:
        """A screen has drawn the open card. In listening mode it is meant to be late."""
        if not self._host.settings.listening:
            self._game.shown(at - self._origin)

    def tick(self, now: float) -> None:
        if self._starting and not self._host.party.names.asking:
            self._start()
        if self._host.announcer.owes_late_caption:
            self._game.shown(self._present)
        top = self._game.board.standing.top
        if (
            self._host.settings.listening
            and top
            and self._host.announcer.is_saying(phrases.card(top))
        ):
            self._game.being_said(self._present)
        if not self._host.announcer.withholding:
            self._show()

    def press(self, pressed: Press) -> None:
        if self.phase is Phase.PLAYING:
            self._pass_on(self._game.press(pressed.player, pressed.key, pressed.at))

    def link(self, player: str, uncertainty: float, *, unheard: bool) -> None:
        self._pass_on(self._game.link(player, uncertainty, unheard=unheard))

    def obey(self, command: Command) -> None:
        game, announcer = self._game, self._host.announcer
        match command:
            case Command.START | Command.RESUME if self.phase is Phase.READY:
                announcer.drop_all_but(self._welcome)
                self._starting = True
                if not self._host.party.names.ask():
                    self._start()
            case Command.PAUSE:
                self._pass_on(game.pause())
                announcer.interrupt(Line("Paused.", of_event=True))
                self._host.invite(Command.RESUME)
            case Command.RESUME:
                self._pass_on(game.resume())
                cards = (
                    self._host.script.cards(self.view())[:-1] if game.board.standing.stack else []
                )
                announcer.interrupt("Here we are again.", *cards)
            case Command.NEXT:
                self._pass_on(game.next_card())
            case Command.SLOWER | Command.FASTER:
                self._pass_on(game.slower() if command is Command.SLOWER else game.faster())
            case Command.UNDO:
                self.correct(None)
            case Command.REDO:
                self._corrected(game.redo(), "put back")
            case Command.CARDS:
                announcer.interrupt(*self._host.script.cards(self.view()))
            case Command.SCORE:
                announcer.interrupt(*self._host.script.scores(self.view()), *self.party.status())
            case Command.REPLAY:
                self._pass_on(game.pause())
                self.party.replay.play_last()
                self._host.invite(Command.RESUME if game.paused else Command.AGAIN)
            case Command.SAVE:
                self.save(self._disputed())

    def correct(
        self,
        to: str | None,
        ruled: Ruled | None = None,
        *,
        missed: bool = False,
        redo: bool = False,
    ) -> None:
        """Without `ruled`, it is about the last verdict, or the stack that was last ruled on."""
        game = self._game
        if ruled:
            happened = game.correct(ruled, to, redo=redo)
        else:
            happened = game.reassign(to, missed=missed) if to else game.undo()
        self._corrected(happened, "give" if to else "put back" if redo else "take back")

    def save(self, of: float | None) -> None:
        """The round with that card in it, or else the latest."""
        reviews = (one for one in self._reviews if one.ruled.of == of)
        which = next(map(self._host.script.review, reviews), "It has the last cards")
        self.recorder.save_round(self.corrections.amendments, of, which)

    def stop(self) -> None:
        """End with the scores as they stand, if any game had begun."""
        if self.phase in (Phase.PLAYING, Phase.PAUSED):
            self._keep()
            self._pass_on(self._game.stop())

    def _corrected(self, happened: Sequence[Event], how: str) -> None:
        known = self.corrections.learnt
        self._pass_on(happened)
        if not happened:
            self._host.announcer.say(f"There is nothing to {how}.")
        elif any(one not in known for one in self.corrections.learnt):
            self._host.announcer.say("Now I know that noise.")

    def _disputed(self) -> float | None:
        """The card last ruled on or corrected, unless a call has been missed since."""
        ledger = self._game.board.ledger
        cards = [ledger.cases[number].of for number in ledger.touched[-1:]]
        cards += [one.of for one in self._game.missed if one.onset > self._corrected_at]
        return max(filter(self.recorder.holds, cards), default=None)

    def _keep(self) -> None:
        if self._attended:
            self._host.keep_game(self.party.unfinished())

    @property
    def _present(self) -> float:
        """This moment in the room, on the game's clock."""
        return self._host.equipment.source.now() - self._origin

    def _start(self) -> None:
        announcer = self._host.announcer
        self.party.introduce()
        if not self._host.settings.rules.clock:
            announcer.say("Each card waits for a call.")
            self._host.invite(Command.NEXT)
        self._say_whose_round()
        if self._left:
            script, view = self._host.script, self.view()
            announcer.say(*script.scores(view), *script.cards(view)[:-1])
        else:
            announcer.say(phrases.FIRST_CARD)
        self._starting, self._started = False, True
        self._game.hold(BEFORE_FIRST_CARD)
        self._pass_on(self._game.start())

    def _pass_on(self, events: Sequence[Event]) -> None:
        if not events:
            return
        self.recorder.note(events)
        self.corrections.note(events)
        moved = any(isinstance(one, Reveal | Verdict | Corrected | Paused | Over) for one in events)
        if moved:
            self._reviews = tuple(self._game.reviews())
            self.recorder.keep_from(min((one.ruled.of for one in self._reviews), default=None))
        for event in events:
            if isinstance(event, Verdict | Reveal | Paused | Over):
                self._show()
            self._commentary.report(event)
            self.party.note(event)
            self._withheld.append(event)
            if not self._host.announcer.withholding:
                self._show()
            if isinstance(event, Corrected):
                self._corrected_at = event.at
            if isinstance(event, Paced) and not event.automatic:
                self._keep_pace(event.pace)
        if moved and not any(isinstance(event, Over) and event.unfinished for event in events):
            self._keep()
        if any(isinstance(event, Reveal | Resumed) for event in events):
            self._game.shown(self._present)
        if any(isinstance(event, Won | Tie | Corrected) for event in events):
            self._say_whose_round()

    def _show(self) -> None:
        while self._withheld:
            event = self._withheld.pop(0)
            self._view = self._view.after(event)
            self._host.tell(event)
            if isinstance(event, Press) and not self.party.is_muffled(event):
                self._host.tell(Overheard((event.player,), event.key, understood=True))

    def _say_whose_round(self) -> None:
        host, waiting = self._host, self._game.board.waiting
        shared = {host.equipment.columns[name] for name in waiting}
        playing = [
            n
            for n, column in host.equipment.columns.items()
            if column in shared and n not in waiting
        ]
        if playing and self._game.turn:
            host.announcer.say(Line(host.script.round_of(playing), Chime.YOUR_TURN))

    def _keep_pace(self, pace: float) -> None:
        """A pace that follows the table has only come to this for the moment."""
        if not self._host.settings.auto_pace:
            self._host.change(lambda settings: settings.with_values(pace=pace))
