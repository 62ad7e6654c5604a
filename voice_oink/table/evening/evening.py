"""A whole evening, as one state machine without I/O.

Theory of operation
-------------------
Inputs are what hearing reports, keys, commands, trouble with a device, and `tick`. Outputs go into
`out`: news for the screens, and requests for the shell (`effects.py`). The announcer holds what is
still to be said. Nothing here reads a clock, waits, or touches a device or a file.

The evening is always in one stage, and the `Agenda` takes it from each to the next:

    set-up --> practice --> ready --> playing <--> paused
      ^                       ^          |
      |                       +------ result --> closed
      +-- from any of them

A stage says which commands it takes. This class turns words, keys, one sound and one switch into
those commands, the same way in every stage. On top of any stage the menu may be open, or a question
may be waiting. Either pauses a game, and it goes on afterwards.

A spoken command that takes something away is asked back, because it may have been overheard talk.
Leaving a stage drops all that it still had to say.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import inf
from typing import Literal

from voice_oink.block import Samples
from voice_oink.game.events import SWITCH, Press
from voice_oink.heard import Command, Heard, OneSound, Utterance
from voice_oink.hearing.commands import PHRASES
from voice_oink.settings import Settings
from voice_oink.sound.live.trouble import OUT_OF_PLAY, Fault, Trouble
from voice_oink.table.evening import effects, phrases
from voice_oink.table.evening.agenda import Agenda
from voice_oink.table.evening.announcer import Announcer
from voice_oink.table.evening.family import Family
from voice_oink.table.evening.farmyard import Farmyard
from voice_oink.table.evening.keyboard import (
    DOUBLE_PRESS,
    MENU_BUTTON,
    REST,
    SWITCH_REST,
    Keyboard,
    meaning_of,
)
from voice_oink.table.evening.menu import REACTION, Item, Listing, SpokenMenu
from voice_oink.table.evening.playing import Playing
from voice_oink.table.evening.setting_up import SetUp
from voice_oink.table.evening.setup_menu import SetupMenu
from voice_oink.table.evening.stage import BaseStage, Plan, StageContext
from voice_oink.table.feedback import overheard
from voice_oink.table.news import Phase, SetupView, View
from voice_oink.table.pipeline import MENU

_ONWARD = (Command.RESUME, Command.START, Command.AGAIN, Command.SKIP)
"""In every phase but play, one of these is the way forward."""
_ONCE = (Command.PAUSE, Command.NEXT, Command.UNDO, Command.REDO)
"""A key that bounces or is held must not give these twice."""
_DIGITS = tuple("123456789")


class Evening:
    def __init__(self, settings: Settings, plan: Plan, stored: Settings | None = None) -> None:
        """Settings that differ from those `stored` are stored once they are used."""
        self.plan, self.world, self.out = plan, effects.World(), effects.Outbox()
        self.family = Family(settings, stored or settings, self.world, self.out)
        self.announcer = Announcer(self.world, self.out)
        self.menu = SpokenMenu(self.announcer, self.world)
        self.context = StageContext(
            plan, self.world, self.out, self.family, self.announcer, self.menu
        )
        self.keyboard = Keyboard()
        self.extras: Callable[[], list[Item]] = list
        """A screen's own items for set-up's menu."""
        self.agenda = Agenda(self.context)
        self._asked_back: Listing | None = None

    @property
    def stage(self) -> BaseStage:
        return self.agenda.stage

    @property
    def closed(self) -> bool:
        closes_by = self.agenda.closes_by
        return closes_by < inf and (not self.announcer.holding or self.world.now >= closes_by)

    @property
    def is_waiting(self) -> bool:
        """Between two stages."""
        return type(self.stage) is BaseStage

    @property
    def setup(self) -> SetUp | None:
        return self.stage if isinstance(self.stage, SetUp) else None

    @property
    def game(self) -> Playing | None:
        """While its verdicts can be corrected."""
        return self.stage if isinstance(self.stage, Playing) and self.stage.started else None

    @property
    def farmyard(self) -> Farmyard | None:
        """Between games, once an animal lives there."""
        stage = self.stage
        return stage.farmyard if isinstance(stage, Playing) and stage.view().farm else None

    @property
    def commands(self) -> tuple[Command, ...]:
        if self.agenda.closes_by < inf:
            return ()
        if question := self.menu.question:
            return (*filter(None, (item.command for item in question.items)), Command.QUIT)
        own = () if self.stage.done else self.stage.commands
        return (*own, Command.QUIT, Command.HELP, Command.MENU) if own else (Command.QUIT,)

    def view(self) -> View | SetupView:
        menu, asked = self.menu.view(), self.menu.question
        question = asked.view() if asked else None
        if setup := self.setup:
            caption = self.announcer.caption if self.announcer.busy else ""
            return replace(setup.setup_view(), menu=menu, question=question, caption=caption)
        view, settings = self.stage.view(), self.family.settings
        commands = (Command.CHOOSE, *self.commands) if menu else self.commands
        return replace(
            view,
            pace=view.pace or settings.rules.pace,
            commands={command: PHRASES[command][0] for command in commands},
            caption=self.announcer.caption,
            speech=settings.speech,
            by_voice=self.context.by_voice,
            menu=menu,
            question=question,
            faults=self.agenda.faults.shown(),
            help=tuple(phrases.rules(self.stage.rules)) if self.stage.helping else (),
            recording=self.world.recording,
        )

    def set_up(self, setup: SetUp | None = None) -> None:
        """Go to set-up, and from there to the table. With a `setup` of one's own, end after it."""
        self.agenda.begin(self.agenda.set_up(setup))

    def sit_down(self) -> None:
        self.agenda.begin(self.agenda.at_the_table(asked_to_start=False))

    def close(self) -> None:
        """End now, with the scores if a game is on."""
        self.agenda.begin(None)

    def tick(self) -> None:
        self.announcer.speech, self.menu.dwell = self.settings.speech, self.settings.scan_seconds
        for pressed in self.keyboard.singles(self.world.now):
            self.stage.press(pressed)
        self.agenda.faults.tick()
        self.stage.tick()
        if self.menu.tick():
            self._say_what_next()
        self.agenda.tick()
        self.announcer.tick()

    @property
    def settings(self) -> Settings:
        return self.family.settings

    def set_speech(self, speech: bool) -> None:
        self.family.change(replace(self.settings, speech=speech))
        self.announcer.speech = speech
        if not speech:
            self.out.ask(effects.PlaySound("hush"))

    def command(self, command: Command, *, spoken: bool = False, onset: float = inf) -> None:
        """One that is not `spoken` is from a button or a key, and can't have been overheard."""
        menu, question = self.menu, self.menu.question
        if command is Command.PAUSE and not question:
            self.stage.paused_for = None
        if command is Command.CHOOSE and menu.listing:
            menu.choose_offered(min(onset, self.world.now))
        elif question and (answer := question.item_for(command)):
            menu.choose(answer)
        elif command is Command.MENU:
            self._open_menu("")
        elif command not in self.commands:
            return
        elif command is Command.VERDICTS and self.game:
            self._pause_for("menu")
            self._show_menu("", self.game.disputes.verdicts(self._go_on))
        elif command is Command.QUIT and spoken:
            self._ask_back("Do you want to stop playing?", self._quit)
        elif asked := self.stage.asks_back(command, spoken=spoken):
            self._ask_back(*asked)
        else:
            menu.close()
            self._obey(command)

    def hear(self, heard: Heard, sound: Samples | None = None) -> None:
        """`sound` is an utterance's audio."""
        is_command = isinstance(heard, Utterance) and self._take_as_command(heard)
        self.stage.hear(heard, sound, is_command=is_command)

    def key(self, key: str, at: float) -> None:
        rest = self.keyboard.press(key, at)
        if pressed := meaning_of(key, self.settings.players, at):
            self._player_key(pressed, rest)
        else:
            self._table_key(key, at, rest)

    def button(self, phone: str, button: str, at: float) -> None:
        """A phone has a button for the menu, so in play its switch never waits for a double."""
        rest = self.keyboard.press(f"{phone} {button}", at)
        in_play = self.stage.phase in (Phase.PLAYING, Phase.PRACTICE) and not self.menu.listing
        for player in (one for one in self.settings.players if one.phone == phone):
            if button == MENU_BUTTON and player.switch_key and not self.menu.listing:
                self._open_menu(player.name)
            elif button not in (meaning for _, meaning in player.keys):
                return
            elif button != SWITCH or not in_play:
                self._player_key(Press(at, player.name, button), rest)
            elif rest > DOUBLE_PRESS:
                self.stage.press(Press(at, player.name, button))

    def trouble(self, trouble: Trouble) -> None:
        if self.setup:
            self.setup.trouble(trouble)
        elif not self.agenda.faults.note(trouble):
            return
        elif trouble.kind in OUT_OF_PLAY:
            self._pause_for("fault")
            self.announcer.interrupt(self.agenda.faults.aloud(trouble.kind, trouble.inputs))
        elif trouble.kind is Fault.SLEPT and Command.PAUSE in self.stage.commands:
            for command in (Command.PAUSE,) if self.plan.asks else (Command.PAUSE, Command.RESUME):
                self.stage.obey(command)
        elif trouble.kind in (Fault.BACK, Fault.SILENT, Fault.MONO):
            if (
                self.stage.paused_for == "fault"
                and not self.agenda.faults.any_lost
                and not self.menu.question
            ):
                self._obey(Command.RESUME)
            if trouble.kind is Fault.BACK or self.stage.phase is not Phase.PLAYING:
                self.announcer.say(self.agenda.faults.aloud(trouble.kind, trouble.inputs))

    # Commands.

    def _obey(self, command: Command) -> None:
        self.stage.helping = command is Command.HELP
        if command in (Command.PAUSE, Command.RESUME, Command.HELP):
            self.stage.paused_for = None
        if command is Command.QUIT:
            self._quit()
        elif command is Command.HELP:
            self._help()
        elif command in self.stage.commands:
            self.stage.obey(command)
        if command is Command.SCORE:
            self.announcer.say(*self.agenda.faults.spoken())

    def _quit(self) -> None:
        self.close()
        self.announcer.say(phrases.GOODBYE)

    def _help(self) -> None:
        if Command.PAUSE in self.stage.commands:
            self.stage.obey(Command.PAUSE)
        lines = self.setup.everything() if self.setup else self.context.help(self.commands)
        self.announcer.interrupt(*lines, *phrases.rules(self.stage.rules))

    def _ask_back(self, question: str, yes: Callable[[], None]) -> None:
        """No, or no answer, leaves all as it was."""
        before = self.menu.question if self.menu.question is not self._asked_back else None
        self._pause_for("menu")

        def no() -> None:
            self._go_on(partial(self.context.ask, before) if before else lambda: None)
            if not before and self.stage.phase is not Phase.PLAYING:
                self._say_what_next()

        answers = [
            Item("No", no, Command.RESUME),
            Item("Yes", partial(self._go_on, yes), Command.CHOOSE),
        ]
        if self.stage.paused_for == "menu":
            answers.append(Item("Stay paused", self._stay_paused, Command.PAUSE))
        self._asked_back = Listing(question, answers)
        self.context.ask(self._asked_back)

    def _pause_for(self, reason: Literal["menu", "fault"]) -> None:
        if Command.PAUSE in self.stage.commands:
            self.stage.obey(Command.PAUSE)
            self.stage.paused_for = reason
        elif self.stage.paused_for and reason == "fault":
            self.stage.paused_for = reason

    def _go_on(self, chosen: Callable[[], object]) -> None:
        """Do what was chosen. A game that was paused only for the choice goes on."""
        if self.stage.paused_for == "menu":
            self._obey(Command.RESUME)
        chosen()

    def _stay_paused(self) -> None:
        self.stage.paused_for = None
        self._say_what_next()

    def _say_what_next(self) -> None:
        self.stage.paused_for = None if self.stage.paused_for == "menu" else self.stage.paused_for
        if self.setup:
            self.announcer.say_while_true(self.setup.what_next)
        elif onward := self._onward():
            self.stage.invite(onward)

    def _onward(self) -> Command | None:
        return next((command for command in _ONWARD if command in self.commands), None)

    # Words, keys, one sound and one switch.

    def _take_as_command(self, said: Utterance) -> bool:
        """Show what was heard, and act on it if it is meant for the table."""
        seating, onset = self.family.seating, self.world.origin + said.onset
        gesture = said.command is MENU and seating.has_one_sound(said.voice)
        # In set-up not every voice is known, so any sound but a player's own may be anybody's.
        whose = said.voice if said.one_sound or gesture or not self.setup else None
        if shown := overheard(replace(said, voice=whose), seating.names_on(said.channel)):
            self.out.append(replace(shown, text="their sound") if gesture else shown)
        if said.voice and said.voice in seating.voices and (gesture or said.one_sound):
            # If any sound counts as theirs, more talk would answer yes, so it must not confirm.
            own = not gesture and seating.voices[said.voice].one_sound is OneSound.ENROLLED
            if self._own_sign(said.voice, onset, confirms=own):
                return True
            if gesture and self.menu.rested(onset):
                self._open_menu(said.voice)
            return gesture
        if not (command := said.command):
            return False
        # Echo cancelling removes our own voice. For a yes, also check when we said the words.
        is_yes = self.menu.question and command in (Command.CHOOSE, Command.SAVE)
        ours = self.announcer.may_have_echoed if is_yes else self.announcer.was_read_out
        if not ours(onset, PHRASES[command]) and not (is_yes and onset < self.menu.asked_at):
            if command is Command.START and command not in self.commands and not self.menu.question:
                command = self._onward() or command
            self.command(command, spoken=True, onset=onset)
        return True

    def _player_key(self, pressed: Press, rest: float) -> None:
        if pressed.key != SWITCH and rest >= REST:
            self.stage.press(pressed)
        elif pressed.key == SWITCH and rest >= SWITCH_REST:
            taken = self._own_sign(pressed.player, pressed.at, confirms=True)
            if not taken and self.menu.rested(pressed.at) and self.keyboard.doubles(pressed):
                self._open_menu(pressed.player)

    def _own_sign(self, player: str, at: float, *, confirms: bool) -> bool:
        """A player's one sound or switch chooses in their menu, and says yes to a question."""
        menu = self.menu
        yes = menu.question and not menu.listing and menu.question.item_for(Command.CHOOSE)
        if menu.answers_to(player):
            menu.choose_offered(at)
        elif yes and confirms and at > menu.asked_at + REACTION and not self.setup:
            menu.choose(yes)
        else:
            return False
        return True

    def _table_key(self, key: str, at: float, rest: float) -> None:
        menu, rested = self.menu, rest >= REST
        command = {its: command for command, its in self.settings.keys.items()}.get(key)
        if menu.listing and key in _DIGITS:
            menu.choose(
                dict(zip(_DIGITS, menu.listing.items, strict=False)).get(key) if rested else None
            )
        elif key == "enter" and (menu.listing or Command.CHOOSE in self.commands):
            if rested:
                self.command(Command.CHOOSE, onset=at)
        elif self.setup and not menu.question and command not in (Command.MENU, Command.HELP):
            if not menu.listing and rest >= SWITCH_REST:
                self.setup.joining.spare_key(key)
        elif command is None or (command in _ONCE and not rested):
            return
        elif command in (Command.PAUSE, Command.NEXT) and (onward := self._onward()):
            self.command(
                command if command is Command.NEXT and command in self.commands else onward
            )
        elif command is not Command.QUIT or self.stage.phase is not Phase.PLAYING:
            self.command(command)

    def _open_menu(self, player: str) -> None:
        if self.menu.question:
            self._show_menu(player, self.menu.question)
        elif self.setup:
            close = Item("Close the menu", partial(self.setup.say_back, "The menu is closed."))
            record = "Stop recording" if self.world.record else "Record the games"
            extras = [close, Item("Help", self._help), *self.extras()]
            extras += [Item(record, self.setup.record), Item("Quit", self._quit)]
            self._show_menu(player, SetupMenu(self.setup, extras).main())
        elif self.commands:
            self._pause_for("menu")
            self._show_menu(player, self._main_menu())

    def _show_menu(self, player: str, listing: Listing) -> None:
        by_words = f"Say {phrases.how_to(Command.CHOOSE)}, or press Enter,"
        how = "Choose" if player else by_words if self.context.by_voice else "Press Enter"
        self.menu.open_for(player, listing, f"{how} when you hear what you want.")

    def _main_menu(self) -> Listing:
        view = self.stage.view()
        words = phrases.MENU_ITEMS | ({Command.START: "Start a new game"} if view.going_on else {})
        offered = {*self.commands, *[Command.PAUSE] * (self.stage.paused_for == "menu")}
        offered -= set() if view.undoes else {Command.UNDO}
        items = [Item(text, partial(self._pick, c)) for c, text in words.items() if c in offered]
        if farmyard := self.farmyard:
            items.insert(1, Item("The farm", farmyard.menu))
        if self.plan.has_set_up:
            items.insert(-1, Item("Set-up", self.set_up))
        return Listing("Menu.", items)

    def _pick(self, command: Command) -> Listing | None:
        if command is Command.VERDICTS and self.game:
            return self.game.disputes.verdicts(self._go_on)
        if command is Command.PAUSE:
            self._stay_paused()
        elif command in (Command.RESUME, Command.HELP, Command.QUIT):
            self._obey(command)
        else:
            self._go_on(partial(self.command, command))
        return self.menu.question
