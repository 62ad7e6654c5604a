"""A player's name in their own voice. It lies beside their voice, and is deleted with that."""

from collections.abc import Callable
from pathlib import Path

from voice_oink.block import Samples
from voice_oink.store.home import unwritable
from voice_oink.store.json_file import load_json, save_json
from voice_oink.store.schema import read_as
from voice_oink.store.voices import decode_take, encode_take, voice_path

FORMAT = 1


def load_spoken_name(name: str, notice: Callable[[str], None]) -> Samples | None:
    return load_json(
        _path(name),
        FORMAT,
        lambda kept: decode_take(read_as(str, kept.get("take"), "take")),
        notice,
    )


def save_spoken_name(name: str, take: Samples) -> None:
    save_json(_path(name), FORMAT, {"name": name, "take": encode_take(take)})


def delete_spoken_name(name: str) -> None:
    try:
        if _path(name).exists():
            _path(name).unlink()
    except OSError as error:
        raise unwritable(_path(name), error) from error


def _path(name: str) -> Path:
    return voice_path(name).with_suffix(".json.name")
