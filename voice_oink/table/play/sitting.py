"""An evening at the table: the practice round, then one game after another."""

import math
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial

from voice_oink.heard import Command
from voice_oink.hearing.commands import PHRASES
from voice_oink.sound.live.trouble import OUT_OF_PLAY, Fault, Trouble
from voice_oink.table.announcer import phrases
from voice_oink.table.news import Phase, View
from voice_oink.table.pipeline import Pipeline
from voice_oink.table.play.faults import Faults
from voice_oink.table.play.helping import say_help
from voice_oink.table.play.host import Host
from voice_oink.table.play.keeping import ANSWERS, QUESTION, Keeping
from voice_oink.table.play.live_game import LiveGame, Plan
from voice_oink.table.play.practice import Practice

LAST_WORDS = 8.0
"""Seconds that the result and the goodbye may take before the table closes regardless. A guess."""

SLOW_DEAL = 1.5
"""Seconds of getting a game ready after which the table would think that it wasn't heard. A
guess."""


class Sitting:
    def __init__(self, host: Host, plan: Plan) -> None:
        self.faults = Faults(host)
        self.keeping = Keeping(host)
        self._host = host
        self._plan = plan
        self._games = 0
        self._tally = Counter(plan.tally)
        self._paused_by_fault = False
        self._helping = self._afresh = False
        self._invited_again = False
        self._idle_since = math.inf
        self._closes_by = math.inf
        self._dealing = False
        self._learnt_from: LiveGame | None = None
        self._excuses_at = math.inf
        if plan.asks:
            host.party.take_up(host.left_game())
        self.stage: Practice | LiveGame
        if host.settings.practice:
            self.stage = Practice(host)
        else:
            self._deal(Pipeline(host.equipment.recogniser, host.config()))

    @property
    def done(self) -> bool:
        leaving = self._closes_by < math.inf
        return leaving and (not self._host.announcer.holding or self._now >= self._closes_by)

    @property
    def commands(self) -> tuple[Command, ...]:
        if self._closes_by < math.inf:
            return ()
        if self.keeping.asking:
            return (*ANSWERS, Command.QUIT)
        return (
            (Command.QUIT,) if self._dealing else (*self.stage.commands, Command.HELP, Command.MENU)
        )

    def view(self) -> View:
        view = self.stage.view()
        return replace(
            view,
            tally=dict(self._tally + Counter(view.winners)),
            pace=view.pace or self._host.settings.rules.pace,
            commands={command: PHRASES[command][0] for command in self.commands},
            speech=self._host.settings.speech,
            by_voice=self._host.by_voice,
            question=QUESTION if self.keeping.asking else None,
            faults=self.faults.shown(),
            help=tuple(phrases.rules(self.stage.pipeline.config.rules)) if self._helping else (),
        )

    def obey(self, command: Command) -> None:
        if command in (Command.PAUSE, Command.RESUME):
            self._paused_by_fault = False
        if command not in self.commands:
            return
        self._helping = command is Command.HELP
        if command is Command.QUIT:
            self._quit()
        elif self.keeping.asking:
            self.keeping.answer(yes=command is Command.SAVE)
        elif command is Command.HELP:
            self._help()
        elif command is Command.START and self.stage.view().going_on:
            self._games, self._afresh = 0, True
            self._host.announcer.interrupt()
            self._prepare()
        elif command is Command.AGAIN:
            self._host.announcer.interrupt()
            self._prepare()
        else:
            self.stage.obey(command)
        if command is Command.SCORE:
            self._host.announcer.say(*self._host.script.evening(self.view()), *self.faults.spoken())

    @property
    def game(self) -> LiveGame | None:
        """The game, while its verdicts can be corrected."""
        correctable = Command.UNDO in self.commands
        return self.stage if isinstance(self.stage, LiveGame) and correctable else None

    def start(self) -> None:
        """They have asked to start already, but a game that was left is still offered first."""
        if not self.stage.view().going_on:
            self.obey(Command.START)

    def trouble(self, trouble: Trouble) -> None:
        if not self.faults.note(trouble):
            return
        announcer = self._host.announcer
        if trouble.kind in OUT_OF_PLAY:
            if Command.PAUSE in self.commands:
                self.obey(Command.PAUSE)
                self._paused_by_fault = True
            announcer.interrupt(self.faults.aloud(trouble.kind, trouble.inputs))
        elif trouble.kind is Fault.BACK:
            if self._paused_by_fault and not self.faults.any_lost:
                self.obey(Command.RESUME)
            announcer.say(self.faults.aloud(trouble.kind, trouble.inputs))
        elif trouble.kind in (Fault.SILENT, Fault.MONO):
            if self.stage.view().phase is not Phase.PLAYING:
                announcer.say(self.faults.aloud(trouble.kind, trouble.inputs))
        elif trouble.kind is Fault.SLEPT and Command.PAUSE in self.commands:
            self.stage.obey(Command.PAUSE)
            if not self._plan.asks:
                self.stage.obey(Command.RESUME)

    def tick(self) -> None:
        self.faults.tick()
        self.stage.tick(self._now)
        if self.keeping.asking:
            self.keeping.tick(self._now)
        elif self._dealing:
            if self._now >= self._excuses_at and self.commands:
                self._excuses_at = math.inf
                self._host.announcer.say("One moment.")
        elif isinstance(self.stage, Practice):
            if self.stage.finished and self.commands:
                self._end_practice()
        elif self.stage.phase is Phase.OVER and self.commands:
            self._wait_for_another(self.stage)

    def keep_waiting(self) -> None:
        """Somebody is still making up their mind."""
        self._idle_since = self._now
        self.keeping.keep_waiting()

    def close(self) -> None:
        self._closes_by = -math.inf
        self._learn_from_game(then=self.keeping.store)
        self._clear_table()

    @property
    def _now(self) -> float:
        return self._host.equipment.source.now()

    def _help(self) -> None:
        if Command.PAUSE in self.commands:
            self.stage.obey(Command.PAUSE)
        say_help(self._host, self.commands)

    def _clear_table(self) -> None:
        if isinstance(self.stage, LiveGame):
            try:
                self.stage.stop()
            finally:
                self.stage.recorder.close()

    def _end_practice(self) -> None:
        if self.keeping.undecided:
            self.keeping.ask()
            return
        self.keeping.store()
        self._host.end_practice()
        self._prepare()

    def _learn_from_game(self, then: Callable[[], None]) -> None:
        """Only when it is left, because until then a correction can be undone."""
        game = self.stage
        if isinstance(game, LiveGame) and game is not self._learnt_from and game.corrections.learnt:
            self._learnt_from = game
            self._host.learn(game.corrections.learnt.copy, then)
        else:
            then()

    def _prepare(self) -> None:
        """A game's hearing takes seconds to study the voices, so the last one listens meanwhile."""

        def ready(pipeline: Future[Pipeline]) -> None:
            self._dealing = False
            if self._closes_by == math.inf:
                self._tally += Counter(self.stage.view().winners)
                self._clear_table()
                self._deal(pipeline.result())

        def study() -> None:
            self.keeping.store()
            host.learning.do(partial(Pipeline, host.equipment.recogniser, host.config()), ready)

        host = self._host
        if isinstance(self.stage, LiveGame):
            self.stage.party.leave()
        self._dealing, self._excuses_at = True, self._now + SLOW_DEAL
        self._learn_from_game(then=study)

    def _deal(self, pipeline: Pipeline) -> None:
        waits = self._plan.asks and not (self._games or self._afresh)
        left = self._host.left_game() if waits else None
        self.stage = game = LiveGame(self._host, pipeline, self._plan, self._games, left)
        if not waits:
            game.obey(Command.START)
        else:
            self._host.announcer.say(*[phrases.RECORDING] if game.recorder.folder else [])
            self._host.announcer.say(*game.party.greeting())
            self._host.invite(Command.RESUME if left else Command.START)
            if left and self._host.takes_words:
                self._host.announcer.say(f"For a new one, say {phrases.how_to(Command.START)}.")
        self._games += 1
        self._invited_again = False

    def _wait_for_another(self, game: LiveGame) -> None:
        if game.party.celebrating and not self._plan.linger:
            return
        if game.party.match_goes_on and not self._plan.asks:
            if not self._host.announcer.busy:
                self.obey(Command.AGAIN)
            return
        unasked = self._host.memory.wanted is None and self._plan.linger
        if unasked and game.corrections.learnt:
            self.keeping.ask()
            self._invited_again = False
            return
        if not self._invited_again:
            self._invited_again, self._idle_since = True, self._now
            if self._plan.linger:
                self._host.invite(Command.AGAIN, Command.QUIT)
        if self._plan.linger and self._host.announcer.busy:
            self.keep_waiting()
        if self._now - self._idle_since >= self._plan.linger:
            self._closes_by = self._now + LAST_WORDS

    def _quit(self) -> None:
        self._host.announcer.interrupt()
        if isinstance(self.stage, LiveGame):
            self.stage.stop()
        self._host.announcer.say(phrases.GOODBYE)
        self._closes_by = self._now + LAST_WORDS
