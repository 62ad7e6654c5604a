"""How some settings fit the microphones and the voices that this machine has."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from voice_oink.errors import OinkError
from voice_oink.game.callers import check_sharing
from voice_oink.game.rules import MOST_PLAYERS
from voice_oink.heard import OneSound
from voice_oink.hearing.voices.voice import ONE_SOUND
from voice_oink.settings import Entrant, Settings, check
from voice_oink.sound.live.devices import NO_MICROPHONE, Device, Input
from voice_oink.sound.live.picking import NoSuchChannel, WhichTwin, pick_among
from voice_oink.store.voices import load_voice
from voice_oink.table.audio.check import ADVICE, State
from voice_oink.table.audio.devices import mono_advice, offered, wanted, worth_offering
from voice_oink.table.audio.phones import Phones
from voice_oink.table.enroll.enrollment import clashes
from voice_oink.table.enroll.players import voice_of
from voice_oink.table.setup.draft import key_style, ways_to_share
from voice_oink.table.setup.seating import check_seats
from voice_oink.table.setup.view import InputView, SeatSetup, SetupView, Sharing
from voice_oink.wording import listed

_TROUBLED = (State.QUIET, State.CLIPPING, State.MUTED)


class KnownVoices:
    """Voices are slow to read and to compare, so each is done once. Make another after a change."""

    def __init__(self, notice: Callable[[str], None]) -> None:
        self.named = cache(partial(load_voice, notice=notice))
        self.clashes = cache(self._clashes)

    def _clashes(self, names: tuple[str, ...]) -> list[str]:
        return clashes([voice for name in names if (voice := self.named(name))])


class Survey:
    def __init__(
        self,
        settings: Settings,
        devices: Sequence[Device],
        known: KnownVoices,
        mono: Collection[Device] = (),
        phones: Phones | None = None,
    ) -> None:
        self.settings = settings
        self.devices = worth_offering(devices)
        self._offered = offered(devices, mono)
        self._phones = phones = phones or Phones()
        players = settings.players
        self._found = [phones.input_of(p) or _pick(p, players, devices) for p in players]
        self.picked = [one if isinstance(one, Input) else None for one in self._found]
        """Each player's microphone, if they have one and it is there."""
        self.in_use = tuple(dict.fromkeys(filter(None, self.picked)))
        seats = zip(settings.players, self.picked, strict=True)
        self.columns = {player.name: self.in_use.index(one) + 1 for player, one in seats if one}
        heard = (player.name for player in settings.players if player.listened_to)
        self.voices = {name: voice for name in heard if (voice := known.named(name))}
        self.sharing = next(filter(None, map(self._sharing, self.in_use)), None)
        self.problem = self._problem()
        self._clashes = [text for one in self.in_use for text in known.clashes(self.names_at(one))]

    def names_at(self, one: Input) -> tuple[str, ...]:
        return tuple(player.name for player in self._players_at(one))

    def described(self, one: Input) -> InputView:
        name = one.device.lasting_name
        several = one.channel > 1 or one.device.is_server or Input(one.device, 2) in self._offered
        label = f"Microphone {one.channel} of {name}" if several else name
        return InputView(one.device.known_as, one.channel, label)

    def view(self, states: Mapping[Input, State]) -> SetupView:
        inputs = [one for one in dict.fromkeys([*self._offered, *self.in_use]) if not one.sender]
        advice = [
            f"{listed(self.names_at(one))}: {ADVICE[states[one]]}"
            for one in self.in_use
            if states.get(one) in _TROUBLED and not one.sender
        ]
        places = {one: place for place, one in enumerate(inputs)}
        seats = tuple(
            replace(seat, input=places.get(one), state=states.get(one, State.WAITING))
            if one
            else seat
            for seat, one in zip(map(self._seat, self.settings.players), self.picked, strict=True)
        )
        return SetupView(
            self.settings,
            seats,
            tuple(map(self.described, inputs)),
            room=len(seats) < MOST_PLAYERS,
            problem=self.problem,
            sharing=self.sharing,
            warnings=(*advice, *self._mono_advice(), *self._clashes),
        )

    def _mono_advice(self) -> list[str]:
        """Both microphones of an adapter that is set to mono are found as one."""
        return [
            mono_advice(device)
            for device in self.devices
            if device.may_be_adapter
            and Input(device, 2) not in self._offered
            and (
                Input(device, 2) in self.in_use
                or (self.sharing and self.sharing.names == self.names_at(Input(device)))
            )
        ]

    def _seat(self, player: Entrant) -> SeatSetup:
        voice = voice_of(player, self.voices.get(player.name))
        return SeatSetup(
            key_style=key_style(player),
            keys=tuple(key for key, _ in player.keys),
            sounds=tuple(voice.takes),
            one_sound=voice.one_sound,
        )

    def _players_at(self, one: Input) -> list[Entrant]:
        return [p for p, own in zip(self.settings.players, self.picked, strict=True) if own == one]

    def _sharing(self, one: Input) -> Sharing | None:
        try:
            seated = [player.seated(1) for player in self._players_at(one)]
            known = [name for name, voice in self.voices.items() if voice.takes]
        except OinkError:
            return None  # `problem` says what is wrong with that player.
        try:
            check_sharing(seated, self.settings.rules, known)
        except OinkError:
            return Sharing(self.names_at(one), ways_to_share(self.settings))
        return None

    def _problem(self) -> str | None:
        """In the words of set-up's own buttons, where the terminal's would name a command."""
        try:
            check(self.settings)
            for player, found in zip(self.settings.players, self._found, strict=True):
                self._check_player(player, found)
            if self.sharing:
                raise OinkError(f"{listed(self.sharing.names)} share a microphone: choose how")
            check_seats(self.settings, self.columns, self.voices)
        except OinkError as error:
            return as_sentence(str(error))
        return None

    def _check_player(self, player: Entrant, found: Input | OinkError | None) -> None:
        if player.phone and not self._phones.let_in:
            raise OinkError(f"{player.name} plays by phone: press “Use our phones”")
        if isinstance(found, WhichTwin):
            raise OinkError(f"{player.name}'s microphone is one of several alike: find it again")
        if isinstance(found, NoSuchChannel):
            raise found
        if isinstance(found, OinkError):
            gone = f"{player.name}'s microphone isn't there: plug it in, and find it again"
            raise OinkError(gone if self.devices else NO_MICROPHONE)
        voice = voice_of(player, self.voices.get(player.name))
        if voice.one_sound is OneSound.ENROLLED and not voice.knows(ONE_SOUND):
            raise OinkError(f"{player.name}'s one sound isn't known yet: teach it, under Options")


def as_sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:].rstrip('.')}."


def _pick(
    player: Entrant, players: Sequence[Entrant], devices: Sequence[Device]
) -> Input | OinkError | None:
    table = list(wanted(players).values())
    try:
        own = (player.device, player.channel or 1)
        return pick_among(devices, own, table) if player.listened_to else None
    except OinkError as error:
        return error
