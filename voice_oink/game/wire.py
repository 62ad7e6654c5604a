"""The one JSON form of events, and of the plain values that they are made of."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any

from voice_oink.game.cards import FARM, Card
from voice_oink.game.events import NAMES, Event

_NAMES_IN_VALUES = {"name", "player", "players", "to", "mistake", "back_to", "winners", "unheard"}
_NAMES_IN_VALUES |= {"sitting_out", "waiting"}
_NAMES_IN_KEYS = {"scores", "seconds", "times", "seats", "piles", "stats"}


def to_json(event: Event) -> dict[str, Any]:
    """An event as `--json` prints it and a game file keeps it."""
    return {"event": NAMES[type(event)], **plain(event)}


def plain(value: object) -> Any:
    """Any of the game's values as JSON's types. Fields that are None or the farm are left out."""
    if isinstance(value, Card):
        return str(value)
    if isinstance(value, Enum):
        return value.value
    if is_dataclass(value):
        parts = ((f.name, getattr(value, f.name)) for f in fields(value) if f.compare)
        return {name: plain(part) for name, part in parts if part not in (None, FARM)}
    if isinstance(value, Mapping):
        return {key: plain(part) for key, part in value.items()}
    if isinstance(value, tuple | list):
        return [plain(part) for part in value]
    return value


def renamed(data: Any, names: Mapping[str, str], key: str = "") -> Any:
    """The JSON form of any of the game's values, with other names for its players."""
    if key == "deck":  # Its names are no player's.
        return data
    if isinstance(data, list):
        return [renamed(part, names, key) for part in data]
    if isinstance(data, dict) and key in _NAMES_IN_KEYS:
        return {names[name]: renamed(part, names) for name, part in data.items()}
    if isinstance(data, dict):
        return {field: renamed(part, names, field) for field, part in data.items()}
    return names[data] if key in _NAMES_IN_VALUES else data
