"""The history, in SQLite: who the players are, every game's events, and where recordings went.

Only `players` holds names. A game's set-up and events name each seat by its number, and `seats`
says whose it was. So a rename changes one row, and a delete leaves the others' games whole.
"""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import astuple, dataclass
from pathlib import Path

from voice_oink.errors import OinkError
from voice_oink.game.cards import FARM, Deck
from voice_oink.game.farm import MOST_GAMES, Harvest
from voice_oink.game.history import Opening, Outcome, Part, Record
from voice_oink.game.rules import Player, Rules
from voice_oink.game.wire import plain, renamed, to_json
from voice_oink.settings import Entrant, id_among, id_from_name
from voice_oink.store import migration
from voice_oink.store.gamefile import GAME_FILE, deck_in, event_from, read_game
from voice_oink.store.home import LOCK_WAIT, home, set_aside, unwritable
from voice_oink.store.json_file import check_format
from voice_oink.store.schema import read_as

# Some things are worked out from the events, and written with them, so that starting never reads
# every game: `parts.left` says that there is more to play, and is NULL for a script's game, which
# is never offered again; a seat's record is that of a game that counts for the records; and
# `harvests` and `adapted` are a finished game's `Outcome`.
_FORMAT_1 = """
CREATE TABLE players (id TEXT PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE parts (
    key TEXT PRIMARY KEY, began TEXT DEFAULT CURRENT_TIMESTAMP, follows TEXT, seen INTEGER,
    seats INTEGER, setup TEXT, left INTEGER);
CREATE TABLE seats (
    part TEXT, seat INTEGER, player TEXT, best_time REAL, wins INTEGER, streak INTEGER,
    PRIMARY KEY (part, seat));
CREATE TABLE events (
    part TEXT, number INTEGER, event TEXT, PRIMARY KEY (part, number)) WITHOUT ROWID;
CREATE TABLE recordings (folder TEXT, player TEXT, name TEXT, UNIQUE (folder, player, name));
CREATE TABLE imported (sha256 TEXT PRIMARY KEY)
"""
_FORMAT_2 = """
CREATE TABLE harvests (part TEXT PRIMARY KEY, won INTEGER, animals TEXT);
CREATE TABLE adapted (part TEXT, player TEXT, what TEXT, seconds REAL, PRIMARY KEY (part, player));
CREATE TABLE farm_names (resident INTEGER PRIMARY KEY, name TEXT)
"""
_FORMAT_3 = """
ALTER TABLE parts ADD COLUMN deck TEXT DEFAULT 'farm';
UPDATE harvests SET animals = replace(animals, ' ', ',')
"""
_FORMATS = (_FORMAT_1, _FORMAT_2, _FORMAT_3)
"""What each adds to the one before."""
FORMAT = len(_FORMATS)
_PLACES = ("", "game-*/", "clip-*/", "game-*/clip-*/")
"""Where games and saved rounds lie within a folder that was recorded to."""


@dataclass(frozen=True)
class _PartHeader:
    """What `parts.setup` holds, as JSON."""

    players: tuple[Player, ...]
    rules: Rules
    opening: Opening | None = None
    in_match: bool = False


def _unsaid(damage: str) -> None:
    """Report nothing. Every command asks for the players first, and damage is reported then."""


def history_path() -> Path:
    return home() / "history.sqlite"


def players(notice: Callable[[str], None] = _unsaid) -> list[Entrant]:
    """Everybody who has sat down or enrolled, with only their name and id."""
    with _opened(notice=notice) as db:
        return _players(db)


def register(people: Iterable[Entrant], *, rename: bool) -> None:
    with _opened(write=True) as db:
        known = "UPDATE SET name = excluded.name" if rename else "NOTHING"
        rows = [(one.id, one.name) for one in people]
        db.executemany(f"INSERT INTO players VALUES (?, ?) ON CONFLICT (id) DO {known}", rows)


def append(
    part: Part,
    ids: Sequence[str],
    first: int,
    left: bool | None,
    records: Mapping[str, Record],
    outcome: Outcome | None = None,
) -> None:
    """Add the events that `part` holds, of which the `first` has this number. `ids` are by seat."""
    with _opened(write=True) as db:
        _append(db, part, ids, first, left)
        for seat, player in enumerate(part.players):
            if player.name in records:
                _set_record(db, part.key, seat, records[player.name])
            if outcome and player.name in outcome.adapted:
                row = [part.key, ids[seat], *outcome.adapted[player.name]]
                db.execute("REPLACE INTO adapted VALUES (?, ?, ?, ?)", row)
        if outcome:
            query = "INSERT INTO harvests VALUES (?, ?, ?) ON CONFLICT (part) DO UPDATE SET"
            row = [part.key, outcome.harvest.won, ",".join(outcome.harvest.animals)]
            db.execute(f"{query} won = excluded.won, animals = excluded.animals", row)


def adapted() -> dict[tuple[str, str], float]:
    """The latest seconds, by a player's id and what has adapted."""
    with _opened() as db:
        query = "SELECT player, what, seconds, max(rowid) FROM adapted GROUP BY player, what"
        return {(player, what): seconds for player, what, seconds, _ in db.execute(query)}


def harvests() -> tuple[list[Harvest], dict[int, str]]:
    """All that the farm is folded from: what the games brought, and the names that were chosen."""
    with _opened() as db:
        rows = db.execute("SELECT won, animals FROM harvests ORDER BY rowid LIMIT ?", [MOST_GAMES])
        found = [Harvest(bool(won), tuple(animals.split(","))) for won, animals in rows]
        return found, dict(db.execute("SELECT resident, name FROM farm_names"))


def name_resident(number: int, name: str) -> None:
    with _opened(write=True) as db:
        db.execute("REPLACE INTO farm_names VALUES (?, ?)", [number, name])


def records(notice: Callable[[str], None] = _unsaid) -> dict[str, Record]:
    """By id, for everybody who has played."""
    query = """SELECT player, min(best_time), coalesce(sum(wins), 0), coalesce(max(streak), 0)
        FROM seats GROUP BY player"""
    with _opened(notice=notice) as db:
        return {player: Record(*totals) for player, *totals in db.execute(query)}


def left_by(seated: Sequence[Entrant], deck: Deck = FARM) -> list[Part]:
    """All the parts of the game or match that just these players left unfinished with this deck.

    None can go on once the deck's cards or calls have been changed.
    """
    names, found = {player.id: player.name for player in seated}, list[Part]()
    with _opened() as db:
        last = db.execute(
            f"""SELECT key, left FROM seats JOIN parts ON key = part
            WHERE left IS NOT NULL AND player IN ({", ".join("?" * len(names))}) AND seats = ?
            AND deck = ? GROUP BY key HAVING count(*) = seats ORDER BY parts.rowid DESC""",
            [*names, len(names), deck.name],
        ).fetchone()
        link = (last[0], -1) if last and last[1] else None
        while link:
            query = "SELECT seat, player FROM seats WHERE part = ?"
            seats = {str(seat): names[player] for seat, player in db.execute(query, link[:1])}
            if len(seats) < len(names):  # One was deleted while another game went on with it.
                return []
            part = _part(db, *link, seats)
            if (part.rules.deck.calls, part.rules.deck.pig) != (deck.calls, deck.pig):
                return []
            found.insert(0, part)
            link = part.follows
    return found


def rename_deck(was: str, name: str) -> None:
    """So that a game that was left with it is still found."""
    with _opened(write=True) as db:
        db.execute("UPDATE parts SET deck = ? WHERE deck = ?", [name, was])


def played_by(player: Entrant) -> Iterator[tuple[str, str, Part]]:
    """Each of their parts, with the local day on which it began, and their name in it."""
    with _opened() as db:
        query = """SELECT date(began, 'localtime'), seat, key, seats
            FROM seats JOIN parts ON key = part WHERE player = ? ORDER BY parts.rowid"""
        rows = db.execute(query, [player.id]).fetchall()
    for day, seat, key, seats in rows:
        with _opened() as db:  # For each, so that no game has to wait long to write.
            part = _part(db, key, -1, {str(at): str(at) for at in range(seats)})
        yield day, str(seat), part


def clear_records() -> None:
    """The games stay, and no longer count."""
    with _opened(write=True) as db:
        db.execute("UPDATE seats SET best_time = NULL, wins = NULL, streak = NULL")


def note_recording(folder: Path, people: Sequence[Entrant]) -> None:
    register(people, rename=False)
    with _opened(write=True) as db:
        rows = [(_as_text(folder.absolute()), one.id, one.name) for one in people]
        db.executemany("INSERT OR IGNORE INTO recordings VALUES (?, ?, ?)", rows)


def recordings_of(player: Entrant) -> list[Path]:
    """The folders that hold their voice. One from before there were ids is known by the name."""
    with _opened() as db:
        query = "SELECT folder, name FROM recordings WHERE player = ? OR player IS NULL"
        rows = db.execute(query, [player.id]).fetchall()
    found = {
        game.parent
        for folder, name in rows
        for place in _PLACES
        for game in Path(json.loads(folder)).glob(place + GAME_FILE)
        if (id_from_name(name) if name else player.id) in map(id_from_name, _people_in(game))
    }
    return sorted(found)


@contextmanager
def forgetting(player: Entrant) -> Iterator[None]:
    """Forget a player, unless the block fails. Games that no other person played in go too.

    What those brought to the farm stays: it is the family's, and says nothing of who played.
    """
    with _opened(write=True) as db:
        db.execute("DELETE FROM players WHERE id = ?", [player.id])
        for table in ("recordings", "adapted"):
            db.execute(f"DELETE FROM {table} WHERE player = ?", [player.id])
        query = """SELECT part FROM seats WHERE player = ?
            EXCEPT SELECT part FROM seats JOIN players ON id = player"""
        alone = db.execute(query, [player.id]).fetchall()
        db.execute("DELETE FROM seats WHERE player = ?", [player.id])
        for table, column in (("events", "part"), ("seats", "part"), ("parts", "key")):
            db.executemany(f"DELETE FROM {table} WHERE {column} = ?", alone)
        yield


@contextmanager
def _opened(
    *, write: bool = False, notice: Callable[[str], None] = _unsaid
) -> Iterator[sqlite3.Connection]:
    """One transaction. Reading creates no file, unless there are older files to take in."""
    path, old = history_path(), migration.old_files()
    exists = write or bool(old) or path.exists() or bool(migration.old_recordings())
    try:
        if exists:
            path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path if exists else ":memory:", LOCK_WAIT, 0, None)) as db:
            db.execute("PRAGMA secure_delete = ON")
            if old or _format(db) != FORMAT:
                _migrate(db, notice)
            with db:
                db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield db
    except OSError as error:
        raise unwritable(path, error) from error
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", None) in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
            raise OinkError(set_aside(path, str(error))) from error
        raise unwritable(path, OSError(error)) from error


def _format(db: sqlite3.Connection) -> int:
    found: int = db.execute("PRAGMA user_version").fetchone()[0]
    check_format(history_path(), found, FORMAT)
    return found


def _migrate(db: sqlite3.Connection, notice: Callable[[str], None]) -> None:
    """Take in the older files in one transaction. They go only once that has succeeded."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        folders, taken = [] if _format(db) else migration.old_recordings(), []
        added = ";".join([*_FORMATS[_format(db) :], f"PRAGMA user_version = {FORMAT}"])
        for statement in added.split(";"):
            db.execute(statement)
        for path in migration.old_files():
            digest = hashlib.sha256(path.read_bytes()).hexdigest()
            if held := migration.read(path, digest[:12], notice):
                taken.append(path)
                if db.execute("INSERT OR IGNORE INTO imported VALUES (?)", [digest]).rowcount:
                    _take_in(db, held)
                    folders += held.folders
        for player, name in [(None, None), *migration.former_names()] if folders else ():
            rows = [
                (_as_text(one), player and id_among(_players(db), player), name) for one in folders
            ]
            db.executemany("INSERT OR IGNORE INTO recordings VALUES (?, ?, ?)", rows)
    for path in taken:
        path.unlink(missing_ok=True)


def _take_in(db: sqlite3.Connection, held: migration.Contents) -> None:
    for part in held.parts:
        ids = [id_among(_players(db), player.name) for player in part.players]
        _append(db, part, ids, 0, None if held.records else True)
        for seat, (name, record) in enumerate(held.records.items()):
            db.execute("INSERT OR IGNORE INTO players VALUES (?, ?)", [ids[seat], name])
            _set_record(db, part.key, seat, record)


def _append(
    db: sqlite3.Connection, part: Part, ids: Sequence[str], first: int, left: bool | None
) -> None:
    if db.execute("SELECT count(*) FROM events WHERE part = ?", [part.key]).fetchone()[0] != first:
        raise OinkError("A part of this game is missing from the history.")
    seats = {player.name: str(seat) for seat, player in enumerate(part.players)}
    header = _PartHeader(part.players, part.rules, part.opening, part.in_match)
    setup = json.dumps(renamed(plain(header), seats))
    db.execute(
        """INSERT INTO parts (key, follows, seen, seats, setup, left, deck)
        VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (key) DO UPDATE SET left = excluded.left""",
        [part.key, *(part.follows or (None, None)), len(ids), setup, left, part.rules.deck.name],
    )
    rows = [(part.key, *seat) for seat in enumerate(ids)]
    db.executemany("INSERT OR IGNORE INTO seats (part, seat, player) VALUES (?, ?, ?)", rows)
    for number, event in enumerate(part.played, first):
        text = json.dumps(renamed(to_json(event), seats), separators=(",", ":"))
        db.execute("INSERT INTO events VALUES (?, ?, ?)", [part.key, number, text])


def _set_record(db: sqlite3.Connection, part: str, seat: int, record: Record) -> None:
    query = "UPDATE seats SET best_time = ?, wins = ?, streak = ? WHERE part = ? AND seat = ?"
    db.execute(query, [*astuple(record), part, seat])


def _part(db: sqlite3.Connection, key: str, seen: int, seats: Mapping[str, str]) -> Part:
    """With its first `seen` events, or with -1 all of them, and with these names for its seats."""
    query = "SELECT setup, follows, seen FROM parts WHERE key = ?"
    setup, *link = db.execute(query, [key]).fetchone()
    data = json.loads(setup)
    deck = deck_in(data)
    header = read_as(_PartHeader, renamed(data, seats), "setup", deck)
    query = "SELECT event FROM events WHERE part = ? ORDER BY number LIMIT ?"
    events = (renamed(json.loads(text), seats) for (text,) in db.execute(query, [key, seen]))
    played = tuple(event_from(event, deck) for event in events)
    follows = (link[0], link[1]) if link[0] else None
    return Part(**vars(header), played=played, key=key, follows=follows)


def _players(db: sqlite3.Connection) -> list[Entrant]:
    return [Entrant(name, id=one) for one, name in db.execute("SELECT id, name FROM players")]


def _as_text(folder: Path) -> str:
    """As JSON, because SQLite refuses a path that is not valid Unicode."""
    return json.dumps(str(folder))


def _people_in(game: Path) -> list[str]:
    with suppress(OinkError):
        header = read_game(game).header
        return [player.name for player in header.players if header.recorded and not player.bot]
    return []
