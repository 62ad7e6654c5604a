"""A deck and its cards, and the call that the top two ask for. The farm is one deck."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from voice_oink.errors import OinkError
from voice_oink.wording import a, begins_a_word

OINK = "oink"
SEVEN = 7
SUM = "sum"
"""The lesson on sums. Every other lesson has the name of a kind of card."""
ENGLISH = "en"

MOST_KINDS = 10
"""A phone has room for a button for each, and with more a pair would be rare."""
LONGEST_WORD = 24
"""Characters in a name or a call."""


class Animal(StrEnum):
    COW = "cow"
    SHEEP = "sheep"
    DOG = "dog"
    CAT = "cat"
    CHICK = "chick"
    DONKEY = "donkey"
    PIG = "pig"


KindName = Animal | str
"""The name of one of a deck's kinds of card. The farm's are `Animal`s."""


@dataclass(frozen=True)
class CardKind:
    name: str
    call: str
    picture: str = ""
    """A file in the deck's folder, or an `Animal` for the game's own picture."""
    pig: bool = False
    """It asks for its call whenever it is on top, and so does a sum."""
    plural: str = ""
    sounds_like: str = ""
    """English words that the speech model is to hear in place of the call."""
    takes: tuple[str, ...] = ()
    """Audio files in the deck's folder, in which somebody makes the call."""

    def __post_init__(self) -> None:
        for words in (self.name, self.call, *filter(None, (self.plural, self.sounds_like))):
            check_words(words)


@dataclass(frozen=True)
class Deck:
    name: str
    kinds: tuple[CardKind, ...] = ()
    language: str = ENGLISH
    folder: str = field(default="", compare=False)
    """Where its files are. No recording holds this."""

    def __post_init__(self) -> None:
        if len(self.kinds) > MOST_KINDS:
            raise OinkError(f"a deck has at most {MOST_KINDS} kinds of card: leave one out")
        if not re.fullmatch("[a-z]{2,3}", self.language):
            raise OinkError(f'"{self.language[:40]}" is not a language: give its code, such as de')
        if sum(kind.pig for kind in self.kinds) > 1:
            raise OinkError("only one kind of card can be the pig: choose one")
        _check_apart("name", [kind.name for kind in self.kinds])
        _check_apart("call", [kind.call for kind in self.kinds])
        _check_apart("sound", [self.words.get(kind.call, kind.call) for kind in self.kinds])

    @cached_property
    def calls(self) -> Mapping[str, str]:
        """By each kind's name."""
        return {kind.name: kind.call for kind in self.kinds}

    @cached_property
    def pig(self) -> str | None:
        return next((kind.name for kind in self.kinds if kind.pig), None)

    @cached_property
    def words(self) -> Mapping[str, str]:
        """By call, what an English speech model would hear. A foreign call may have nothing."""
        heard = (k for k in self.kinds if k.sounds_like or self.language == ENGLISH)
        return {kind.call: (kind.sounds_like or kind.call).lower() for kind in heard}

    @cached_property
    def sayable(self) -> frozenset[str]:
        """The kinds that the host may name while a card is open."""
        return frozenset(name for name in self.calls if not self.holds_a_call(name))

    @property
    def main_call(self) -> str:
        """The one that is due most often."""
        return self.calls[self.pig or self.kinds[0].name]

    @property
    def lessons(self) -> tuple[str, ...]:
        """All that a new family has to be taught: each kind's call, and the sums."""
        return tuple(dict.fromkeys([*map(str, self.calls), *[SUM] * bool(self.pig)]))

    @property
    def noun(self) -> str:
        """What the host calls those who go into the barn."""
        return "animal" if all(kind.picture in set(Animal) for kind in self.kinds) else "friend"

    def kind(self, name: str) -> CardKind:
        return next(kind for kind in self.kinds if kind.name == name)

    def plural(self, name: str) -> str:
        return self.kind(name).plural or f"{name} cards"

    def holds_a_call(self, text: str) -> bool:
        return any(
            begins_a_word(call, text) for call in (*self.calls.values(), *self.words.values())
        )

    def reason(self, name: str, *, pair: bool) -> str:
        """Why a pair of these, or else the pig, asks for a call. It never holds that call."""
        if name not in self.sayable:
            return "two of a kind" if pair else "the special card"
        return f"two {self.plural(name)}" if pair else a(name)


def check_words(text: str, *, digits: bool = False) -> None:
    """Refuse all that might be more than text in a file's name, a flag or a spreadsheet."""
    categories, allowed = ("LMN", "letters, digits") if digits else ("LM", "letters")
    if not text.strip():
        raise OinkError("a name or a call is empty: type one")
    if len(text) > LONGEST_WORD:
        raise OinkError(f"{text[:20]!r}... is too long: keep to {LONGEST_WORD} characters")
    odd = [c for c in text if unicodedata.category(c)[0] not in categories]
    if text[0] in odd or set(odd) - set(" -'\u2019"):
        raise OinkError(f"{text!r} can't be used: keep to {allowed}, spaces and hyphens")


def _check_apart(what: str, words: list[str]) -> None:
    keys = [_squeezed(word).replace("-", "") for word in words]
    for word, key in zip(words, keys, strict=True):
        if keys.count(key) > 1:
            raise OinkError(f'two kinds of card have the {what} "{word}": change one')


def _squeezed(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


FARM = Deck(
    "farm",
    tuple(
        CardKind(one, call, one, one is Animal.PIG, one if one is Animal.SHEEP else f"{one}s")
        for one, call in zip(
            Animal, ("moo", "baa", "woof", "meow", "peep", "hee-haw", OINK), strict=True
        )
    ),
)
CALLS = FARM.calls


@dataclass(frozen=True)
class Card:
    animal: KindName
    value: int

    def __str__(self) -> str:
        return f"{self.animal} {self.value}"


@dataclass(frozen=True)
class Due:
    """The call that is due, and why in words that a child can check: "3 + 4 = 7"."""

    call: str
    why: str

    @property
    def is_sum(self) -> bool:
        return "+" in self.why


@dataclass(frozen=True)
class Twist:
    """A change to what the cards ask for. The default changes nothing."""

    swapped: tuple[KindName, ...] = ()
    """Two animals that have each other's noise."""
    total: int = SEVEN
    """What two numbers must make for an oink."""
    asleep: KindName | None = None
    """A pair of these asks for silence, whatever their numbers."""

    def __post_init__(self) -> None:
        if self.swapped and not len(self.swapped) == len(set(self.swapped)) == 2:
            raise OinkError('"swapped" must name two different animals')
        if not 1 <= self.total < 2 * SEVEN:
            raise OinkError(f'"total" must be 1 to {2 * SEVEN - 1}, which two cards can make')

    def partner(self, animal: str) -> str:
        """Whose noise it has."""
        return dict(zip(self.swapped, reversed(self.swapped), strict=True)).get(animal, animal)


_PLAIN = Twist()


def due(
    top: Card,
    under: Card | None,
    deck: Deck = FARM,
    *,
    sums: bool = True,
    twist: Twist | None = None,
) -> Due | None:
    """What to call when `top` lands on `under`. None is silence."""
    twist, name = twist or _PLAIN, top.animal
    if under and under.animal == name:
        awake = name != twist.asleep
        return Due(deck.calls[twist.partner(name)], deck.reason(name, pair=True)) if awake else None
    if name == deck.pig:
        return Due(deck.calls[name], deck.reason(name, pair=False))
    if sums and deck.pig and under and under.value + top.value == twist.total:
        return Due(deck.calls[deck.pig], f"{under.value} + {top.value} = {twist.total}")
    return None


def full_deck(deck: Deck = FARM) -> list[Card]:
    """The farm has 90 cards."""
    pairs = [Card(name, value) for name in deck.calls if name != deck.pig for value in range(SEVEN)]
    return pairs * 2 + ([Card(deck.pig, SEVEN)] * 6 if deck.pig else [])


def parse_card(text: str, deck: Deck = FARM) -> Card:
    """Read "dog 3" in any letter case and spacing. A pig needs no value."""
    names = {_squeezed(name): name for name in deck.calls}
    match = re.fullmatch("([^0-9]*)([0-9]{0,9})", _squeezed(text))
    if not match or match[1] not in names:
        known = ", ".join(deck.calls)
        raise OinkError(f'{text!r} is not a card: write one like "dog 3", with one of {known}')
    animal, digits = names[match[1]], match[2]
    if animal == deck.pig:
        if digits and int(digits) != SEVEN:
            raise OinkError(f'{text!r} is not a card: every {animal} is "{animal} 7"')
        return Card(animal, SEVEN)
    if not digits or int(digits) >= SEVEN:
        raise OinkError(f"{text!r} is not a card: give the {animal} a value from 0 to 6")
    return Card(animal, int(digits))
