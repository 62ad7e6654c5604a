"""A live table, as a screen sees it: news comes out, and commands and keys go in."""

import math
import secrets
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from voice_oink.errors import OinkError
from voice_oink.game.events import Resumed, Reveal
from voice_oink.game.review import Ruled
from voice_oink.heard import Command
from voice_oink.hearing.recognise.recogniser import Recogniser
from voice_oink.settings import Settings, check
from voice_oink.store.recordings import note_folder
from voice_oink.table.audio.equipment import Equipment
from voice_oink.table.audio.listening import read_once
from voice_oink.table.audio.model import find_recogniser
from voice_oink.table.enroll.learning import Memory
from voice_oink.table.news import Caption, News, Notice, Phase, View
from voice_oink.table.play.host import Host
from voice_oink.table.play.live_game import LiveGame, Plan
from voice_oink.table.play.loop import Loop
from voice_oink.table.recording.folder import check_folder
from voice_oink.table.setup.seating import open_equipment

Listener = Callable[[News], object]
OpenEquipment = Callable[
    [Settings, Callable[[], Recogniser], Callable[[str], None]], AbstractContextManager[Equipment]
]


class Table:
    """`open`, `run` and `step` are for one thread, which calls the listeners. The rest, for any."""

    def __init__(
        self,
        settings: Settings,
        seed: int | None = None,
        record: Path | None = None,
        *,
        asks: bool = True,
        linger: float | None = None,
        remember: bool = False,
        exact: bool = False,
        tally: Mapping[str, int] | None = None,
        memory: Memory | None = None,
        recogniser: Recogniser | None = None,
        set_up: Callable[[], None] | None = None,
        equipment: OpenEquipment = open_equipment,
    ) -> None:
        """A table that `asks` waits to be started, and by default for "play again" too."""
        check(settings)
        if linger is None:
            linger = math.inf if asks else 0.0
        seed = secrets.randbelow(1 << 32) if seed is None else seed
        self.view = View(tally=tally or {})
        self._settings = settings
        self._plan = Plan(seed, record, asks, linger, exact, self.view.tally, set_up)
        self._remember = remember
        self._memory = memory or Memory()
        self._recogniser = recogniser
        self._open_equipment = equipment
        self._listeners: list[Listener] = []
        self._inbox: SimpleQueue[Callable[[Loop], None]] = SimpleQueue()
        self._devices = ExitStack()
        self._loop: Loop | None = None
        self._caption = ""
        self._card_is_new = False
        self._card_view: View | None = None
        """The first view that has the open card in play."""
        self._closing = False

    @property
    def settings(self) -> Settings:
        """As they now are: play changes the pace and the speech, and ticks off the practice."""
        return self._loop.host.settings if self._loop else self._settings

    def subscribe(self, listener: Listener) -> None:
        """A listener should only queue what it is told."""
        self._listeners.append(listener)

    def open(self, progress: Callable[[int, int], None] = lambda done, total: None) -> None:
        """Load the model and open the devices. `progress` follows a download of the model."""

        def notice(text: str) -> None:
            self._tell(Notice(text))

        if self._plan.record:
            check_folder(self._plan.record)
        if self._plan.record and self._remember:
            with suppress(OinkError):  # An unwritable home is told of with the settings.
                note_folder(self._plan.record)
        find = partial(find_recogniser, notice, progress)
        with ExitStack() as stack:
            opening = self._open_equipment(
                self.settings, lambda: self._recogniser or find(), notice
            )
            host = Host(
                self.settings,
                stack.enter_context(opening),
                self._tell,
                self._remember,
                self._memory,
            )
            stack.callback(host.close)
            self._loop = Loop(host, self._plan)
            stack.callback(self._loop.sitting.close)
            host.greet()
            host.collect(None)  # Nothing is heard yet, and a fault is best known now.
            self._devices = stack.pop_all()

    def run(self) -> None:
        """Play until somebody quits or the table is closed."""
        try:
            if not self._loop and not self._closing:
                self.open()
            with self._devices:
                while self.step():
                    pass
        finally:
            last = self._loop.view() if self._loop else self.view
            self._show(replace(last, phase=Phase.CLOSED, commands={}, menu=None, recording=None))

    def step(self) -> bool:
        """Act on what has come since the last step. False when there is no more to do."""
        loop = self._loop
        if not loop or self._closing or loop.sitting.done:
            return False
        loop.tick(read_once(loop.host.equipment.source, partial(self._serve, loop)))
        self._show(loop.view())
        return True

    def close(self) -> None:
        """Make `run` return at once, after the scores if a game is on."""
        self._closing = True

    def command(self, command: Command) -> None:
        self._inbox.put(lambda loop: loop.controls.command(command))

    def start(self) -> None:
        """Start at once, unless there is a game to go on with."""
        self._inbox.put(lambda loop: loop.sitting.start())

    def choose(self, item: str) -> None:
        """Pick this from the spoken menu."""
        self._inbox.put(
            lambda loop: loop.controls.menu.choose_named(item, loop.host.equipment.source.now())
        )

    def press(self, key: str, ago: float = 0.0) -> None:
        if self._loop:
            at = self._loop.host.equipment.source.now() - ago
            self._inbox.put(lambda loop: loop.key(key, at))

    def shown(self, news: Iterable[News]) -> None:
        """A screen has just put this before the players. A card that came late gets its time."""
        view = self._card_view
        if self._loop and any(one is view for one in news):
            at = self._loop.host.equipment.source.now()
            self._inbox.put(lambda loop: loop.shown(at) if view is self._card_view else None)

    def correct(
        self,
        to: str | None,
        ruled: Ruled | None = None,
        *,
        missed: bool = False,
        redo: bool = False,
    ) -> None:
        """Give a player a stack: the one that is named, the one they `missed`, or else the last.

        With None, undo or `redo` the verdict.
        """
        self._in_game(lambda game: game.correct(to, ruled, missed=missed, redo=redo))

    def save(self, of: float) -> None:
        self._in_game(lambda game: game.save(of))

    def set_speech(self, speech: bool) -> None:
        self._inbox.put(lambda loop: loop.host.set_speech(speech))

    def _in_game(self, job: Callable[[LiveGame], None]) -> None:
        self._inbox.put(lambda loop: job(loop.sitting.game) if loop.sitting.game else None)

    def _serve(self, loop: Loop) -> None:
        while not self._inbox.empty():
            self._inbox.get()(loop)

    def _show(self, view: View) -> None:
        view = replace(view, caption=self._caption)
        if view != self.view:
            self.view = view
            if self._card_is_new:
                self._card_is_new, self._card_view = False, view
            self._tell(view)

    def _tell(self, news: News) -> None:
        if isinstance(news, Caption):
            self._caption = news.text
        elif isinstance(news, Reveal | Resumed):
            self._card_is_new = True
        for listener in self._listeners:
            listener(news)
