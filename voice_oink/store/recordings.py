"""Where the recordings and saved rounds are, so that a player's can be found and deleted."""

import shutil
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from voice_oink.errors import OinkError
from voice_oink.game.rules import name_key
from voice_oink.store.gamefile import GAME_FILE, read_game
from voice_oink.store.home import home, locked, unwritable
from voice_oink.store.json_file import load_json, save_json
from voice_oink.store.schema import Verbatim, read_as

FORMAT = 1

AUDIO = "audio"
VOICES = "voices"

_PLACES = ("", "game-*/", "clip-*/", "game-*/clip-*/")
"""Where games and rounds go within the folder that an evening is recorded to."""


@dataclass(frozen=True)
class _Elsewhere:
    folders: tuple[Verbatim, ...]


def note_folder(folder: Path) -> None:
    """An evening is recorded here. Those in the home folder are found without it."""
    if not folder.absolute().is_relative_to(home() / "recordings"):
        with locked(_path()):
            folders = dict.fromkeys([*filter(Path.exists, _noted()), folder.absolute()])
            save_json(_path(), FORMAT, {"folders": list(map(str, folders))})


def recordings_of(names: Collection[str]) -> list[Path]:
    """The folders of all in which somebody played under one of these names."""
    evenings = [*(home() / "recordings").glob("*"), home() / "clips", *_noted()]
    games = {game for one in evenings for at in _PLACES for game in one.glob(at + GAME_FILE)}
    keys = set(map(name_key, names))
    return [game.parent for game in sorted(games) if keys & _players(game)]


def delete_recordings(folders: Iterable[Path]) -> None:
    """Only what the game wrote: a folder that holds anything else stays."""
    for folder in sorted(folders, reverse=True):
        try:
            for name in (f"{AUDIO}.wav", f"{AUDIO}.flac"):
                (folder / name).unlink(missing_ok=True)
            if (folder / VOICES).exists() and folder != home():
                shutil.rmtree(folder / VOICES)
            (folder / GAME_FILE).unlink(missing_ok=True)
        except OSError as error:
            raise unwritable(folder, error) from error
        with suppress(OSError):
            folder.rmdir()


def _players(game: Path) -> set[str]:
    try:
        header = read_game(game).header
    except OinkError:
        return set()
    return {
        name_key(player.name) for player in header.players if header.recorded and not player.bot
    }


def _noted() -> list[Path]:
    noted = load_json(_path(), FORMAT, lambda data: read_as(_Elsewhere, data, "folders"), _unsaid)
    return list(map(Path, noted.folders)) if noted else []


def _unsaid(damage: str) -> None:
    """A damaged list is set aside, and only makes a recording harder to find."""


def _path() -> Path:
    return home() / "recordings.json"
