"""The one JSON form of events, and of the plain values that they are made of."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any

from voice_oink.game.cards import Card
from voice_oink.game.events import NAMES, Event


def to_json(event: Event) -> dict[str, Any]:
    """An event as `--json` prints it and a game file keeps it."""
    return {"event": NAMES[type(event)], **plain(event)}


def plain(value: object) -> Any:
    """Any of the game's values as JSON's types. Fields that are None are left out."""
    if isinstance(value, Card):
        return str(value)
    if isinstance(value, Enum):
        return value.value
    if is_dataclass(value):
        parts = ((f.name, getattr(value, f.name)) for f in fields(value) if f.compare)
        return {name: plain(part) for name, part in parts if part is not None}
    if isinstance(value, Mapping):
        return {key: plain(part) for key, part in value.items()}
    if isinstance(value, tuple | list):
        return [plain(part) for part in value]
    return value
