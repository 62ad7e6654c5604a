"""The games that were left unfinished: one for each set of players, in one JSON file."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from voice_oink.game.rules import name_key
from voice_oink.game.unfinished import Unfinished
from voice_oink.game.wire import plain
from voice_oink.store.home import home, locked
from voice_oink.store.json_file import load_json, save_json
from voice_oink.store.schema import read_as

FORMAT = 1
MOST_GAMES = 20
"""A guess at more tables than a family has. The one that was left longest ago goes."""


@dataclass(frozen=True)
class _LeftGames:
    games: tuple[Unfinished, ...]


def load_unfinished(notice: Callable[[str], None] = lambda _: None) -> tuple[Unfinished, ...]:
    left = load_json(_path(), FORMAT, lambda data: read_as(_LeftGames, data, "games"), notice)
    return left.games if left else ()


def keep_unfinished(names: Iterable[str], game: Unfinished | None) -> None:
    """In place of the one that these players had. None is for a game that has ended."""
    lineup = frozenset(map(name_key, names))
    _change(lambda games: [*(g for g in games if g.lineup != lineup), *filter(None, [game])])


def rename_in_unfinished(old: str, new: str) -> None:
    """Where both names play, they are two people."""

    def renamed(game: Unfinished) -> Unfinished:
        return game if name_key(new) in game.lineup else game.renamed({name_key(old): new})

    _change(lambda games: list(map(renamed, games)))


def forget_unfinished(name: str) -> None:
    _change(lambda games: [game for game in games if name_key(name) not in game.lineup])


def _change(change: Callable[[tuple[Unfinished, ...]], list[Unfinished]]) -> None:
    with locked(_path()):
        before = load_unfinished()
        if (games := tuple(change(before)[-MOST_GAMES:])) != before:
            save_json(_path(), FORMAT, plain(_LeftGames(games)))


def _path() -> Path:
    return home() / "unfinished.json"
