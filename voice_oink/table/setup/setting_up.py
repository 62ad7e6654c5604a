"""Set-up, as a screen sees it: who plays and how, tried out on the real microphones."""

import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from queue import SimpleQueue

from voice_oink.block import Block
from voice_oink.errors import OinkError
from voice_oink.game.cards import OINK
from voice_oink.heard import Command, OneSound, Utterance
from voice_oink.hearing.recognise.recogniser import Recogniser
from voice_oink.hearing.voices.voice import ONE_SOUND, TAKES_NEEDED
from voice_oink.settings import Settings
from voice_oink.sound.live.devices import Device, Input
from voice_oink.sound.live.source import LiveSource
from voice_oink.sound.live.trouble import OUT_OF_PLAY, Fault, Trouble
from voice_oink.store.settings_file import save_settings
from voice_oink.store.voices import delete_voice
from voice_oink.table.audio.calibration import sockets
from voice_oink.table.audio.check import MicrophoneCheck, State
from voice_oink.table.audio.claim import first_shout, open_every_microphone
from voice_oink.table.audio.devices import find_microphones, heard_in_mono
from voice_oink.table.audio.listening import listen
from voice_oink.table.audio.phones import Phones
from voice_oink.table.enroll.at_microphone import enroll_at_microphone
from voice_oink.table.enroll.enrollment import Enrollment
from voice_oink.table.feedback import Meters, overheard
from voice_oink.table.news import Levels, Notice, Overheard
from voice_oink.table.setup.draft import (
    shared,
    with_changed_player,
    with_devices_named,
    with_keys,
    without_claims,
    without_microphones,
    without_player,
)
from voice_oink.table.setup.survey import KnownVoices, Survey, as_sentence
from voice_oink.table.setup.view import Claim, Course, KeyStyle, SetupView, Teaching, Way

SetupNews = SetupView | Levels | Notice | Overheard


class SettingUp:
    """The page gives `run` a thread, which calls `tell`, and asks for things through `do`.

    The terminal asks one question at a time, so it calls the same methods itself, and listens
    only to `hear_takes`.
    """

    def __init__(
        self,
        settings: Settings,
        recogniser: Callable[[], Recogniser],
        tell: Callable[[SetupNews], None],
        phones: Phones | None = None,
    ) -> None:
        self.settings = settings
        self._phones = phones
        self._recogniser = recogniser
        self._tell = tell
        self._inbox: SimpleQueue[Callable[[SettingUp], None]] = SimpleQueue()
        self._asked = threading.Event()
        self._devices: list[Device] = []
        self.mono: list[Device] = []
        """The devices whose two channels were heard to be one."""
        self._known = KnownVoices(self._notice)
        self._survey = Survey(settings, (), self._known, phones=phones)
        self._states: dict[Input, State] = {}
        self._trouble: str | None = None
        self._claim: Claim | None = None
        self._enrolling: list[tuple[Enrollment, Input]] = []
        self._meters = Meters({})
        self._shown: SetupView | None = None
        self._reopen = self._look = True
        self._finished = self._closed = False

    def do(self, job: Callable[["SettingUp"], None]) -> None:
        self._inbox.put(job)
        self._asked.set()

    def close(self) -> None:
        """Make `run` return, from any thread."""
        self._closed = True
        self._asked.set()

    def run(self) -> bool:
        """Listen until set-up is left. True if that was to play, with `settings`."""
        while not (self._finished or self._closed):
            if self._look:
                self.look_for_microphones()
            self._reopen = False
            self._show()
            try:
                self._listen()
            except OinkError as error:
                self._trouble, self._claim, self._enrolling = str(error), None, []
                self._show()
                self._asked.wait()
                self._look = True
            self._serve()
        return self._finished

    @property
    def view(self) -> SetupView:
        teaching = _teaching(self._enrolling[0][0]) if self._enrolling else None
        view = self._survey.view(self._states)
        return replace(view, no_microphone=self._trouble, claim=self._claim, teaching=teaching)

    def look_for_microphones(self) -> None:
        self._devices, self._trouble = find_microphones()
        if not self._claim:  # Whoever is about to shout mustn't be kept waiting.
            self.mono = heard_in_mono(self._devices)
        self._look = False
        self._take_stock()
        self.edit(lambda settings: with_devices_named(settings, self._survey.picked))

    def edit(self, change: Callable[[Settings], Settings]) -> None:
        self.settings = change(self.settings)
        self._take_stock()

    def change_player(self, place: int, changes: dict[str, object]) -> None:
        if "name" in changes and self._one_sound(place) is OneSound.ANY:
            changes = {"one_sound": OneSound.ANY, **changes}  # It is stored under the old name.
        self.edit(lambda settings: with_changed_player(settings, self._seat(place), changes))

    def choose_keys(self, place: int, style: KeyStyle) -> None:
        self.edit(lambda settings: with_keys(settings, self._seat(place), style))

    def keys_for_all(self) -> None:
        """Those who make one sound get a switch."""
        players = enumerate(self.settings.players)
        switching = [p.name for place, p in players if self._one_sound(place) is not OneSound.OFF]
        self.edit(lambda settings: without_microphones(settings, switching))

    def remove(self, place: int) -> None:
        self.stop()
        self.edit(lambda settings: without_player(settings, self._seat(place)))

    def look_again(self) -> None:
        self._reopen = self._look = True

    def claim(self, place: int) -> None:
        self._claim = Claim(self._seat(place), listening=False)
        self.look_again()

    def share(self, way: Way, names: Collection[str] = ()) -> None:
        """By default, for those at one microphone who can't be told apart yet."""
        names = names or (self._survey.sharing.names if self._survey.sharing else ())
        self.stop()
        if way is Way.VOICES:
            for place, player in enumerate(self.settings.players):
                voice = self._survey.voices.get(player.name)
                if player.name in names and not (voice and voice.takes):
                    self.teach(place, Course.VOICE)
        elif names:
            self.edit(lambda settings: shared(settings, names, way))

    def teach(self, place: int, course: Course) -> None:
        name, microphone = self.settings.players[self._seat(place)].name, self._survey.picked[place]
        if not microphone:
            raise OinkError(f"{name} needs a microphone for that.")
        labels = {
            Course.VOICE: (OINK,),
            Course.CALLS: self.settings.rules.calls,
            Course.ONE_SOUND: (ONE_SOUND,),
            Course.COMMANDS: tuple(Command),
        }[course]
        self._enrolling.append((Enrollment(name, labels), microphone))
        self._reopen = True

    def hear_takes(self, said: Callable[[str], None]) -> None:
        """Listen to the next player who is to teach, until they are done or something is asked."""
        enrollment, microphone = self._enrolling[0]
        if not enrollment.done:
            enroll_at_microphone(
                enrollment, microphone, said, self._recogniser(), self._asked.is_set
            )
        self._reread_voices()
        if enrollment.done:
            del self._enrolling[0]
            voice = self._survey.voices.get(enrollment.name)
            if ONE_SOUND in enrollment.labels and voice and voice.knows(ONE_SOUND):
                place = [player.name for player in self.settings.players].index(enrollment.name)
                self.change_player(place, {"one_sound": OneSound.ENROLLED})

    def keep_take(self) -> None:
        if self._enrolling:
            self._enrolling[0][0].keep()

    def skip_sound(self) -> None:
        if self._enrolling:
            self._enrolling[0][0].skip()

    def stop(self) -> None:
        """Give up waiting for a shout or a take."""
        if self._claim or self._enrolling:
            self._claim, self._enrolling, self._reopen = None, [], True

    def forget(self, place: int) -> None:
        """Their takes go. A choice of any sound needs none, and stays."""
        choice = OneSound.ANY if self._one_sound(place) is OneSound.ANY else None
        delete_voice(self.settings.players[place].name)
        self._reread_voices()
        self.change_player(place, {"one_sound": choice})

    def finish(self) -> None:
        if self._survey.problem:
            raise OinkError(self._survey.problem)
        self.settings = with_devices_named(self.settings, self._survey.picked)
        self._finished = True
        with suppress(OinkError):  # The table tries again as it opens, and says why it can't.
            save_settings(without_claims(self.settings))

    def _listen(self) -> None:
        if self._enrolling:
            self.hear_takes(lambda _: self._show())
        elif self._claim and self._devices:
            self._hear_claim(self._claim.place)
        else:
            self._claim = None
            self._hear_players()

    def _hear_players(self) -> None:
        inputs = self._survey.in_use
        check = MicrophoneCheck(sockets(inputs), self._recogniser() if inputs else None)
        self._meters = Meters(self._survey.columns)
        with LiveSource(inputs, speaker=False) as source:
            for block in self._blocks(source):
                for said in check.hear(block):
                    self._overhear(inputs[said.channel - 1], said)
                self._note_states(inputs, [report.state for report in check.reports()])
                if levels := self._meters.measure(block):
                    self._tell(levels)
        with suppress(OinkError):  # Without stored gains, a game learns them as it goes.
            check.save(self._notice)

    def _hear_claim(self, place: int) -> None:
        with ExitStack() as stack:
            source, inputs = open_every_microphone(self._survey.devices, stack)
            self._claim = self._claim and Claim(place, listening=True)
            if found := first_shout(inputs, self._blocks(source)):
                one, state = found
                self._states[one], where = state, self._survey.described(one)
                self.stop()
                self.change_player(place, {"device": where.device, "channel": where.channel})

    def _blocks(self, source: LiveSource) -> Iterator[Block]:
        """The audio, for as long as it is these microphones that are wanted."""
        return listen(source, until=self._moving_on, trouble=self._note_trouble, serve=self._serve)

    def _moving_on(self) -> bool:
        return self._reopen or self._finished or self._closed

    def _note_trouble(self, trouble: Trouble) -> None:
        if trouble.kind in OUT_OF_PLAY:
            self._trouble = trouble.message
            self.edit(without_claims)
            self._look |= self._reopen
        elif trouble.kind is Fault.BACK:
            self.look_again()  # Its name may have changed.
        elif trouble.kind is Fault.MONO and not self._claim:
            self._notice(trouble.message)

    def _serve(self) -> None:
        self._asked.clear()
        while not self._inbox.empty():
            try:
                self._inbox.get()(self)
            except OinkError as error:
                self._notice(as_sentence(str(error)))
        self._show()

    def _reread_voices(self) -> None:
        self._known = KnownVoices(self._notice)
        self._take_stock()

    def _take_stock(self) -> None:
        before = self._survey
        self._survey = Survey(self.settings, self._devices, self._known, self.mono, self._phones)
        self._meters = Meters(self._survey.columns)
        self._reopen |= before.in_use != self._survey.in_use

    def _overhear(self, one: Input, said: Utterance) -> None:
        if shown := overheard(said, self._survey.names_at(one)):
            self._tell(shown)
            if said.command is Command.START:
                self.do(SettingUp.finish)

    def _note_states(self, inputs: tuple[Input, ...], states: list[State]) -> None:
        """What was learnt of a microphone outlasts its being opened again."""
        for one, state in zip(inputs, states, strict=True):
            known = self._states.get(one, State.MUTED) is not State.MUTED
            if not known or state not in (State.WAITING, State.MUTED):
                self._states[one] = state

    def _one_sound(self, place: int) -> OneSound:
        return self.view.seats[self._seat(place)].one_sound

    def _seat(self, place: int) -> int:
        if not 0 <= place < len(self.settings.players):
            raise OinkError("That player has left the table.")
        return place

    def _show(self) -> None:
        if (view := self.view) != self._shown:
            self._shown = view
            self._tell(view)

    def _notice(self, text: str) -> None:
        self._tell(Notice(text))


def _teaching(enrollment: Enrollment) -> Teaching:
    name, label, told = enrollment.name, enrollment.label or "", enrollment.feedback
    return Teaching(
        name, label, enrollment.have, TAKES_NEEDED, enrollment.prompt, told.text, told.odd
    )
