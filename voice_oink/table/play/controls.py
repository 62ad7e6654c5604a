"""Running the table: by words, by keys, or by one sound or switch through the spoken menu."""

from collections.abc import Callable
from functools import partial

from voice_oink.game.events import SWITCH, Press
from voice_oink.heard import Command, Utterance
from voice_oink.table.announcer import phrases
from voice_oink.table.announcer.phrases import MENU_ITEMS
from voice_oink.table.keyboard import Keyboard
from voice_oink.table.menu import Item, Listing, SpokenMenu
from voice_oink.table.news import Phase
from voice_oink.table.pipeline import MENU
from voice_oink.table.play.host import Host
from voice_oink.table.play.keeping import ANSWERS
from voice_oink.table.play.live_game import LiveGame
from voice_oink.table.play.sitting import Sitting
from voice_oink.table.play.verdict_menu import verdict_menu

_ONWARD = (Command.RESUME, Command.START, Command.AGAIN, Command.SKIP)
"""In every phase but play, one of these is the way forward."""

_STAY_PAUSED = (Command.PAUSE, Command.RESUME, Command.HELP, Command.QUIT)
"""After any other choice, a game that the menu paused goes on."""

_ONCE = (Command.PAUSE, Command.NEXT, Command.UNDO, Command.REDO)
"""A key that bounces or is held must not give these twice."""


class Controls:
    """Times are on the source's clock."""

    def __init__(self, host: Host, sitting: Sitting, set_up: Callable[[], None] | None) -> None:
        self.keyboard = Keyboard(host.settings.players)
        self.menu = SpokenMenu(host.announcer, by_voice=host.by_voice)
        self._host = host
        self._sitting = sitting
        self._set_up = set_up
        self._commands = {key: command for command, key in host.settings.keys.items()}
        self._paused_by_menu = False

    def command(self, command: Command) -> None:
        """From a button, or any other source that can't be mistaken."""
        if command is Command.CHOOSE:
            self.menu.choose_offered(self._host.equipment.source.now())
        elif command not in self._sitting.commands:
            self._sitting.obey(command)
        elif command is Command.MENU:
            self._open("", self._main_menu)
        elif command is Command.VERDICTS:
            self._open("", self._verdicts)
        else:
            self.menu.close()
            self._sitting.obey(command)

    def hear(self, said: Utterance, onset: float) -> bool:
        """Act on a sound if it is meant for the table, and say whether it was."""
        gesture = said.command is MENU and self._host.has_one_sound(said.voice)
        if (gesture or said.one_sound) and self.menu.answers_to(said.voice):
            self.menu.choose_offered(onset)
        elif gesture and said.voice:
            self._ask_for_menu(said.voice, onset)
        elif said.command:
            if not self._host.announcer.was_naming(said.command, onset):
                self._spoken(said.command, onset)
        else:
            return False
        return True

    def key(self, key: str, at: float) -> Press | None:
        """Act on a key, or return it if it is a call."""
        if not self.keyboard.owns(key):
            self._table_key(key, at)
            return None
        pressed = self.keyboard.press(key, at)
        if not pressed or pressed.key != SWITCH:
            return pressed
        if self.menu.answers_to(pressed.player):
            self.menu.choose_offered(at)
        elif self.menu.rested(at) and self.keyboard.doubles(pressed):
            self._ask_for_menu(pressed.player, at)
        return None

    def tick(self, now: float) -> None:
        if self.menu.is_open:
            self._sitting.keep_waiting()
            if not self.menu.tick(now):
                self._host.invite(self._onward() or Command.QUIT)

    def _onward(self) -> Command | None:
        return next((command for command in _ONWARD if command in self._sitting.commands), None)

    def _table_key(self, key: str, at: float) -> None:
        command, rested = self._commands.get(key), self.keyboard.rested(key, at)
        if self.menu.takes(key):
            if rested:
                self.menu.choose_by_key(key, at)
        elif command is None or (command in _ONCE and not rested):
            return
        elif command is Command.NEXT and command in self._sitting.commands:
            self.command(command)
        elif command in (Command.PAUSE, Command.NEXT) and (onward := self._onward()):
            self.command(onward)
        elif command is not Command.QUIT or self._sitting.view().phase is not Phase.PLAYING:
            self.command(command)

    def _spoken(self, command: Command, onset: float) -> None:
        if command is Command.START and command not in self._sitting.commands:
            command = self._onward() or command
        if command is Command.CHOOSE:
            self.menu.choose_offered(onset)
        elif command is Command.QUIT and Command.PAUSE in self._sitting.commands:
            # It ends the evening, so one mishearing mustn't be enough.
            self.command(Command.PAUSE)
            stay = f"say {phrases.how_to(Command.RESUME)}"
            self._host.announcer.interrupt(f"Paused. To leave, say that again. To stay, {stay}.")
        elif command in self._sitting.commands:
            self.command(command)

    def _ask_for_menu(self, player: str, onset: float) -> None:
        if not self.menu.is_open and self._sitting.commands and self.menu.rested(onset):
            self._open(player, self._main_menu)

    def _open(self, player: str, listing: Callable[[], Listing | None]) -> None:
        if not self.menu.is_open:
            self._paused_by_menu = Command.PAUSE in self._sitting.commands
        self._sitting.obey(Command.PAUSE)
        if first := listing():
            self.menu.open(player, first, self._host.settings.scan_seconds)

    def _main_menu(self) -> Listing:
        view = self._sitting.view()
        commands = {*view.commands, *[Command.PAUSE][: self._paused_by_menu]}
        if view.ledger.latest() is None:
            commands.discard(Command.UNDO)
        words = ANSWERS if view.question else MENU_ITEMS
        if view.going_on:
            words = {**words, Command.START: "Start a new game"}
        items = [Item(text, partial(self._pick, c)) for c, text in words.items() if c in commands]
        if self._set_up and not view.question:
            items.insert(-1, Item("Set-up", self._set_up))
        return Listing("Menu.", items)

    def _verdicts(self) -> Listing | None:
        game = self._sitting.stage
        return (
            verdict_menu(game, self._host.script, self._go_on)
            if isinstance(game, LiveGame)
            else None
        )

    def _pick(self, command: Command) -> Listing | None:
        if command is Command.VERDICTS:
            return self._verdicts()
        self._paused_by_menu &= command not in _STAY_PAUSED
        self._go_on(partial(self._sitting.obey, command))
        if command is Command.PAUSE:
            self._host.invite(Command.RESUME)
        return None

    def _go_on(self, chosen: Callable[[], object]) -> None:
        if self._paused_by_menu:
            self._sitting.obey(Command.RESUME)
        self._host.announcer.interrupt()
        chosen()
