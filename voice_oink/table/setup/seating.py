"""Seating the players at their microphones, as hearing and the referee need to know them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from voice_oink.errors import OinkError
from voice_oink.game.callers import check_sharing
from voice_oink.game.rules import Player
from voice_oink.heard import LONGEST_CALL, OneSound
from voice_oink.hearing.hearing import Microphone
from voice_oink.hearing.recognise.recogniser import Recogniser
from voice_oink.hearing.voices.voice import ONE_SOUND, Voice
from voice_oink.settings import Entrant, Settings
from voice_oink.sound.live.source import LiveSource
from voice_oink.store.voices import load_voice
from voice_oink.table.audio.calibration import calibrated, sockets
from voice_oink.table.audio.devices import picked_for
from voice_oink.table.audio.equipment import Equipment, open_speech
from voice_oink.table.audio.phones import Phones
from voice_oink.table.enroll.enrollment import clashes
from voice_oink.table.enroll.players import voice_of
from voice_oink.table.pipeline import HOLD_ROOM
from voice_oink.wording import listed


@contextmanager
def open_equipment(
    settings: Settings,
    recogniser: Callable[[], Recogniser],
    notice: Callable[[str], None],
    phones: Phones | None = None,
) -> Iterator[Equipment]:
    """Open the players' devices. All that is quick to refuse comes before the model is loaded."""
    phones = phones or Phones()
    if not phones.let_in and (names := [p.name for p in settings.players if p.phone]):
        raise OinkError(
            f"phones aren't let in for {listed(names)}: use `oink table --phones`, "
            "or choose again with --setup"
        )
    wired = picked_for(settings.players)
    picked = wired | {p.name: one for p in settings.players if (one := phones.input_of(p))}
    inputs = list(dict.fromkeys(picked.values()))
    columns = {name: inputs.index(one) + 1 for name, one in picked.items()}
    voices = {name: voice for name in picked if (voice := load_voice(name, notice=notice))}
    check_seats(settings, columns, voices)
    microphones = calibrated(sockets(inputs), notice)
    devices = {name: one.device.lasting_name for name, one in wired.items()}
    with open_speech(settings.voice) as speech:
        loaded = recogniser()
        for column in range(1, len(inputs) + 1):
            sharing = [voice for name, voice in voices.items() if columns[name] == column]
            for warning in clashes(sharing) if sharing else ():
                notice(warning)
        with LiveSource(inputs, pads=phones.pads(settings.players)) as source:
            yield Equipment(source, speech, loaded, microphones, columns, voices, devices)


def seated(settings: Settings, columns: Mapping[str, int]) -> tuple[Player, ...]:
    return tuple(player.seated(columns.get(player.name)) for player in settings.players)


def voices_in_play(settings: Settings, enrolled: Mapping[str, Voice]) -> dict[str, Voice]:
    """The voices that hearing is given: of those who have enrolled, or who make one sound."""
    voices = (voice_of(p, enrolled.get(p.name)) for p in settings.players if p.listened_to)
    return {voice.name: voice for voice in voices if voice.takes or has_one_sound(voice)}


def check_seats(
    settings: Settings, columns: Mapping[str, int], enrolled: Mapping[str, Voice]
) -> None:
    """Refuse players who could never be heard, or never be told apart."""
    voices = voices_in_play(settings, enrolled)
    for name, voice in voices.items():
        if voice.one_sound is OneSound.ENROLLED and not voice.knows(ONE_SOUND):
            raise OinkError(
                f"{name}'s one sound isn't known yet: teach it with `oink enroll`, "
                "or let any sound count"
            )
    known = [name for name, voice in voices.items() if voice.takes]
    check_sharing(seated(settings, columns), settings.rules, known)


def fitted(
    microphone: Microphone, players: Sequence[Entrant], voices: Mapping[str, Voice]
) -> Microphone:
    """A microphone that knows the voices of these players, and how long their calls may be."""
    known = tuple(voices[player.name] for player in players if player.name in voices)
    longest = (_longest(player, voices.get(player.name)) for player in players)
    return replace(microphone, longest=max(longest, default=LONGEST_CALL), voices=known)


def has_one_sound(voice: Voice | None) -> bool:
    return voice is not None and voice.one_sound is not OneSound.OFF


def unheard_without_words(settings: Settings, enrolled: Mapping[str, Voice]) -> list[str]:
    """A warning for each player who has calls that only a recogniser could hear."""
    voices, calls = voices_in_play(settings, enrolled), settings.rules.calls
    return [
        f"With no speech model, {player.name} can't be heard to call {listed(lacking, 'or')}. "
        "Teach the game their sounds, in set-up or with `oink enroll NAME --all`, or use keys."
        for player in settings.players
        if player.listened_to
        and (lacking := [c for c in calls if not needs_no_word(player, voices.get(player.name), c)])
    ]


def needs_no_word(player: Entrant, voice: Voice | None, call: str) -> bool:
    """Whether they have a key or a sound of their own for this call."""
    keyed = bool(player.switch_key) or call in player.call_keys
    return keyed or has_one_sound(voice) or (voice is not None and voice.knows(call))


def how_they_call(player: Entrant, voice: Voice | None) -> str:
    if player.bot:
        return f"{player.bot} bot"
    ways = {
        "phone": player.phone,
        "one sound": has_one_sound(voice),
        "team": player.team,
        f"slap key {_shown(player.slap_key)}": player.slap_key and not player.phone,
        f"switch {_shown(player.switch_key)}": player.switch_key and not player.phone,
        "keys": player.call_keys and not player.phone,
    }
    return listed([way for way, used in ways.items() if used]) or "voice"


def _shown(key: str | None) -> str:
    return (key or "").capitalize()


def _longest(player: Entrant, voice: Voice | None) -> float:
    if player.call_length is None:
        return LONGEST_CALL
    return player.call_length * (HOLD_ROOM if has_one_sound(voice) else 1)
