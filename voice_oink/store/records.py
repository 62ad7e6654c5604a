"""Each player's records, which outlast the evening."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from voice_oink.errors import OinkError
from voice_oink.game.rules import check_name, name_key
from voice_oink.store.home import home, locked, unwritable
from voice_oink.store.json_file import load_json, refuse, save_json
from voice_oink.store.schema import Verbatim, read_as

FORMAT = 1


@dataclass(frozen=True)
class Record:
    name: Verbatim
    best_time: float | None = None
    """Seconds from a card to a right call."""
    wins: int = 0
    """Games."""
    streak: int = 0
    """The most stacks in a row."""


def records_path() -> Path:
    return home() / "records.json"


def load_records(
    notice: Callable[[str], None] = refuse, *, read_only: bool = False
) -> dict[str, Record]:
    """By each player's `name_key`."""
    found = load_json(records_path(), FORMAT, _parse, notice, read_only=read_only) or ()
    return {name_key(record.name): record for record in found}


def keep_records(records: Iterable[Record]) -> None:
    """In place of these players' own, and beside everybody else's."""
    with locked(records_path()):
        _save(load_records() | {name_key(record.name): record for record in records})


def move_record(name: str, to: str | None) -> None:
    """To a player's new name, unless that has a record of its own. None deletes it."""
    if not records_path().exists():
        return
    with locked(records_path()):
        records = load_records()
        taken = to is not None and name_key(to) in records.keys() - {name_key(name)}
        if not taken and (record := records.pop(name_key(name), None)):
            _save(records | ({name_key(to): replace(record, name=Verbatim(to))} if to else {}))


def clear_records() -> None:
    try:
        records_path().unlink(missing_ok=True)
    except OSError as error:
        raise unwritable(records_path(), error) from error


def _save(records: dict[str, Record]) -> None:
    save_json(records_path(), FORMAT, {"players": [asdict(one) for one in records.values()]})


def _parse(fields: dict[str, Any]) -> tuple[Record, ...]:
    records = read_as(tuple[Record, ...], fields.get("players"), "players")
    for record in records:
        check_name(record.name)
        if min(record.wins, record.streak, record.best_time or 0) < 0:
            raise OinkError(f"{record.name} has a negative record")
    return records
