"""One game at the live table, from the welcome to the result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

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
from voice_oink.heard import Command, Heard, Progress
from voice_oink.sound.speech.chimes import Chime
from voice_oink.table.announcer import phrases
from voice_oink.table.announcer.announcer import Line
from voice_oink.table.announcer.commentary import Commentary
from voice_oink.table.corrections import Corrections
from voice_oink.table.news import Overheard, Phase, View
from voice_oink.table.pipeline import Pipeline
from voice_oink.table.play.host import Host
from voice_oink.table.recording.recorder import Recorder

BREATH = 0.1
"""Seconds between the announcer's last word and the next card. A guess."""

BEFORE_FIRST_CARD = 1.0
"""The least time before the first card, in which hearing finds the room's noise floor."""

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


class LiveGame:
    """It has a hearing of its own, so that its recording is all that a replay needs."""

    def __init__(self, host: Host, pipeline: Pipeline, plan: Plan, played: int) -> None:
        config, seed = pipeline.config, plan.seed + played
        deck = list(host.equipment.deck or shuffled(config.rules, seed, host.settings.cards))
        self.pipeline = pipeline
        self.corrections = Corrections(pipeline, host.equipment.recogniser.network)
        self.recorder = Recorder(
            config,
            plan.record,
            writer=host.recording,
            saver=host.storing,
            tell=host.tell,
            say=host.announcer.say,
        )
        self._host = host
        self._game = Game(config.players, config.rules, deck, seed, exact=plan.exact)
        self._view = View(seats=host.seats())
        self._withheld: list[Event] = []
        """In listening mode a card, and all after it, is kept from the screens until it is said."""
        self._started = False
        self._now = 0.0
        self._origin = 0.0
        """The source's time at the game's zero."""
        self._welcome = Line(phrases.WELCOME_BACK if played else phrases.WELCOME)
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
    def commands(self) -> tuple[Command, ...]:
        idle = (Command.NEXT,) if self._host.settings.rules.clock else _PACE
        return tuple(command for command in _OFFERED[self.phase] if command not in idle)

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
            turn=game.turn,
            missed=tuple(game.missed),
            recording=str(self.recorder.folder) if self.recorder.folder else None,
        )

    def hear(self, heard: Heard, origin: float, *, behind: bool) -> None:
        """While hearing is `behind`, the next card is put off a step at a time."""
        self._origin = origin
        if isinstance(heard, Progress):
            past_this_step = heard.now - self._now + 0.001 if behind else 0
            self._game.hold(BREATH if self._host.announcer.holding else past_this_step)
            self._now = heard.now
            if any(player.phone for player in self._host.settings.players):
                self._game.trails = max(0.0, self._present - heard.now)
        self._pass_on(self._game.hear(heard))

    def shown(self, at: float) -> None:
        """A screen has drawn the open card. In listening mode it is meant to be late."""
        if not self._host.settings.listening:
            self._game.shown(at - self._origin)

    def tick(self, now: float) -> None:
        if self._host.announcer.owes_late_caption:
            self._game.shown(self._present)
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
            case Command.START:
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
            case Command.CARDS:
                announcer.interrupt(*self._host.script.cards(self.view()))
            case Command.SCORE:
                announcer.interrupt(*self._host.script.scores(self.view()))
            case Command.SAVE:
                self.recorder.save_round(self.corrections.amendments)

    def correct(self, to: str | None, *, missed: bool = False) -> None:
        known = self.corrections.learnt
        happened = self._game.reassign(to, missed=missed) if to else self._game.undo()
        self._pass_on(happened)
        if not happened:
            self._host.announcer.say(f"There is nothing to {'give' if to else 'take back'}.")
        elif any(one not in known for one in self.corrections.learnt):
            self._host.announcer.say("Now I know that noise.")

    def stop(self) -> None:
        """End with the scores as they stand, if any game had begun."""
        if self.phase in (Phase.PLAYING, Phase.PAUSED):
            self._pass_on(self._game.stop())

    @property
    def _present(self) -> float:
        """This moment in the room, on the game's clock."""
        return self._host.equipment.source.now() - self._origin

    def _start(self) -> None:
        announcer = self._host.announcer
        announcer.drop_all_but(self._welcome)
        if not self._host.settings.rules.clock:
            announcer.say("Each card waits for a call.")
            self._host.invite(Command.NEXT)
        self._say_whose_round()
        announcer.say(phrases.FIRST_CARD)
        self._started = True
        self._game.hold(BEFORE_FIRST_CARD)
        self._pass_on(self._game.start())

    def _pass_on(self, events: Sequence[Event]) -> None:
        if not events:
            return
        self.recorder.note(events)
        self.corrections.note(events)
        for event in events:
            if isinstance(event, Verdict | Reveal | Paused | Over):
                self._show()
            self._commentary.report(event)
            self._withheld.append(event)
            if not self._host.announcer.withholding:
                self._show()
            if isinstance(event, Paced):
                self._keep_pace(event.pace)
        if any(isinstance(event, Reveal | Resumed) for event in events):
            self._game.shown(self._present)
        if any(isinstance(event, Won | Tie | Corrected) for event in events):
            self._say_whose_round()

    def _show(self) -> None:
        while self._withheld:
            event = self._withheld.pop(0)
            self._view = self._view.after(event)
            self._host.tell(event)
            if isinstance(event, Press):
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
        self._host.change(lambda settings: settings.with_values(pace=pace))
