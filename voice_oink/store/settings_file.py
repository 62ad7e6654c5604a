"""The remembered settings: one JSON file in the home folder, which may be edited by hand."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any, NoReturn

from voice_oink.errors import OinkError
from voice_oink.game.cards import CALLS
from voice_oink.game.rules import Rules, name_key
from voice_oink.heard import OneSound
from voice_oink.settings import Entrant, Settings, check_values, new_family
from voice_oink.store.home import home, locked
from voice_oink.store.json_file import load_json, refuse, save_json
from voice_oink.store.schema import choose, key_for, read_as, text_of
from voice_oink.store.voices import change_voice, load_voice
from voice_oink.wording import letters

FORMAT = 2
"""Format 1 lacks some keys, and their defaults are what it did."""
MOST_FIELDS = 1000
"""How far a slip's line is searched for. Six players have under 150."""


@dataclass(frozen=True)
class _FlatSettings(Settings, Rules):
    """The file has the rules' keys beside the others."""

    rules: Rules = field(default_factory=Rules, compare=False)


def settings_path() -> Path:
    return home() / "settings.json"


def load_settings(
    notice: Callable[[str], None] = refuse, *, read_only: bool = False
) -> Settings | None:
    """What is remembered, if anything is.

    A file that isn't JSON is an error unless there is a `notice` to tell, and is set aside unless
    `read_only`. A slip in a key or a value is always an error, and the file stays to be mended.
    """
    path = settings_path()

    def name_the_line(slip: OinkError) -> NoReturn:
        raise OinkError(f"{path}{_line_of(slip, path)}: {slip}") from slip

    found = load_json(path, FORMAT, _checked, notice, read_only=read_only, on_slip=name_the_line)
    return found and _each(found, _off_as_no_choice)


def save_settings(settings: Settings) -> None:
    change_settings(lambda _: settings)


def change_settings(change: Callable[[Settings], Settings]) -> None:
    """Change what is remembered, without losing what another game has just saved."""
    with locked(settings_path()):
        changed = _each(change(load_settings() or new_family()).lasting(), _one_sound_to_voice)
        save_json(settings_path(), FORMAT, settings_data(changed))


def _each(settings: Settings, change: Callable[[Entrant], Entrant]) -> Settings:
    players, resting = (tuple(map(change, some)) for some in (settings.players, settings.resting))
    return replace(settings, players=players, resting=resting)


def _off_as_no_choice(player: Entrant) -> Entrant:
    """In this file, "off" has always left the choice to the player's voice."""
    return replace(player, one_sound=None) if player.one_sound is OneSound.OFF else player


def _one_sound_to_voice(player: Entrant) -> Entrant:
    """The voice alone keeps the choice, so that it follows the player to any table."""
    choice = player.one_sound
    if choice and (choice is not OneSound.OFF or load_voice(player.name)):
        change_voice(player.name, lambda voice: replace(voice, one_sound=choice))
    return replace(player, one_sound=OneSound.OFF)


def forget_player(name: str) -> bool:
    """Take a player off the remembered table. False if they weren't there."""

    def without(settings: Settings) -> Settings:
        def others(players: tuple[Entrant, ...]) -> tuple[Entrant, ...]:
            return tuple(player for player in players if name_key(player.name) != name_key(name))

        return replace(settings, players=others(settings.players), resting=others(settings.resting))

    remembered = load_settings()
    if remembered is None or without(remembered) == remembered:
        return False
    change_settings(without)
    return True


def settings_data(settings: Settings) -> dict[str, Any]:
    """The settings as JSON's types."""
    data = asdict(settings)
    rules = data.pop("rules")
    flat: dict[str, Any] = json.loads(json.dumps({**data, **rules}))
    return flat


def settings_from(data: object) -> Settings:
    """Whatever is left out has its default. Keys and choices may be in any letter case."""
    flat = vars(read_as(_FlatSettings, data, "settings"))
    settings = Settings().with_values(**{key: flat[key] for key in flat if key != "rules"})
    keys = {letters(command): key.lower() for command, key in settings.command_keys.items()}
    return _each(replace(settings, command_keys=keys), _tidied)


def _checked(data: object) -> Settings:
    settings = settings_from(data)
    check_values(settings)
    return settings


def _tidied(player: Entrant) -> Entrant:
    calls = list(CALLS.values())
    for call in calls:
        key_for(player.call_keys, call)  # "Moo" and "moo" are one key, written twice.
    return replace(
        player,
        slap_key=player.slap_key and player.slap_key.lower(),
        switch_key=player.switch_key and player.switch_key.lower(),
        call_keys={choose(c, calls, "a call"): key.lower() for c, key in player.call_keys.items()},
    )


def _line_of(error: OinkError, path: Path) -> str:
    """The JSON parser keeps no positions, so find the first key and value that fail alike."""
    name = "A player"
    for line, key, value in _fields(text_of(path.read_bytes())):
        is_name = key.strip().lower() == "name"
        name = value if is_name and isinstance(value, str) else name
        player = {key: value} if is_name else {"name": name, key: value}
        trials = ({key: value}, {"players": [player]})
        if not isinstance(value, list) and str(error) in map(_complaint, trials):
            return f", line {line}"
    return ""


def _fields(text: str) -> Iterator[tuple[int, str, Any]]:
    for found in islice(re.finditer(r'("[^"\n]{0,100}")\s*:\s*', text), MOST_FIELDS):
        with suppress(ValueError):
            value, _ = json.JSONDecoder().raw_decode(text, found.end())
            yield len(text[: found.start() + 1].splitlines()), json.loads(found[1]), value


def _complaint(data: object) -> str | None:
    try:
        _checked(data)
    except OinkError as error:
        return str(error)
    return None
