"""Decks as folders: one typed file, and the pictures and takes that it names."""

import configparser
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import Any

from voice_oink.errors import OinkError
from voice_oink.game.cards import FARM, Animal, CardKind, Deck
from voice_oink.game.events import SLAP, SWITCH
from voice_oink.game.rules import name_key
from voice_oink.heard import Command
from voice_oink.hearing.commands import PHRASES
from voice_oink.hearing.voices.voice import ONE_SOUND, TAKES_KEPT, TAKES_NEEDED
from voice_oink.store.gamefile import at_line, lines_of
from voice_oink.store.home import home, move, remove, unwritable, write_atomically
from voice_oink.store.json_file import check_format
from voice_oink.store.pictures import LARGEST_PICTURE, read_picture
from voice_oink.store.schema import choose
from voice_oink.wording import letters

FORMAT = 1
DECK_FILE = "deck.txt"
SHIPPED = Path(__file__).parents[1] / "decks"
LARGEST_TEXT = 1 << 20
"""Bytes. Ten kinds of card take about a thousand."""

_TOP = " "  # The section that we put above the first card. No card can have this name.
_KEYS = ("call", "picture", "pig", "plural", "sounds like", "takes")
_QUOTES = "\"'\u201c\u201d\u201e\u2018\u2019"
_RESERVED = {SLAP, SWITCH, ONE_SOUND, *Command, *(way for ways in PHRASES.values() for way in ways)}
_MADE_HERE = re.compile(r"oink-[0-9a-f]{16}\.\w+")
"""The files that the page has put in a deck's folder. No others are ever deleted from it."""


def own_folder(name: str = "") -> Path:
    return home() / "decks" / name


def deck_names() -> dict[str, bool]:
    """Those that can be chosen by name, each with whether it is the family's own."""
    return {FARM.name: False} | {name: at.parent != SHIPPED for name, at in _folders().items()}


def find_deck(text: str) -> Deck:
    """By its name, or else its folder or its file. It has cards enough for a game."""
    if name_key(text) == FARM.name:
        return FARM
    named = (at for name, at in _folders().items() if name_key(name) == name_key(text))
    folder = next(named, None) or Path(text).expanduser().absolute()
    folder = folder.parent if folder.name == DECK_FILE else folder
    if not text or not folder.is_dir():
        known = ", ".join(deck_names())
        raise OinkError(f'there is no deck "{text}": name a folder, or choose from {known}')
    if len((deck := read_deck(folder)).kinds) < 2:
        raise OinkError(f"{folder / DECK_FILE} has fewer than two kinds of card: add another")
    return deck


def reference(deck: Deck) -> str:
    """What `find_deck` finds it by."""
    by_name = not deck.folder or _folders().get(deck.name) == Path(deck.folder)
    return deck.name if by_name else deck.folder


def read_deck(folder: Path) -> Deck:
    """An error names the line. The pictures have been read, and the takes are there."""
    path = folder / _file_in(folder, DECK_FILE)
    deck = Deck(folder.resolve().name.encode(errors="replace").decode(), folder=str(folder))
    for name, line, entries in _sections(path):
        if name == _TOP:
            for key, value, its_line in entries:
                with at_line(path, its_line):
                    deck = _with_setting(deck, key, value, path)
            continue
        with at_line(path, line):
            kind = CardKind(name, name)
        for key, value, its_line in entries:
            with at_line(path, its_line):
                kind = replace(kind, **_field(choose(key, _KEYS, "a key of a card"), value, folder))
        with at_line(path, line):
            deck = replace(deck, kinds=(*deck.kinds, _checked(kind)))
    return deck


def deck_to_change(like: str | None) -> Deck:
    """The family's own deck of this name, a copy of any other, or with None an empty one."""
    if like and deck_names().get(like):
        return read_deck(own_folder(like))
    names = (f"My deck {number}" if number > 1 else "My deck" for number in count(1))
    name = next(name for name in names if not _is_taken(name))
    deck = replace(find_deck(like), name=name) if like else Deck(name)
    for file in _files(deck):
        write_atomically(own_folder(name) / file, Path(deck.folder, file).read_bytes())
    return save_deck(deck, name)


def save_deck(deck: Deck, was: str) -> Deck:
    """Write one of the family's own, whose folder had the name `was`."""
    text, folder = "".join(f"{line}\n" for line in _typed(deck)), own_folder(deck.name)
    if deck.name != was:
        if name_key(deck.name) != name_key(was) and _is_taken(deck.name):
            raise OinkError(f"there is a deck called {deck.name} already: choose another name")
        try:
            move(own_folder(was), folder)
        except OSError as error:
            raise unwritable(folder, error) from error
    write_atomically(folder / DECK_FILE, text.encode())
    made = (path for path in folder.iterdir() if _MADE_HERE.fullmatch(path.name))
    remove(path for path in made if path.name not in _files(deck))
    return read_deck(folder)


def _folders() -> dict[str, Path]:
    files = (path for at in (SHIPPED, own_folder()) for path in sorted(at.glob(f"*/{DECK_FILE}")))
    found: dict[str, Path] = {}
    for folder in (path.parent for path in files):
        if name_key(folder.name) not in (FARM.name, *map(name_key, found)):
            found[folder.name] = folder
    return found


def _is_taken(name: str) -> bool:
    return name_key(name) in map(name_key, deck_names()) or own_folder(name).exists()


def _files(deck: Deck) -> set[str]:
    return {file for kind in deck.kinds for file in (kind.picture, *kind.takes)} - set(Animal)


def _sections(path: Path) -> Iterator[tuple[str, int, list[tuple[str, str, int]]]]:
    """Each one's name and line, and its keys with their values and lines."""
    typed = lines_of(path, LARGEST_TEXT, "deck file")
    lines = [
        f"[{_TOP}]",
        *(" ".join(unicodedata.normalize("NFKC", line).split()) for line in typed),
    ]
    parser = configparser.ConfigParser(
        interpolation=None, default_section="", inline_comment_prefixes=("#", ";")
    )
    try:
        parser.read_file(lines)
    except configparser.ParsingError as error:
        with at_line(path, error.errors[0][0] - 1):
            raise OinkError('write a card\'s name in [ ], or a line like "call = moo"') from error
    except (configparser.DuplicateSectionError, configparser.DuplicateOptionError) as error:
        with at_line(path, (error.lineno or 1) - 1):
            what = getattr(error, "option", error.section)
            raise OinkError(f'"{what[:40]}" is there twice: keep one') from error

    def find(start: str, after: int) -> int:  # The parser keeps no positions.
        found = (
            at for at in range(after, len(lines)) if lines[at].lower().startswith(start.lower())
        )
        return next(found, after)

    line = 0
    for name in parser.sections():
        line = find(f"[{name}]", line)
        entries = [(k, v.strip(_QUOTES).strip(), find(k, line)) for k, v in parser[name].items()]
        yield name if name == _TOP else name.strip(_QUOTES + " "), line, entries


def _with_setting(deck: Deck, key: str, value: str, path: Path) -> Deck:
    if choose(key, ("format", "language"), "a key before the first card") == "language":
        return replace(deck, language=re.split("[-_]", value.lower())[0])
    if not re.fullmatch("[1-9][0-9]{0,8}", value):
        raise OinkError(f'"format" is not a version number: write "format = {FORMAT}"')
    check_format(path, int(value), FORMAT)
    return deck


def _field(key: str, value: str, folder: Path) -> dict[str, Any]:
    if not value:
        return {}
    if key == "pig":
        return {key: choose(value, ("yes", "no", "true", "false"), "a choice") in ("yes", "true")}
    if key == "takes":
        files = [_file_in(folder, one.strip(_QUOTES + " ")) for one in value.split(",") if one]
        if not TAKES_NEEDED <= len(files) <= TAKES_KEPT:
            raise OinkError(f"name {TAKES_NEEDED} to {TAKES_KEPT} audio files, with commas between")
        return {key: tuple(files)}
    if key == "picture" and value.lower() in set(Animal):
        return {key: value.lower()}
    if key == "picture":
        try:
            read_picture(folder / (file := _file_in(folder, value)))
        except OSError as error:
            raise OinkError(f"can't read {value}: {error.strerror}") from error
        return {key: file}
    return {key.replace(" ", "_"): value}


def _checked(kind: CardKind) -> CardKind:
    if not kind.picture:
        raise OinkError(f'{kind.name} has no picture: add a line like "picture = photo.jpg"')
    for words in (kind.call, kind.sounds_like):
        if letters(words) in map(letters, _RESERVED):
            raise OinkError(f'"{words}" is one of the game\'s own words: choose another call')
    return kind


def _file_in(folder: Path, typed: str) -> str:
    """Its path within the folder. It is found in any letter case, as it would be on Windows."""
    asked = PureWindowsPath(typed)
    outside = OinkError(f"{typed[:80]!r} is not in the deck's folder: copy the file there")
    if asked.anchor or ".." in asked.parts:
        raise outside
    found = folder
    for part in asked.parts:
        alike = sorted(one for one in found.glob("*") if name_key(one.name) == name_key(part))
        if not alike:
            raise OinkError(f"{folder} has no file {typed[:80]!r}: add it, or check the spelling")
        found = found / part if found / part in alike else alike[0]
    if not found.is_file() or not found.resolve().is_relative_to(folder.resolve()):
        raise outside
    if found.stat().st_size > LARGEST_PICTURE:
        raise OinkError(f"{found} is over {LARGEST_PICTURE // 10**6} MB: save a smaller one")
    return found.relative_to(folder).as_posix()


def _typed(deck: Deck) -> Iterator[str]:
    yield from (f"format = {FORMAT}", f"language = {deck.language}")
    for kind in map(_checked, deck.kinds):
        values = kind.call, kind.picture, "yes" * kind.pig, kind.plural, kind.sounds_like
        pairs = zip(_KEYS, (*values, ", ".join(kind.takes)), strict=True)
        yield from ("", f"[{kind.name}]", *(f"{key} = {value}" for key, value in pairs if value))
