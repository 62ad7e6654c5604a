"""JSON that a person may have typed, read into dataclasses by their type hints, through cattrs.

cattrs walks the value and says where it fails. This adds what is forgiven (letter case, spacing,
1.0 for 1), what is not ("1" for 1), and the words for each slip.
"""

import codecs
import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import fields, is_dataclass
from difflib import get_close_matches
from enum import EnumType, StrEnum
from functools import lru_cache
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, NewType, TypeVar, get_args, get_origin

from voice_oink.errors import OinkError
from voice_oink.game.cards import FARM, Animal, Card, Deck, parse_card
from voice_oink.game.history import Seed
from voice_oink.wording import letters

if TYPE_CHECKING:
    from cattrs import Converter

LARGEST_NUMBER = 10**7
"""Of seconds, this is over three months."""

Verbatim = NewType("Verbatim", str)
"""Text that a program wrote, whose outer spaces count. Any other text loses them."""

T = TypeVar("T")

_WANTED: Mapping[Any, str] = {
    str: "text in quotes",
    Verbatim: "text in quotes",
    bool: "true or false",
    int: "a whole number, with no quotes",
    float: "a number like 1.5, with no quotes",
    list: "a list in [ ]",
    dict: "an object in { }",
}


class UnknownWord(OinkError):
    """A typo, or else a word of a later release."""

    def __init__(self, typed: str, known: Collection[str], what: str) -> None:
        self.typed = typed[:40]
        alike = get_close_matches(self.typed.lower(), known, n=1)
        cure = f'did you mean "{alike[0]}"?' if alike else f"choose from {', '.join(known)}"
        super().__init__(f'"{self.typed}" is not {what}: {cure}')


class _Slip(Exception):
    """Found by a hook, which doesn't know the key that its value stands under."""

    def __init__(self, under: Callable[[str], OinkError]) -> None:
        self.under = under


def text_of(content: bytes) -> str:
    """In any encoding that JSON has. A last character that a kill tore is left out."""
    return codecs.getincrementaldecoder(json.detect_encoding(content))().decode(content)


def parse_json(text: str, loads: Callable[..., Any] = json.loads) -> Any:
    """A key that is written twice is an OinkError."""

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for key, value in pairs:
            if key in data:
                raise _twice(key)
            data[key] = value
        return data

    return loads(text, object_pairs_hook=without_repeats)


def key_for(data: Mapping[str, object], name: str) -> str | None:
    """This key as it is spelt in the data."""
    found = [key for key in data if letters(key) == letters(name)]
    if len(found) > 1:
        raise _twice(name)
    return found[0] if found else None


def choose(typed: str, known: Collection[str], what: str) -> str:
    """The known word that was meant, whatever its letter case, spaces and hyphens."""
    if word := _meant(typed, known):
        return word
    raise UnknownWord(typed, known, what)


def read_as(
    kind: type[T], data: object, key: str, deck: Deck = FARM, *, any_keys: bool = False
) -> T:
    """The value that `data` spells out under `key`. Unknown keys are slips, unless `any_keys`."""
    try:
        return _converter(deck, any_keys).structure(data, kind)
    except (_Slip, ExceptionGroup) as error:
        raise _first_slip(error, key) from None


def _first_slip(error: Exception, key: str) -> Exception:
    while isinstance(error, ExceptionGroup):
        error = error.exceptions[0]
        note = getattr(error, "__notes__", [None])[-1]
        place = getattr(note, "name", getattr(note, "index", None))
        if isinstance(error, KeyError):
            return OinkError(f'"{key}" has no "{place}": add it')
        key = place[:40] if isinstance(place, str) else key
    return error.under(key) if isinstance(error, _Slip) else error


@lru_cache(8)
def _converter(deck: Deck, any_keys: bool) -> "Converter":
    from cattrs import Converter, cols, gen  # Only a command that reads JSON waits for it.

    def for_object(kind: Any) -> Callable[[object, Any], Any]:
        names = [field.name for field in fields(kind) if field.compare]
        structure = gen.make_dict_structure_fn(kind, converter)
        return lambda data, _: structure(_respelt(_plain(data, dict), names, any_keys), kind)

    def register(origin: object, container: type, factory: Any) -> None:
        """Only from the right container: cattrs would take a word for a list of letters."""

        def for_kind(kind: Any) -> Callable[[object, Any], Any]:
            structure = factory(kind, converter)
            return lambda data, _: structure(_plain(data, container), kind)

        converter.register_structure_hook_factory(lambda kind: get_origin(kind) is origin, for_kind)

    def kind_name(typed: object, kind: Any) -> Any:
        unset = typed is None and NoneType in get_args(kind)
        return None if unset else _one_of(typed, {name: name for name in deck.calls})

    converter = Converter()
    for plain in _WANTED:
        converter.register_structure_hook(plain, _plain)
    register(tuple, list, cols.homogenous_tuple_structure_factory)
    register(Mapping, dict, cols.mapping_structure_factory)
    converter.register_structure_hook_factory(is_dataclass, for_object)
    converter.register_structure_hook_func(lambda kind: bool(_choices(kind)), _choice)
    converter.register_structure_hook_func(
        lambda kind: {Animal, str} <= {*get_args(kind)}, kind_name
    )
    converter.register_structure_hook(StrEnum, _choice)
    converter.register_structure_hook(Seed, lambda number, _: int(number))
    converter.register_structure_hook(Card, lambda text, _: parse_card(_plain(text, str), deck))
    return converter


def _respelt(data: dict[str, Any], names: list[str], any_keys: bool) -> dict[str, Any]:
    respelt: dict[str, Any] = {}
    for typed, value in data.items():
        if (name := _meant(typed, names)) in respelt:
            raise _twice(str(name))
        if name:
            respelt[name] = value
        elif not any_keys:
            raise _unknown(typed, names, "a key of")
    return respelt


def _choices(kind: Any) -> dict[str, Any]:
    """The members of an enum, or of a union of enums."""
    kinds = get_args(kind) if isinstance(kind, UnionType) else (kind,)
    enums: list[Any] = [one for one in kinds if isinstance(one, EnumType)]
    return {} if NoneType in kinds else {str(member): member for one in enums for member in one}


def _choice(typed: object, kind: Any) -> Any:
    return _one_of(typed, _choices(kind))


def _one_of(typed: object, choices: Mapping[str, Any]) -> Any:
    if word := _meant(_plain(typed, str), choices):
        return choices[word]
    raise _unknown(str(typed), choices, "a choice for")


def _plain(value: Any, kind: Any) -> Any:
    if kind in (int, float) and type(value) in (int, float):
        if not abs(value) <= LARGEST_NUMBER:
            raise _wrong(value, f"a number up to {LARGEST_NUMBER:,}")
        if kind(value) == value:
            return kind(value)
    elif isinstance(value, str if kind is Verbatim else kind) and kind is not int:
        return value.strip() if kind is str else value
    raise _wrong(value, _WANTED[kind])


def _meant(typed: str, known: Collection[str]) -> str | None:
    exact = (word for word in known if word == typed)
    return next(exact, None) or next((w for w in known if letters(w) == letters(typed)), None)


def _twice(key: str) -> OinkError:
    return OinkError(f'"{key[:40]}" is there twice: keep one')


def _unknown(typed: str, known: Collection[str], what: str) -> _Slip:
    return _Slip(lambda key: UnknownWord(typed, known, f'{what} "{key}"'))


def _wrong(value: object, wanted: str) -> _Slip:
    typed = json.dumps(value, ensure_ascii=False)
    return _Slip(lambda key: OinkError(f'"{key}" must be {wanted}, not {typed:.40}'))
