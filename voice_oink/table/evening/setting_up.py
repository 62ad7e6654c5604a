"""Set-up: who plays and how, tried out on the real microphones. Each change is stored at once."""

from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Any

from voice_oink.block import Samples
from voice_oink.errors import OinkError
from voice_oink.game.history import Record
from voice_oink.game.rules import MOST_PLAYERS
from voice_oink.heard import Command, Heard, OneSound, Utterance
from voice_oink.hearing.voices.voice import ONE_SOUND
from voice_oink.settings import Entrant, Settings, check_values
from voice_oink.sound.live.devices import Input
from voice_oink.sound.live.trouble import OUT_OF_PLAY, Fault, Trouble
from voice_oink.table.audio.check import ADVICE, State
from voice_oink.table.audio.devices import mono_advice, offered, worth_offering
from voice_oink.table.evening import effects, phrases, roster
from voice_oink.table.evening.deck_editor import DeckEditor
from voice_oink.table.evening.family import unclaimed
from voice_oink.table.evening.joining import Joining
from voice_oink.table.evening.menu import Item, Listing, yes_or_no
from voice_oink.table.evening.stage import BaseStage, StageContext
from voice_oink.table.evening.teaching import Teacher
from voice_oink.table.feedback import overheard
from voice_oink.table.news import InputView, KeyStyle, Notice, SeatSetup, SetupView
from voice_oink.table.pipeline import GameConfig, hearing_out
from voice_oink.wording import capital, count, listed

WELCOME = "Hello, and welcome to the farmyard!"
TO_READ = 60.0
"""Seconds for which a question about deleting waits: time to read a list of folders."""
_SETTLED = (State.HEARD, State.QUIET, State.CLIPPING)


class Course(StrEnum):
    """What a player can teach the game."""

    VOICE = "Learn my voice"
    CALLS = "Learn my own sounds"
    ONE_SOUND = "Learn my one sound"
    COMMANDS = "Learn my commands"


class SetUp(BaseStage):
    """Its methods raise an OinkError for a change that can't be made."""

    def __init__(self, context: StageContext, *, listens: bool = True) -> None:
        """One that is typed `listens` only to teach a voice or to find a microphone."""
        super().__init__(context)
        self.teachers: list[Teacher] = []
        self.claiming: Entrant | None = None
        self.must_look = False
        self._listens = listens
        self._asked_for: effects.Open | None = None
        self._opened: effects.Open | None = None
        self._hearing: object = None
        """What the hearing that is in use knows of the voices."""
        self._clashes: list[str] = []
        self._broken: str | None = None
        self.joining = Joining(context, self.edit, self.say_back)
        self.decks = DeckEditor(context, self.edit)
        if listens:
            self._looked(None)
            self.announcer.say(WELCOME)
            self.announcer.say_while_true(self.everything)

    @property
    def settings(self) -> Settings:
        return self.family.settings

    @property
    def commands(self) -> tuple[Command, ...]:
        return (Command.START,)

    def player(self, player_id: str) -> Entrant:
        if player := next((one for one in self.settings.everybody if one.id == player_id), None):
            return player
        raise OinkError("That player has left the table.")

    def edit(self, change: Callable[[Settings], Settings]) -> None:
        settings = change(self.settings)
        check_values(settings)
        self.family.change(settings)
        self._broken = None
        # Whoever has keys for every call needs no share in a microphone.
        for player in self.settings.people:
            if player.name in self.seating.sharing and roster.key_style(player) not in roster.ALOUD:
                self.family.change(roster.unplugged(self.settings, player, switch=False))
        if self.context.menu.listing:  # As when a phone joins. It may offer what is no longer so.
            self.context.menu.close()
            self.say_back("Something has changed.")

    def change_rules(self, values: Mapping[str, Any]) -> None:
        self.edit(partial(roster.with_rules, values=values))

    def choose_keys(self, player: Entrant, style: KeyStyle) -> None:
        self.edit(partial(roster.with_keys, player=player, style=style))

    def record(self) -> None:
        """On or off, for this evening."""
        self.world.record = not self.world.record
        self.say_back(f"Recording is {'on' if self.world.record else 'off'}.")

    def look_again(self) -> None:
        self.must_look = True

    def add_player(self) -> None:
        self.edit(partial(roster.with_player, is_blank=self.family.is_blank))

    def remove(self, player: Entrant) -> None:
        self.stop()
        self.edit(partial(roster.left_out, player=player))

    def change_player(self, player: Entrant, values: Mapping[str, Any]) -> None:
        values, voice = dict(values), self.family.voice(player)
        if "name" in values:
            self.edit(
                lambda now: roster.renamed(now, player, values.pop("name"), self.family.is_blank)
            )
        if values.get("one_sound") is OneSound.ENROLLED and not voice.knows(ONE_SOUND):
            del values["one_sound"]
            self.teach(player, Course.ONE_SOUND)
        if values.get("channel", 1) is None:
            switch = voice.one_sound is not OneSound.OFF
            self.edit(partial(roster.unplugged, player=player, switch=switch))
        if values.get("team") is False:  # A team for today becomes somebody's own seat.
            values["stands_for"] = None
        self.edit(lambda settings: settings.changed(player, **values))

    def keys_for_all(self) -> None:
        """For today only. Those who make one sound get a switch."""
        self.family.change(self.settings)
        settings = self.settings
        for player in (one for one in settings.people if not one.phone):
            switch = self.family.voice(player).one_sound is not OneSound.OFF
            settings = roster.unplugged(settings, player, switch=switch)
        self.family.change_for_today(settings)

    def share(self, way: roster.Way) -> None:
        """For those at one microphone who can't be told apart yet."""
        self.stop()
        if (names := self.seating.sharing) and way is not roster.Way.VOICES:
            self.edit(partial(roster.shared, names=names, way=way))
        for player in self.settings.people if way is roster.Way.VOICES else ():
            if player.name in names and not self.seating.voices[player.name].takes:
                self.teach(player, Course.VOICE)

    def teach(self, player: Entrant, course: Course | Sequence[str]) -> None:
        if player.name not in self.seating.picked:
            raise OinkError(f"{player.name} needs a microphone for that.")
        courses: dict[object, Sequence[str]] = {
            Course.VOICE: [self.settings.rules.deck.main_call],
            Course.CALLS: self.settings.rules.calls,
            Course.ONE_SOUND: [ONE_SOUND],
            Course.COMMANDS: list(Command),
        }
        labels = courses[course] if isinstance(course, Course) else course
        if all(teacher.player.id != player.id for teacher in self.teachers):
            voice, save = self.family.past.voices.get(player.id), partial(self.family.teach, player)
            self.teachers.append(Teacher(self.context, player, labels, voice, save))

    def claim(self, player: Entrant, *, aloud: bool = False) -> None:
        """The microphone that is shouted into next is theirs."""
        name = self.seating.script.names.get(player.name)
        self.announcer.interrupt(
            *[f"{name}, shout into your microphone."] * (aloud and self._listens)
        )
        self.claiming, self.must_look = player, True

    def claimed(self, one: Input, state: State) -> None:
        player, self.claiming, self.world.states[one] = self.claiming, None, state
        if player:
            self.change_player(player, {"device": one.device.known_as, "channel": one.channel})
            self.say_back("Thank you.")

    def skip_take(self, *, keep: bool) -> None:
        if self.teachers:
            self.teachers[0].skip(keep=keep)

    def stop(self) -> None:
        """Give up waiting for a shout or a take."""
        if self.teachers:
            self.announcer.interrupt()
        self.claiming, self.teachers = None, []

    def forget_voice(self, player: Entrant) -> Listing:
        """This and the next two are questions, and only a yes does it."""

        def forget() -> None:
            any_sound = self.family.voice(player).one_sound is OneSound.ANY  # That needs no takes.
            self.family.teach(player, None)
            self.change_player(player, {"one_sound": OneSound.ANY} if any_sound else {})

        return yes_or_no("Forget all that I have learnt of this voice?", "Yes, forget it", forget)

    def clear_records(self) -> Listing:
        def clear() -> None:
            self.family.past.records = dict.fromkeys(self.family.past.records, Record())
            self.out.ask(
                effects.ClearRecords(), lambda _: self.say_back("The records are cleared.")
            )

        return yes_or_no(
            "Clear everybody's records?", "Yes, clear them", clear, "This can't be undone."
        )

    def delete(self, player: Entrant, ask: Callable[[Listing], None]) -> None:
        name = player.name if phrases.is_harmless(player.name) else "this player"

        def deleted(_: None) -> None:
            self.family.forget(player)
            self.say_back(f"{capital(name)} is deleted.")

        def delete(recordings: bool) -> None:
            self.stop()
            self.out.ask(effects.Delete(player, recordings), deleted)

        def found(folders: Sequence[Path]) -> None:
            notes = ["Their voice, their options and their games go. This can't be undone."]
            items = list(yes_or_no("", "Yes, delete", partial(delete, False)).items)
            if folders:
                notes += [f"Their voice is also in {count(len(folders), 'recording')}:"]
                items.append(Item("Delete, and the recordings too", partial(delete, True)))
            ask(Listing(f"Delete {name}?", items, [*notes, *map(str, folders)], TO_READ))

        self.out.ask(effects.FindRecordings(player), found)

    def finish(self) -> None:
        if self.seating.problem or self.decks.busy:
            raise OinkError(self.seating.problem or "Finish with the deck first.")
        self.family.change(self._with_devices_named())
        self.done = True

    def obey(self, command: Command) -> None:
        if self.seating.problem or self.decks.busy:
            self.say_back("We can't start yet.")
        else:
            self.finish()

    def say_back(self, text: str) -> None:
        """Answer what was asked for by voice, sound or switch."""
        if not self._listens:
            self.out.append(Notice(text))
        elif not self.teachers:
            self.announcer.interrupt(text)
            self.announcer.say_while_true(self.what_next)

    def what_next(self) -> list[str]:
        """Who is playing, what stands in the way, and how each of them can go on."""
        script, problem = self.seating.script, self.seating.problem
        lines = [f"Playing today: {script.who(list(script.names)) or 'nobody yet'}."]
        lines += [*([problem] if problem else []), *(menus := self.context.menu_invitations())]
        if self.context.takes_words:
            lines += [] if problem else [f"To play, say {phrases.how_to(Command.START)}."]
            lines.append(f"To change anything, say {phrases.how_to(Command.MENU)}.")
        elif not menus:
            lines.append(f"For the menu, press {phrases.key(self.settings.keys[Command.MENU])}.")
        return lines

    def everything(self) -> list[str]:
        lines, room = self.what_next(), len(self.settings.players) < MOST_PLAYERS
        if room and self.seating.columns:
            lines.append("To play with just one sound, make any sound three times.")
        lines += ["To play with a switch, press it three times."] * room
        again = f"To hear this again, say {phrases.how_to(Command.HELP)}."
        return [*lines, again] if self.context.by_voice else lines

    def tick(self) -> None:
        """See that the right microphones are open, and that hearing knows the players' voices."""
        if self.teachers and self.teachers[0].tick(listening=self._opened == self._wanted()):
            self.teachers.pop(0)
        if self.claiming and self.announcer.busy:
            return
        if self.must_look:
            self.must_look = False
            self._asked_for = self._opened = self._broken = None
            self.out.ask(effects.FindMicrophones(for_set_up=not self.claiming), self._looked)
        elif (wanted := self._wanted()) != self._asked_for:
            self._asked_for, self._opened, self._hearing = wanted, None, None
            self.out.ask(
                wanted or effects.FindMicrophones(for_set_up=False),
                lambda _: setattr(self, "_opened", wanted),
                self._failed,
            )
        elif wanted and wanted.purpose == "set-up":
            self._keep_hearing_fit()

    def trouble(self, trouble: Trouble) -> None:
        if self.teachers:
            self.teachers[0].trouble(trouble)
        elif trouble.kind in OUT_OF_PLAY:
            self.world.no_microphone = trouble.message
            self.family.propose(unclaimed(self.settings))
        elif trouble.kind is Fault.BACK:
            self.must_look = True  # Its name may have changed.
        elif trouble.kind is Fault.MONO and not self.claiming:
            self.out.append(Notice(trouble.message))

    def hear(self, heard: Heard, sound: Samples | None, *, is_command: bool) -> None:
        inputs = self.seating.inputs
        if isinstance(heard, Utterance) and heard.channel <= len(inputs):
            shown, one = overheard(heard, ()), inputs[heard.channel - 1]
            if shown and shown.understood and self.world.states.get(one) not in _SETTLED:
                self.world.states[one] = State.HEARD
        self.joining.hear(heard, sound)

    def setup_view(self) -> SetupView:
        seating, world = self.seating, self.world
        on_offer = offered(world.devices, world.mono)
        inputs = [one for one in dict.fromkeys([*on_offer, *seating.inputs]) if not one.sender]
        warnings = [
            f"{listed(seating.names_on(column))}: {ADVICE[world.states[one]]}"
            for column, one in enumerate(seating.inputs, 1)
            if world.states.get(one) in (State.QUIET, State.CLIPPING, State.MUTED)
            and not one.sender
        ]
        # Both microphones of an adapter that is set to mono are found as one.
        for device in (one for one in worth_offering(world.devices) if one.may_be_adapter):
            shared = any(seating.picked[name] == Input(device) for name in seating.sharing)
            if Input(device, 2) not in on_offer and (shared or Input(device, 2) in seating.inputs):
                warnings.append(mono_advice(device))
        is_open = self._opened == self._wanted()
        return SetupView(
            self.settings,
            tuple(self._seat(player, inputs) for player in self.settings.players),
            tuple(_described(one, on_offer) for one in inputs),
            room=len(self.settings.players) < MOST_PLAYERS,
            problem=seating.problem,
            sharing=seating.sharing,
            ways=roster.ways_to_share(self.settings) if seating.sharing else (),
            no_microphone=self._broken or world.no_microphone,
            warnings=(*warnings, *self._clashes),
            claim=self.claiming.id if self.claiming else None,
            claim_is_heard=bool(self.claiming) and is_open,
            teaching=self.teachers[0].view(listening=is_open) if self.teachers else None,
            voices=world.host_voices,
            has_records=any(one != Record() for one in self.family.past.records.values()),
            hears_words=world.hears_words,
            record=world.record,
            together=seating.together,
            decks=dict(self.family.past.decks),
            editing=self.decks.stored if self.decks.is_open else None,
            known_calls=tuple(seating.known_words(self.decks.stored)),
        )

    def _seat(self, player: Entrant, inputs: list[Input]) -> SeatSetup:
        one, voice = self.seating.picked.get(player.name), self.family.voice(player)
        return SeatSetup(
            inputs.index(one) if one in inputs else None,
            self.world.states.get(one, State.WAITING) if one else None,
            roster.key_style(player),
            tuple(key for key, _ in player.keys),
            tuple(filter(voice.knows, voice.takes)),
            voice.one_sound,
        )

    def _wanted(self) -> effects.Open | None:
        if self.teachers and (one := self.seating.picked.get(self.teachers[0].player.name)):
            return effects.Open("teach", (one,), self.settings.voice)
        if self.claiming:
            return effects.Open("claim")
        inputs = () if self._broken else self.seating.inputs
        return effects.Open("set-up", inputs, self.settings.voice) if self._listens else None

    def _looked(self, _: None) -> None:
        self.family.reseat()
        self.family.propose(self._with_devices_named())
        self.claiming = self.claiming if self.world.devices else None

    def _failed(self, error: OinkError) -> None:
        self.stop()
        self._broken = str(error)
        if not self._listens:
            raise error

    def _keep_hearing_fit(self) -> None:
        config = hearing_out(GameConfig((), self.settings.rules, self.seating.microphones(), True))
        voices = [one.voices for one in config.microphones]
        known = [
            (v.name, v.one_sound, *map(len, v.takes.values())) for some in voices for v in some
        ]
        hearing = known, [one.longest for one in config.microphones], config.rules.deck
        if hearing != self._hearing:
            self._hearing = hearing
            self.out.ask(effects.Listen(config), lambda _: self.joining.listen(len(voices)))
            self.out.ask(effects.Work(self.seating.clashes), partial(setattr, self, "_clashes"))

    def _with_devices_named(self) -> Settings:
        """Store devices by name, because their numbers and the system's default can change."""
        settings = self.settings
        wired = {name: one.device for name, one in self.seating.picked.items() if not one.sender}
        for player in settings.players:
            if player.name in wired and (player.device or len(set(wired.values())) > 1):
                settings = settings.changed(player, device=wired[player.name].known_as)
        return settings


def _described(one: Input, on_offer: Sequence[Input]) -> InputView:
    name = one.device.lasting_name
    several = one.channel > 1 or one.device.is_server or Input(one.device, 2) in on_offer
    label = f"Microphone {one.channel} of {name}" if several else name
    return InputView(one.device.known_as, one.channel, label)
