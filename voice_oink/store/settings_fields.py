"""Settings to and from JSON's values, which a person may have typed."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict, fields
from difflib import get_close_matches
from enum import StrEnum
from typing import Any

from voice_oink.errors import OinkError
from voice_oink.game.cards import CALLS
from voice_oink.game.rules import Penalty, Speed
from voice_oink.hearing.voices.voice import OneSound
from voice_oink.store.settings import Player, Settings

Reader = Callable[[Any], Any]


class FieldError(OinkError):
    """A key or a value that can't be used. It keeps both, so that their line can be found."""

    def __init__(self, key: str, value: object, why: str) -> None:
        super().__init__(f'"{key[:40]}" {why}')
        self.key, self.value = key, value


def settings_data(settings: Settings) -> dict[str, Any]:
    data = asdict(settings)
    return {**data, "players": list(data["players"])}


def settings_from(data: object) -> Settings:
    """Whatever is left out has its default. Keys and choices may be in any letter case."""
    if not isinstance(data, dict):
        raise OinkError("the settings must be a JSON object")
    return Settings(**_read_object(data, _TABLE))


def key_named(text: str) -> str:
    """A key as the table knows it."""
    return "space" if text == " " else text.strip().lower()


def _read_object(data: Mapping[str, Any], readers: Mapping[str, Reader]) -> dict[str, Any]:
    read: dict[str, Any] = {}
    for key, value in data.items():
        known = _among(key, readers)
        if known is None:
            alike = get_close_matches(key.lower(), readers, n=1)
            cure = f'write "{alike[0]}"' if alike else f"there are {', '.join(readers)}"
            raise FieldError(key, value, f"is not a setting here: {cure}")
        if known in read:
            raise FieldError(key, value, "is there twice: keep one")
        try:
            read[known] = readers[known](value)
        except ValueError as wanted:
            raise FieldError(key, value, f"must be {wanted}, not {value!r:.40}") from None
    return read


def _among(typed: str, known: Collection[str]) -> str | None:
    return next((word for word in known if _letters(word) == _letters(typed)), None)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("text in quotes")
    return value


def _flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError("true or false")
    return value


def _seconds(value: object) -> float:
    if type(value) is float and math.isfinite(value):
        return value
    if type(value) is int and value.bit_length() < 64:
        return float(value)
    raise ValueError("a number of seconds, like 2.5, with no quotes")


def _whole(value: object) -> int:
    if type(value) is int or (type(value) is float and value.is_integer()):
        return int(value)
    raise ValueError("a whole number, with no quotes")


def _name(value: object) -> str:
    return _text(value).strip()


def _device(value: object) -> str:
    return str(value) if type(value) is int else _name(value)


def _key(value: object) -> str:
    return key_named(str(value) if type(value) is int else _text(value))


def _choice(choices: type[StrEnum]) -> Reader:
    def read(value: object) -> StrEnum:
        chosen = _among(str(value), list(choices)) if isinstance(value, str) else None
        if chosen is None:
            raise ValueError(f"one of {', '.join(choices)}")
        return choices(chosen)

    return read


def _optional(reader: Reader) -> Reader:
    return lambda value: None if value is None else reader(value)


def _call_keys(value: object) -> dict[str, str]:
    if not isinstance(value, dict):
        raise ValueError('an object like {"oink": "o"}')
    return _read_object(value, dict.fromkeys(CALLS.values(), _key))


def _players(value: object) -> tuple[Player, ...]:
    if not isinstance(value, list) or not all(isinstance(one, dict) for one in value):
        raise ValueError('a list like [{"name": "Ann"}]')
    read = [_read_object(one, _PLAYER) for one in value]
    if not all("name" in one for one in read):
        raise ValueError('a list in which each player has a "name"')
    return tuple(Player(**one) for one in read)


_PLAYER: Mapping[str, Reader] = {
    "name": _name,
    "device": _optional(_device),
    "channel": _optional(_whole),
    "bot": _optional(_choice(Speed)),
    "team": _flag,
    "slap_key": _optional(_key),
    "call_keys": _call_keys,
    "switch_key": _optional(_key),
    "one_sound": _choice(OneSound),
    "call_length": _optional(_seconds),
    "penalty": _optional(_choice(Penalty)),
    "handicap": _seconds,
}
_TABLE: Mapping[str, Reader] = {
    "players": _players,
    "pace": _seconds,
    "penalty": _choice(Penalty),
    "cards": _optional(_whole),
    "scan_seconds": _seconds,
    **{field.name: _flag for field in fields(Settings) if field.type is bool},
}
