"""Remembers the microphones' gains and delays.

Both are relative, so they are kept in the groups in which they were measured, newest first.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from voice_oink.store.home import home, load_json, locked, save_json

FORMAT = 1
MOST_GAIN_DB = 60.0
MOST_DELAY = 1.0
_KEPT = 16

Socket = tuple[str, int]
"""A device's name, and one of its channels."""
Group = Mapping[Socket, float]


@dataclass(frozen=True)
class Measured:
    gains_db: Sequence[Group] = ()
    delays: Sequence[Group] = ()


def load_calibration(notice: Callable[[str], None]) -> Measured:
    return load_json(_path(), FORMAT, _parse, notice) or Measured()


def save_calibration(gains_db: Group, delays: Group, notice: Callable[[str], None]) -> None:
    """Add a measurement. An empty group leaves what was known before."""
    with locked(_path()):
        known = load_calibration(notice)
        fields = {
            "gains_db": _written(gains_db, known.gains_db),
            "delays": _written(delays, known.delays),
        }
        save_json(_path(), FORMAT, fields)


def forget_calibration() -> None:
    with locked(_path()):
        _path().unlink(missing_ok=True)


def _path() -> Path:
    return home() / "calibration.json"


def _written(new: Group, older: Sequence[Group]) -> list[list[dict[str, object]]]:
    groups = [new, *(group for group in older if not group.keys() <= new.keys())]
    return [
        [
            {"device": device, "channel": channel, "value": round(value, 4)}
            for (device, channel), value in group.items()
        ]
        for group in groups[:_KEPT]
        if group
    ]


def _parse(fields: dict[str, Any]) -> Measured:
    return Measured(
        [dict(_entry(entry, MOST_GAIN_DB) for entry in group) for group in fields["gains_db"]],
        [dict(_entry(entry, MOST_DELAY) for entry in group) for group in fields["delays"]],
    )


def _entry(entry: dict[str, Any], most: float) -> tuple[Socket, float]:
    device, channel, value = entry["device"], entry["channel"], entry["value"]
    if not isinstance(device, str) or type(channel) is not int:
        raise ValueError("a microphone needs a device's name and a channel's number")
    if type(value) not in (int, float) or not abs(value) <= most:
        raise ValueError(f'a "value" is not a number from -{most:g} to {most:g}')
    return (device, channel), float(value)
