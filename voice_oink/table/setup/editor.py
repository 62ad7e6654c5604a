"""Every change that set-up can make, whoever asks for it. It opens no microphone."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path

from voice_oink.block import Samples
from voice_oink.errors import OinkError
from voice_oink.game.cards import OINK
from voice_oink.heard import Command, OneSound
from voice_oink.hearing.voices.voice import ONE_SOUND, TAKES_NEEDED
from voice_oink.settings import Entrant, Settings
from voice_oink.sound.live.devices import Device, Input
from voice_oink.store.recordings import delete_recordings, recordings_of
from voice_oink.store.records import clear_records, move_record, records_path
from voice_oink.store.settings_file import change_settings
from voice_oink.store.unfinished_file import forget_unfinished
from voice_oink.store.voices import change_voice, delete_voice
from voice_oink.table.announcer.phrases import spoken_names
from voice_oink.table.audio.check import State
from voice_oink.table.audio.phones import Phones
from voice_oink.table.enroll.enrollment import Enrollment, taught
from voice_oink.table.setup import draft, roster
from voice_oink.table.setup.survey import KnownVoices, Survey
from voice_oink.table.setup.view import Claim, Course, Deletion, KeyStyle, SetupView, Teaching, Way


class Editor:
    def __init__(
        self,
        settings: Settings,
        notice: Callable[[str], None],
        phones: Phones | None,
        *,
        remember: bool,
    ) -> None:
        """If it is to `remember`, each change is stored as it is made."""
        self.settings = settings
        self.mono: list[Device] = []
        """The devices whose two channels were heard to be one."""
        self.voices: tuple[str, ...] = ()
        """Those that the host can have."""
        self._has_records = records_path().is_file()
        self.renamed: list[tuple[str, str | None]] = []
        """Each old name with its new one, or with None once its player is deleted."""
        self.unsaid: list[str] = []
        """Answers to what was asked for by voice, sound or switch."""
        self.reopening = True
        """Other microphones are wanted, or the same ones for something else."""
        self._notice = notice
        self._phones = phones
        self._remember = remember
        self._devices: list[Device] = []
        self._known = KnownVoices(notice)
        self.survey = Survey(settings, (), self._known, phones=phones)
        self._states: dict[Input, State] = {}
        self._trouble: str | None = None
        self._claim: Claim | None = None
        self._enrolling: list[tuple[Enrollment, Input]] = []
        self._deletion: Deletion | None = None
        self._look = True
        self._finished = self._length_chosen = False

    @property
    def view(self) -> SetupView:
        return replace(
            self.survey.view(self._states),
            no_microphone=self._trouble,
            claim=self._claim,
            teaching=_teaching(self._enrolling[0][0]) if self._enrolling else None,
            deletion=self._deletion,
            voices=self.voices,
            has_records=self._has_records,
        )

    def edit(self, change: Callable[[Settings], Settings]) -> None:
        self.settings = roster.without_doubles(change(self.settings))
        self._take_stock()
        # Whoever has keys for every call needs no share in a microphone.
        while (sharing := self.survey.sharing) and (
            eased := draft.with_keyed_player_unplugged(self.settings, sharing.names)
        ):
            self.settings = eased
            self._take_stock()
        self._keep()

    def change_rules(self, changes: Mapping[str, object]) -> None:
        self._length_chosen |= "cards" in changes
        self.reopening |= "voice" in changes  # Set-up speaks with it too.
        self.edit(lambda settings: draft.with_changed_rules(settings, changes))

    def change_player(self, place: int, changes: Mapping[str, object]) -> None:
        rest, seat = dict(changes), self.view.seats[self._seat(place)]
        if isinstance(name := rest.get("name"), str):
            del rest["name"]
            self._rename(place, name)
        if rest.get("one_sound") == OneSound.ENROLLED and not self._knows_one_sound(place):
            del rest["one_sound"]
            self.teach(place, Course.ONE_SOUND)
        if rest:
            self.edit(lambda settings: draft.with_changed_player(settings, place, rest))
        if rest.get("channel", 1) is None and seat.key_style not in draft.WITHOUT_VOICE:
            one_sound = seat.one_sound is not OneSound.OFF
            self.choose_keys(place, KeyStyle.SWITCH if one_sound else KeyStyle.CALLS)

    def choose_keys(self, place: int, style: KeyStyle) -> None:
        self.edit(lambda settings: draft.with_style(settings, self._seat(place), style))

    def keys_for_all(self) -> None:
        """For tonight only. Those who make one sound get a switch."""
        seats = zip(self.settings.players, self.view.seats, strict=True)
        switching = [player.name for player, seat in seats if seat.one_sound is not OneSound.OFF]
        self.edit(lambda settings: draft.unplugged_for_tonight(settings, switching))

    def remove(self, place: int) -> None:
        self.stop()
        self.edit(lambda settings: roster.left_out(settings, self._seat(place)))

    def call_back(self, name: str) -> None:
        self.edit(lambda settings: roster.called_back(settings, name))

    def join_by_sound(self, column: int, takes: tuple[Samples, ...]) -> None:
        """A phone is one player's already, so there the sound is theirs."""
        host = next(p for p in self.settings.players if self.survey.columns.get(p.name) == column)
        newcomer = Entrant(roster.new_name(self.settings), host.device, host.channel)
        player = replace(host, one_sound=None) if host.phone else newcomer
        seated = roster.joined(self.settings, player)
        change_voice(player.name, lambda voice: taught(voice, ONE_SOUND, takes))
        self._known = KnownVoices(self._notice)
        self._welcome(seated, player.name, "That is your sound.")

    def join_by_switch(self, key: str) -> None:
        player = Entrant(roster.new_name(self.settings), channel=None, switch_key=key)
        self._welcome(roster.joined(self.settings, player), player.name, "That is your switch.")

    def look_again(self) -> None:
        self.reopening = self._look = True

    def claim(self, place: int) -> None:
        self._claim = Claim(self._seat(place), listening=False)
        self.look_again()

    def share(self, way: Way, names: Collection[str] = ()) -> None:
        """By default, for those at one microphone who can't be told apart yet."""
        names = names or (self.survey.sharing.names if self.survey.sharing else ())
        self.stop()
        if way is Way.VOICES:
            for place, player in enumerate(self.settings.players):
                voice = self.survey.voices.get(player.name)
                if player.name in names and not (voice and voice.takes):
                    self.teach(place, Course.VOICE)
        elif names:
            self.edit(lambda settings: draft.shared(settings, names, way))

    def teach(self, place: int, course: Course) -> None:
        name, microphone = self.settings.players[self._seat(place)].name, self.survey.picked[place]
        if not microphone:
            raise OinkError(f"{name} needs a microphone for that.")
        labels = {
            Course.VOICE: (OINK,),
            Course.CALLS: self.settings.rules.calls,
            Course.ONE_SOUND: (ONE_SOUND,),
            Course.COMMANDS: tuple(Command),
        }[course]
        if all(enrollment.name != name for enrollment, _ in self._enrolling):
            self._enrolling.append((Enrollment(name, labels), microphone))
        self.reopening = True

    def keep_take(self) -> None:
        if self._enrolling:
            self._enrolling[0][0].keep()

    def skip_sound(self) -> None:
        if self._enrolling:
            self._enrolling[0][0].skip()

    def stop(self) -> None:
        """Give up waiting for a shout, a take, or a yes to deleting."""
        self._deletion = None
        if self._claim or self._enrolling:
            self._claim, self._enrolling, self.reopening = None, [], True

    def forget(self, place: int) -> None:
        """Their takes go. A choice of any sound needs none, and stays."""
        any_sound = self.view.seats[self._seat(place)].one_sound is OneSound.ANY
        delete_voice(self.settings.players[place].name)
        self._reread_voices()
        self.change_player(place, {"one_sound": OneSound.ANY if any_sound else None})

    def recordings_of(self, name: str) -> list[Path]:
        known = (*self.settings.players, *self.settings.resting)
        return recordings_of([name, *(n for p in known if p.name == name for n in p.formerly)])

    def ask_to_delete(self, name: str) -> None:
        self._deletion = Deletion(name, tuple(map(str, self.recordings_of(name))))

    def confirm_deletion(self, *, recordings: bool) -> None:
        if self._deletion:
            self.delete(self._deletion.name, recordings=recordings)

    def delete(self, name: str, *, recordings: bool) -> None:
        """Only for a screen or a menu that has asked first."""
        self.stop()
        if recordings:
            delete_recordings(self.recordings_of(name))
        delete_voice(name)
        forget_unfinished(name)
        move_record(name, None)
        self.renamed.append((name, None))
        self._known = KnownVoices(self._notice)
        self.edit(lambda settings: roster.without(settings, name))

    def clear_records(self) -> None:
        """Only for a screen or a menu that has asked first."""
        clear_records()
        self._has_records = False

    def finish(self) -> None:
        if self.survey.problem:
            raise OinkError(self.survey.problem)
        self.settings = draft.with_devices_named(self.settings, self.survey.picked)
        self._finished = True
        self._keep()

    def _rename(self, place: int, name: str) -> None:
        old, settings = (
            self.settings.players[place].name,
            roster.renamed(self.settings, place, name),
        )
        self.renamed.append((old, settings.players[place].name))
        self._known = KnownVoices(self._notice)
        self.edit(lambda _: settings)

    def _welcome(self, settings: Settings, name: str, how: str) -> None:
        self.edit(lambda _: replace(settings, practice=True))
        spoken = spoken_names([player.name for player in self.settings.players])[name]
        self.unsaid.append(f"Welcome, {spoken}! {how}")

    def _knows_one_sound(self, place: int) -> bool:
        voice = self.survey.voices.get(self.settings.players[place].name)
        return voice is not None and voice.knows(ONE_SOUND)

    def _keep(self) -> None:
        """A length that a flag gave is for once."""

        def kept(stored: Settings) -> Settings:
            cards = self.settings.cards if self._length_chosen else stored.cards
            return draft.without_claims(replace(self.settings, cards=cards).lasting())

        try:
            if self._remember:
                change_settings(kept)
        except OinkError as error:
            self._remember = False
            self._notice(f"The settings won't be remembered. {error}")

    def _reread_voices(self) -> None:
        self._known = KnownVoices(self._notice)
        self._take_stock()

    def _take_stock(self) -> None:
        before = self.survey
        self.survey = Survey(self.settings, self._devices, self._known, self.mono, self._phones)
        self.reopening |= before.in_use != self.survey.in_use

    def _seat(self, place: int) -> int:
        if not 0 <= place < len(self.settings.players):
            raise OinkError("That player has left the table.")
        return place


def _teaching(enrollment: Enrollment) -> Teaching:
    name, label, told = enrollment.name, enrollment.label or "", enrollment.feedback
    return Teaching(
        name, label, enrollment.have, TAKES_NEEDED, enrollment.prompt, told.text, told.odd
    )
