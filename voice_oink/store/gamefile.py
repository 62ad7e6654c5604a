"""Game files: a header, then events, one JSON object a line."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from voice_oink.errors import OinkError
from voice_oink.game import events as kinds
from voice_oink.game.cards import FARM, Deck
from voice_oink.game.events import Cue, Event, Over, Press, Reveal
from voice_oink.game.rules import Player, Rules, check_players, name_key
from voice_oink.game.standing import Standing
from voice_oink.game.wire import plain, to_json
from voice_oink.heard import LONGEST_CALL
from voice_oink.store.schema import UnknownWord, choose, key_for, parse_json, read_as, text_of

FORMAT = 1
GAME_FILE, AUDIO, VOICES = "game.jsonl", "audio", "voices"
"""The names in a recording's folder."""

LARGEST_FILE = 64 << 20
"""Bytes. An hour of play takes under one megabyte."""
LONGEST_LINE = 100_000
"""Characters. Six of the longest names, in the longest event, take a few thousand."""

_KINDS = {name: kind for kind, name in kinds.NAMES.items()}
_UPDATE = "If a later release recorded it, update Voice Oink."

# Guesses, well past what the game itself writes. They keep a typo from asking for all memory.
MOST_GAIN = 100.0
LONGEST_DELAY = 5.0
LONGEST_LONGEST = 30.0


@dataclass(frozen=True)
class PlayerEntry(Player):
    """A player, who may have an audio file of their own. `channel` is then one of that file's."""

    audio: str | None = None

    @property
    def audible(self) -> bool:
        return self.channel is not None or self.audio is not None

    def seated(self, channel: int | None) -> Player:
        """The player as the game knows them, on this channel of what hearing is given."""
        player = Player(**{part.name: getattr(self, part.name) for part in fields(Player)})
        return replace(player, channel=channel)


@dataclass(frozen=True)
class MicrophoneEntry:
    """What hearing was told about one microphone."""

    gain_db: float | None = None
    delay: float = 0.0
    longest: float = LONGEST_CALL
    clock: int | None = None
    """None is the clock of its file: 0 for the first, and so on."""

    def __post_init__(self) -> None:
        if abs(self.gain_db or 0) > MOST_GAIN:
            raise OinkError(f'"gain_db" must be -{MOST_GAIN:g} to {MOST_GAIN:g}')
        if not 0 <= self.delay <= LONGEST_DELAY:
            raise OinkError(f'"delay" must be 0 to {LONGEST_DELAY:g} seconds')
        if not 0 < self.longest <= LONGEST_LONGEST:
            raise OinkError(f'"longest" must be over 0 and at most {LONGEST_LONGEST:g} seconds')


@dataclass(frozen=True)
class Header:
    """Paths are relative to the game file."""

    format: int
    players: tuple[PlayerEntry, ...]
    audio: str | None = None
    speaker: int | None = None
    rules: Rules = field(default_factory=Rules)
    microphones: tuple[MicrophoneEntry, ...] | None = None
    """One for each channel but the speaker's, then one for each player's own file."""
    voices: str | None = None
    """The folder of the only voices to use."""
    start: Standing | None = None
    recorded: str | None = None
    """The release that recorded it. None is a file written by hand."""

    def __post_init__(self) -> None:
        check_players(self.players)
        shared = [player for player in self.players if player.audio is None]
        heard = self.speaker is not None or any(player.audible for player in shared)
        if not self.audio and (heard or len(shared) == len(self.players)):
            raise OinkError('the header has no "audio": name the recording, like "table.flac"')
        if self.speaker is not None and self.speaker < 1:
            raise OinkError(f'"speaker" is {self.speaker}, but channels count from 1')
        for player in shared:
            if self.speaker and player.channel == self.speaker:
                raise OinkError(f"{player.name} is on the speaker's channel: change one of the two")
        if self.start:
            _check_start(self.start, [player.name for player in self.players])


def _check_start(start: Standing, names: list[str]) -> None:
    counts = [start.stack, start.rounds]
    for name, seat in start.seats.items():
        if name not in names:
            raise OinkError(f'"start" has a seat for {name[:40]}, who is not a player: remove it')
        counts += [getattr(seat, part.name) for part in fields(seat)]
    if min(counts) < 0:
        raise OinkError('"start" holds a negative number: counts begin at 0')


@dataclass(frozen=True)
class GameFile:
    path: Path
    header: Header
    events: tuple[Event, ...]
    """In the file's order."""
    header_line: int = 1
    notices: tuple[str, ...] = ()
    """What a later release recorded, and this one skipped."""

    @property
    def cues(self) -> list[Cue]:
        return [event for event in self.events if isinstance(event, Cue) and event.at is not None]

    @property
    def cut_off(self) -> bool:
        """Whether this is a recording that never reached its result."""
        return bool(self.header.recorded) and not any(isinstance(e, Over) for e in self.events)

    def beside(self, name: str) -> Path:
        """A file that the header names. One typed on Windows is found on any system."""
        typed = self.path.absolute().parent / name
        return typed if "\\" not in name or typed.exists() else self.beside(name.replace("\\", "/"))


def recording_files(folder: Path) -> list[Path]:
    """What the game has written in a recording's folder, and nothing else that is there."""
    names = (GAME_FILE, f"{AUDIO}.wav", f"{AUDIO}.flac", VOICES)
    return [folder / name for name in names if (folder / name).exists()]


def header_line(header: Header) -> str:
    return json.dumps(plain(header), ensure_ascii=False) + "\n"


def event_line(event: Event) -> str:
    return json.dumps(to_json(event), ensure_ascii=False) + "\n"


def read_game(path: Path) -> GameFile:
    """Read a game file, or the one in a recording's folder. An error names the line."""
    path = path / GAME_FILE if path.is_dir() else path
    rows = lines_of(path, LARGEST_FILE, "game file")
    lines = {number: row for number, row in enumerate(rows, 1) if row.strip()}
    if not lines:
        raise OinkError(f"{path} is empty: its first line must be the header")
    first = min(lines)
    with at_line(path, first):
        header, extra_keys = _header(_object(lines.pop(first)))
    if header.recorded and not _whole(rows[-1]):
        lines.pop(len(rows), None)
    skipped = dict.fromkeys(extra_keys, first)
    events: dict[int, Event] = {}
    for number, row in lines.items():
        with at_line(path, number):
            data, event = _object(row), None
            try:
                event = event_from(data, header.rules.deck)
            except UnknownWord as word:
                if not header.recorded:
                    raise
                skipped.setdefault(word.typed, number)
                event = _known_part(data, header.rules.deck)
            if event:
                events[number] = _checked(event, header)
    _check_reveals(path, events)
    with at_line(path, first):
        _check_callers(header, list(events.values()))
    named = ", ".join(f'"{word[:40]}" (line {at})' for word, at in list(skipped.items())[:8])
    notice = f"{path} holds what this release doesn't know, which is skipped: {named}. {_UPDATE}"
    return GameFile(path, header, tuple(events.values()), first, (notice,) if skipped else ())


@contextmanager
def at_line(path: Path, number: int) -> Iterator[None]:
    try:
        yield
    except OinkError as error:
        raise OinkError(f"{path}, line {number}: {error}") from error


def lines_of(path: Path, most: int, what: str) -> list[str]:
    """Those of a file that may have been typed, and may have `most` bytes."""
    try:
        with path.open("rb") as file:
            content = file.read(most + 1)
        if len(content) > most:
            raise OinkError(f"{path} is over {most >> 20} MB: name a {what}")
        return re.split("\r\n|\r|\n", text_of(content))
    except OSError as error:
        raise OinkError(f"can't read {path}: {error.strerror}. Name a {what}") from error
    except UnicodeDecodeError as error:
        with at_line(path, len(error.object[: error.end].splitlines())):
            raise OinkError(f"it is not UTF-8 text: name a {what}, saved as UTF-8") from error


def _whole(row: str) -> bool:
    """False for a last line that a kill or a full disk tore."""
    try:
        json.loads(row)
    except (ValueError, RecursionError):
        return False
    return True


def _object(row: str) -> dict[str, Any]:
    if len(row) > LONGEST_LINE:
        raise OinkError(f"it has over {LONGEST_LINE:,} characters: keep to one event a line")
    try:
        data = parse_json(row.strip())
    except json.JSONDecodeError as error:
        curly = re.search("[\u2018\u2019\u201c\u201d']", row[error.pos : error.pos + 2])
        cure = 'use straight " quotes' if curly else "write one whole JSON object on each line"
        raise OinkError(f"not JSON at column {error.colno} ({error.msg}): {cure}") from error
    except (ValueError, RecursionError) as error:
        raise OinkError("a number is too long or the nesting too deep: simplify it") from error
    if not isinstance(data, dict):
        raise OinkError("it is not a JSON object: write one in { } on each line")
    return data


def _header(data: dict[str, Any]) -> tuple[Header, list[str]]:
    """The header, and the keys that a recording's has besides.

    Whatever is unknown further in, in the rules or the players, would change the verdicts.
    """
    if key_for(data, "event"):
        raise OinkError(
            'the header is missing: begin with {"format": 1, "audio": ..., "players": ...}'
        )
    # A newer file has keys that we don't know, and its version is the thing to tell.
    version = read_as(int, data.get(key_for(data, "format") or "", FORMAT), "format")
    if version != FORMAT:
        cure = "update Voice Oink" if version > FORMAT else f'write "format": {FORMAT}'
        raise OinkError(f"this file has format {version}, and only {FORMAT} can be read: {cure}")
    if not data.get(key_for(data, "recorded") or ""):
        return read_as(Header, data, "header", deck_in(data)), []
    known = {key: data[key] for part in fields(Header) if (key := key_for(data, part.name))}
    with _of_a_later_release():
        header = read_as(Header, known, "header", deck_in(data))
    return header, [key for key in data if key not in known]


def deck_in(header: dict[str, Any]) -> Deck:
    """It has to be known before the rest, which names its cards."""
    rules = header.get(key_for(header, "rules") or "")
    if isinstance(rules, dict) and (key := key_for(rules, "deck")):
        return read_as(Deck, rules[key], "deck")
    return FARM


def event_from(data: dict[str, Any], deck: Deck, *, any_keys: bool = False) -> Event:
    key = key_for(data, "event")
    if key is None:
        keys = ", ".join(f'"{key[:40]}"' for key in list(data)[:8]) or "nothing"
        raise OinkError(f'it has {keys} but no "event": add one, like "event": "reveal"')
    name = choose(str(data[key]), _KINDS, "an event")
    values = {typed: value for typed, value in data.items() if typed != key}
    event = read_as(_KINDS[name], values, name, deck, any_keys=any_keys)
    if isinstance(event, kinds.Taken) and not key_for(data, "cards"):
        raise OinkError(f'"{name}" has no "cards": add how many each winner takes')
    return event


def _known_part(data: dict[str, Any], deck: Deck) -> Event | None:
    """A later release's event without its new fields. None if it is new, or only explains."""
    kind = _KINDS.get(str(data.get("event")))
    try:
        with _of_a_later_release():
            return event_from(data, deck, any_keys=True)
    except OinkError:
        if kind in (None, kinds.Ignored):
            return None
        raise


@contextmanager
def _of_a_later_release() -> Iterator[None]:
    try:
        yield
    except UnknownWord as word:
        raise OinkError(f"{word} ({_UPDATE})") from word


def _checked(event: Event, header: Header) -> Event:
    """The event with its names and calls spelt as the referee spells them."""
    spellings = {name_key(player.name): player.name for player in header.players}
    words = (*header.rules.deck.calls.values(), kinds.SWITCH, kinds.SLAP)

    def spelt(name: str) -> str:
        return spellings.get(name_key(name), name)

    def seated(name: str) -> str:
        if name_key(name) not in spellings:
            raise OinkError(
                f"{name[:40]} is not a player: choose from {', '.join(spellings.values())}"
            )
        return spelt(name)

    if isinstance(event, Cue) and (event.at or 0) < 0:
        raise OinkError('"at" is negative: count seconds from the start of the audio')
    if isinstance(event, kinds.Verdict):
        event = replace(event, call=choose(event.call, words, "a call"))
    match event:
        case Reveal() if event.card.animal not in header.rules.listened_for:
            raise OinkError('the rules leave out donkeys: change the card, or "donkey" in "rules"')
        case Press():
            return Press(event.at, seated(event.player), choose(event.key, words, "a key"))
        case kinds.Uncertain() | kinds.Unheard():
            return replace(event, player=seated(event.player))
        case kinds.Corrected(to=str(name)):
            return replace(event, to=seated(name))
        case kinds.Corrected(mistake=str(name)):
            return replace(event, mistake=seated(name))
        case kinds.Mistake() | kinds.Won():
            return replace(event, player=spelt(event.player))
        case kinds.Tie():
            return replace(event, players=tuple(map(spelt, event.players)))
        case Over():
            scores = {spelt(name): score for name, score in event.scores.items()}
            return replace(event, scores=scores, winners=tuple(map(spelt, event.winners)))
    return event


def _check_reveals(path: Path, events: dict[int, Event]) -> None:
    """Reveals may come in any order, but two at one moment have none."""
    lines: dict[int, int] = {}
    for number, event in events.items():
        if (
            isinstance(event, Reveal)
            and (other := lines.setdefault(kinds.ms(event.at), number)) < number
        ):
            with at_line(path, number):
                raise OinkError(f"line {other} also reveals a card at {event.at:g} s: move one")


def _check_callers(header: Header, events: Sequence[Event]) -> None:
    pressing = {event.player for event in events if isinstance(event, Press)}
    for player in header.players:
        if not (header.recorded or player.audible or player.bot or player.name in pressing):
            raise OinkError(
                f'{player.name} can\'t call: give them a "channel" or their own "audio"'
            )
