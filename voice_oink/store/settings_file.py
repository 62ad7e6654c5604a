"""The remembered settings: one JSON file in the home folder, which may be edited by hand."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from voice_oink.errors import OinkError
from voice_oink.game.rules import name_key
from voice_oink.store.home import home, load_json, locked, save_json
from voice_oink.store.settings import Settings
from voice_oink.store.settings_fields import FieldError, settings_data, settings_from

__all__ = [
    "change_settings",
    "forget_player",
    "load_settings",
    "save_settings",
    "settings_data",
    "settings_from",
    "settings_path",
]

FORMAT = 1


def _refuse(damage: str) -> NoReturn:
    raise OinkError(damage)


def settings_path() -> Path:
    return home() / "settings.json"


def load_settings(notice: Callable[[str], None] = _refuse) -> Settings | None:
    """What is remembered, if anything is.

    A file that isn't JSON is set aside, and is an error unless there is a `notice` to tell.
    A slip in a key or a value is always an error, and the file stays to be mended.
    """
    path = settings_path()
    try:
        return load_json(path, FORMAT, settings_from, notice)
    except FieldError as error:
        raise OinkError(f"{path}{_line_of(error, path)}: {error}.") from error


def save_settings(settings: Settings) -> None:
    change_settings(lambda _: settings)


def change_settings(change: Callable[[Settings], Settings]) -> None:
    """Change what is remembered, without losing what another game has just saved."""
    with locked(settings_path()):
        changed = change(load_settings() or Settings())
        save_json(settings_path(), FORMAT, settings_data(changed))


def forget_player(name: str) -> bool:
    """Take a player off the remembered table. False if they weren't there."""

    def without(settings: Settings) -> Settings:
        others = [player for player in settings.players if name_key(player.name) != name_key(name)]
        return replace(settings, players=tuple(others))

    remembered = load_settings()
    if remembered is None or without(remembered) == remembered:
        return False
    change_settings(without)
    return True


def _line_of(error: FieldError, path: Path) -> str:
    """Where this key first has this value. The JSON parser keeps no positions."""
    content = path.read_bytes()
    text = content.decode(json.detect_encoding(content), errors="replace")
    key = re.escape(json.dumps(error.key, ensure_ascii=False))
    for found in re.finditer(rf"{key}\s*:\s*", text):
        with suppress(ValueError):
            if repr(json.JSONDecoder().raw_decode(text, found.end())[0]) == repr(error.value):
                return f", line {len(text[: found.end()].splitlines())}"
    return ""
