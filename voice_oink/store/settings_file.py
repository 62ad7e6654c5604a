"""The remembered settings, in a JSON file that may be edited by hand, and deleting a player."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from itertools import count, islice
from pathlib import Path
from typing import Any

import json5

from voice_oink.errors import OinkError
from voice_oink.game.cards import CALLS, FARM, Deck
from voice_oink.game.rules import Rules, name_key
from voice_oink.heard import OneSound
from voice_oink.settings import Entrant, Settings, check_values, id_among, new_family
from voice_oink.store import decks, history
from voice_oink.store.gamefile import recording_files
from voice_oink.store.home import home, locked, remove
from voice_oink.store.json_file import Unreadable, describe, read_json, save_json
from voice_oink.store.schema import choose, key_for, parse_json, read_as, text_of
from voice_oink.store.voices import load_voices, voice_files
from voice_oink.wording import as_sentence, letters

FORMAT = 5
"""The earlier formats lack the players' ids and some keys, whose defaults are what they did."""
DROPPED = ("off_tonight", "formerly")
"""Keys of format 2 that are no longer used."""

LARGEST = 200_000
"""Bytes: room for hundreds of players."""
MOST_FIELDS = 1000
"""How far a slip's line is searched for. Six players have under 150."""


@dataclass(frozen=True)
class _FlatSettings(Settings, Rules):
    """The file has the rules' keys beside the others."""

    rules: Rules = field(default_factory=Rules, compare=False)

    def __post_init__(self) -> None:
        """`settings_from` checks the values."""


def settings_path() -> Path:
    return home() / "settings.json"


def load_settings(notice: Callable[[str], None] = lambda _: None) -> Settings:
    """What is remembered. A fault in the file names its line, and the file stays to be mended."""
    known = known_players(notice)
    settings = _read(known, notice) or new_family()
    listed = {player.id for player in settings.everybody}
    return _named_apart(settings, [one for one in known if one.id not in listed])


def known_players(notice: Callable[[str], None]) -> tuple[Entrant, ...]:
    """Whoever the history or a voice's file knows, with only their name and id."""
    known: list[Entrant] = []
    try:
        known += history.players(notice)
        voices = load_voices(lambda _: None, but={one.id for one in known})
        known += [Entrant(voice.name, id=one) for one, voice in voices.items()]
    except OinkError as error:
        notice(str(error))
    return tuple(known)


def save_settings(settings: Settings, before: Settings | None = None) -> None:
    """Store what has changed since `before`, and keep whatever else another game has stored."""
    with locked(settings_path()):
        stored = load_settings()
        merged = _merged(stored, (before or stored).lasting(), settings.lasting())
        # Writing would drop the file's comments, so it is left alone if nothing has changed.
        changed = merged != stored or not settings_path().exists()
        history.register(merged.people + list(merged.resting), rename=True)
        if changed:
            _write(merged)


def delete_player(player: Entrant, recordings: Sequence[Path] = ()) -> None:
    """All that the home folder holds of them goes, with these recordings, or else nothing does."""

    def forget() -> None:
        with history.forgetting(player):
            if stored and player.id in (one.id for one in stored.everybody):
                _write(stored.without(player))

    with locked(settings_path()):
        stored = _read(history.players())
        recorded = (path for one in recordings for path in recording_files(one))
        at_home = home() / "voices"  # Somebody may have recorded into the home folder itself.
        remove([*voice_files(player), *(path for path in recorded if path != at_home)], forget)
    for folder in sorted(recordings, reverse=True):
        with suppress(OSError):  # It holds something that the game didn't write.
            folder.rmdir()


def typed_values(of: Entrant | None, data: Mapping[str, object], deck: Deck) -> dict[str, Any]:
    """Some of a player's values, or the table's, from JSON's types."""
    if of is None:
        values = settings_from(data, deck).values
    else:
        player = read_as(Entrant, {"name": of.name, **data}, "player")
        values = vars(_tidied(player, deck.calls.values()))
    return {name: values[name] for name in data if name in values and name not in ("id", "deck")}


def settings_from(data: object, deck: Deck | None = None) -> Settings:
    """Whatever is left out has its default. Keys and choices may be in any letter case.

    With no `deck` it is the farm. Any other may have changed, so the call keys are fitted to it.
    """
    flat = vars(read_as(_FlatSettings, data, "settings", deck or FARM))
    flat["deck"] = deck or FARM
    flat["command_keys"] = {letters(one): key.lower() for one, key in flat["command_keys"].items()}
    for some in ("players", "resting"):
        flat[some] = tuple(_tidied(p, p.call_keys if deck else CALLS.values()) for p in flat[some])
    settings = Settings().with_values(**{key: flat[key] for key in flat if key != "rules"})
    check_values(settings)
    names: dict[str, str] = {}
    for player in settings.everybody:
        if name_key(names.setdefault(player.id, player.name)) != name_key(player.name):
            raise OinkError(f'{player.name} has the "id" of {names[player.id]}: remove the copy')
    settings = settings.seating(settings.players)
    return settings.rekeyed() if deck else settings


@lru_cache(1)
def _parsed(text: str) -> Any:
    """json5 takes 50 ms for a family's file, which every save reads first."""
    return parse_json(text, json5.loads)


def _read(
    known: Sequence[Entrant], notice: Callable[[str], None] = lambda _: None
) -> Settings | None:
    def upgraded(data: Any) -> Any:
        if not isinstance(data, dict):
            return list(map(upgraded, data)) if isinstance(data, list) else data
        data = {key: upgraded(value) for key, value in data.items() if key not in DROPPED}
        if isinstance(name := data.get(key_for(data, "name") or ""), str):
            data.setdefault(key_for(data, "id") or "id", id_among(known, name))
            if data.get("one_sound") == OneSound.OFF:  # Here, that leaves the choice to the voice.
                del data["one_sound"]
        return data

    path, deck = settings_path(), None
    try:
        data = read_json(path, FORMAT, lambda text: upgraded(_parsed(text)), LARGEST)
        deck = _take_deck(data or {}, notice)
        return None if data is None else settings_from(data, deck)
    except Unreadable:
        raise
    except OinkError as slip:
        raise OinkError(f"{path}{_line_of(slip, path, deck)}: {slip}") from slip
    except (ValueError, RecursionError) as error:
        fault = re.sub(r"^<string>:(\d+)", r"line \1:", describe(error))
        raise OinkError(f"{path} is damaged ({fault}). Mend or remove it.") from error


def _take_deck(data: dict[str, Any], notice: Callable[[str], None]) -> Deck | None:
    """The deck that the file names, unless that is the farm. It may have changed since, or gone."""
    name = read_as(str, data.pop(key_for(data, "deck") or "", FARM.name), "deck")
    if name_key(name) == FARM.name:
        return None
    try:
        deck = decks.find_deck(name)
    except OinkError as error:
        notice(f"{as_sentence(str(error))} The farm is dealt instead.")
        deck = FARM
    chosen = data.get(key := key_for(data, "animals") or "")
    if isinstance(chosen, list) and not all(one in [*deck.calls] for one in chosen):
        del data[key]
    return deck


def _write(settings: Settings) -> None:
    def stored(player: Entrant) -> dict[str, Any]:
        return {key: value for key, value in asdict(player).items() if key != "stands_for"}

    seats = {some: list(map(stored, getattr(settings, some))) for some in ("players", "resting")}
    deck = {"deck": decks.reference(settings.rules.deck)}
    save_json(settings_path(), FORMAT, settings.values | deck | seats)


def _merged(stored: Settings, before: Settings, after: Settings) -> Settings:
    was, known = ({one.id: one for one in some.everybody} for some in (before, stored))
    for player in after.everybody:
        if player.id not in was:
            known[player.id] = player
        elif player.id in known:  # If not, another game has deleted them.
            changes = _changes(vars(was[player.id]), vars(player))
            known[player.id] = replace(known[player.id], **changes)
    ours, old, theirs = ([one.id for one in some.players] for some in (after, before, stored))
    seated = [known[one] for one in (theirs if ours == old else ours) if one in known]
    merged = replace(stored, players=(), resting=tuple(known.values())).seating(seated)
    return _named_apart(merged, ()).with_values(**_changes(before.values, after.values))


def _changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in after.items() if value != before[name]}


def _named_apart(settings: Settings, more: Sequence[Entrant]) -> Settings:
    """Two games may each have given somebody the same name. The one who rests gets a number."""
    apart = replace(settings, resting=())
    for player in (*settings.resting, *more):
        numbered = (f"{player.name[:90]} {number}" for number in count(2))
        name = player.name if not apart.named(player.name) else None
        name = name or next(one for one in numbered if not settings.named(one))
        apart = replace(apart, resting=(*apart.resting, replace(player, name=name)))
    return apart


def _tidied(player: Entrant, calls: Collection[str]) -> Entrant:
    if not re.fullmatch("[a-z0-9-]{1,64}", player.id):
        raise OinkError(f'"{player.id[:40]}" is not an id that the game gave: remove it')
    for call in calls:
        key_for(player.call_keys, call)  # "Moo" and "moo" are one key, written twice.
    return replace(
        player,
        slap_key=player.slap_key and player.slap_key.lower(),
        switch_key=player.switch_key and player.switch_key.lower(),
        call_keys={choose(c, calls, "a call"): key.lower() for c, key in player.call_keys.items()},
    )


def _line_of(error: OinkError, path: Path, deck: Deck | None) -> str:
    """The JSON parser keeps no positions, so find the first key and value that fail alike."""
    name = "A player"
    for line, key, value in _fields(text_of(path.read_bytes())):
        is_name = key.strip().lower() == "name"
        name = value if is_name and isinstance(value, str) else name
        player = {key: value} if is_name else {"name": name, key: value}
        for trial in () if isinstance(value, list) else ({key: value}, {"players": [player]}):
            try:
                settings_from(trial, deck)
            except OinkError as alike:
                if str(alike) == str(error):
                    return f", line {line}"
    return ""


def _fields(text: str) -> Iterator[tuple[int, str, Any]]:
    for found in islice(re.finditer(r'("[^"\n]{0,100}")\s*:\s*', text), MOST_FIELDS):
        with suppress(ValueError):
            value, _ = json.JSONDecoder().raw_decode(text, found.end())
            yield len(text[: found.start() + 1].splitlines()), json.loads(found[1]), value
