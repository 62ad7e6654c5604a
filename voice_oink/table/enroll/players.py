"""The players who are remembered, by their voice or their seat, and forgetting them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from voice_oink.errors import OinkError
from voice_oink.game.rules import name_key
from voice_oink.heard import OneSound
from voice_oink.hearing.voices.voice import LABELS, ONE_SOUND, Voice
from voice_oink.settings import Entrant, Settings
from voice_oink.store.recordings import recordings_of
from voice_oink.store.records import move_record
from voice_oink.store.settings_file import change_settings, forget_player, load_settings
from voice_oink.store.unfinished_file import forget_unfinished
from voice_oink.store.voices import change_voice, delete_voice, load_voices
from voice_oink.wording import listed


@dataclass(frozen=True)
class Remembered:
    name: str
    seated: bool
    """Whether they are at the remembered table."""
    takes: dict[str, int]
    """How many of each call or command."""
    one_sound: OneSound


def voice_of(player: Entrant, stored: Voice | None) -> Voice:
    """Their voice as it plays: with their choice of one sound, if that isn't stored in it yet."""
    voice = stored or Voice(player.name)
    return replace(voice, one_sound=player.one_sound or voice.one_sound)


def choose_one_sound(name: str, choice: OneSound, notice: Callable[[str], None]) -> None:
    def chosen(voice: Voice) -> Voice:
        if choice is OneSound.ENROLLED and not voice.knows(ONE_SOUND):
            raise OinkError(f"{name} has no one sound yet. Teach it with `--call {ONE_SOUND}`.")
        return replace(voice, one_sound=choice)

    with suppress(OinkError):  # Settings with a slip in them are for the next game to name.
        if any(
            player.one_sound
            for player in (load_settings(notice, read_only=True) or Settings()).players
        ):
            # An older choice in the file would outweigh this one. Saving moves it to the voice.
            change_settings(lambda settings: settings)
    change_voice(name, chosen)


def remembered(notice: Callable[[str], None]) -> Iterator[Remembered]:
    voices = {name_key(voice.name): voice for voice in load_voices(notice=notice)}
    settings = load_settings(notice, read_only=True) or Settings()
    seated, known = _people(settings.players), _people(settings.resting + settings.players)
    for key in sorted(voices.keys() | known.keys()):
        voice = voice_of(known[key], voices.get(key)) if key in known else voices[key]
        takes = {str(label): len(voice.takes[label]) for label in LABELS if label in voice.takes}
        yield Remembered(voice.name, key in seated, takes, voice.one_sound)


def forget(name: str, notice: Callable[[str], None]) -> None:
    """Delete a player's voice, and take them off the remembered table."""
    had_voice = delete_voice(name)
    forget_unfinished(name)
    move_record(name, None)
    if not forget_player(name) and not had_voice:
        names = listed([player.name for player in remembered(notice)]) or "nobody"
        raise OinkError(f'No player is named "{name}". The game remembers {names}.')


def recordings(name: str, notice: Callable[[str], None]) -> list[Path]:
    """Those that hold a player's voice, under this name or an earlier one."""
    settings = load_settings(notice, read_only=True) or Settings()
    player = _people(settings.resting + settings.players).get(name_key(name))
    return recordings_of([name, *(player.formerly if player else ())])


def _people(players: Iterable[Entrant]) -> dict[str, Entrant]:
    return {name_key(player.name): player for player in players if not player.bot}
