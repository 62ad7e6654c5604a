"""Who plays, and the settings that a table agrees on before the deal."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from voice_oink.errors import OinkError
from voice_oink.game.cards import FARM, Animal, Card, Deck, Due, KindName, Twist, due, full_deck
from voice_oink.options import Section, check_options, in_seconds, option

MOST_PLAYERS = 6
"""The screens have room for so many seats."""
LONGEST_NAME = 100
"""Characters. More than any real name, and little enough for one message from the page."""
LONGEST_HANDICAP = 30.0
"""Seconds. More is probably a typing mistake, such as milliseconds."""
SHORTEST_PACE, LONGEST_PACE = 0.3, 600.0
"""Seconds. A card's first 0.2 s take no call, and past ten minutes a table wants no clock."""
LONGEST_LIMIT = 3.0
"""Seconds: the usual pace. A table that has chosen a slower one needs all of it."""


class Penalty(StrEnum):
    """What a mistake costs, besides the card that it was made on."""

    MONKEY = "monkey"
    CLASSIC = "classic"
    DISCARD = "discard"
    NONE = "none"


PENALTIES = {
    Penalty.MONKEY: "The monkey, and sitting out",
    Penalty.CLASSIC: "Just the monkey",
    Penalty.DISCARD: "Lose a card",
    Penalty.NONE: "Nothing",
}


class Speed(StrEnum):
    """How quick a bot is."""

    SLOW = "slow"
    MEDIUM = "medium"
    FAST = "fast"


class Deal(StrEnum):
    PRINTED = "printed"
    LIVELY = "lively"


class Level(StrEnum):
    """How old a player plays. See `levels.py`."""

    LITTLE = "little"
    CHILD = "child"
    GROWN_UP = "grown-up"


@dataclass(frozen=True)
class Barn:
    """The goal of a game in which everybody is on one side. See `together.py`."""

    animals: int
    """To be got in."""
    fox: int = 0
    """Steps from the barn. With none, there is no fox."""
    quick: float = LONGEST_PACE
    """How hard it is, in seconds."""

    @property
    def limit(self) -> float | None:
        """Seconds after which even a right call lets the fox step. An easy game has none."""
        return self.quick if self.quick <= LONGEST_LIMIT else None


@dataclass(frozen=True)
class Player:
    """One seat. Anybody may also call with keys, so a player needs no channel."""

    name: str
    channel: int | None = None
    team: bool = False
    bot: Speed | None = None
    slap: bool = False
    """Their calls count only after their slap key."""
    penalty: Penalty | None = None
    """In place of the table's."""
    handicap: float = 0.0
    """Seconds of head start that they give the others."""
    level: Level = Level.GROWN_UP
    moment: float | None = None
    """Seconds for which a card is theirs alone, by their level. None is the level's usual."""

    def __post_init__(self) -> None:
        check_name(self.name)
        if self.channel is not None and self.channel < 1:
            raise OinkError(f"{self.name} is on channel {self.channel}, but channels count from 1")
        if self.bot and self.channel is not None:
            raise OinkError(f"{self.name} is a bot, so leave out the channel")
        if self.slap and self.channel is None:
            raise OinkError(f"{self.name} slaps and then calls aloud, so give them a channel")
        for what, seconds in (("handicap", self.handicap), ("moment", self.moment or 0)):
            if not 0 <= seconds <= LONGEST_HANDICAP:
                raise OinkError(f"{self.name}'s {what} must be 0 to {LONGEST_HANDICAP:g} seconds")


@dataclass(frozen=True)
class Rules:
    """The settings for the whole table."""

    penalty: Penalty = option(Penalty.MONKEY, Section.RULES, "What a mistake costs", PENALTIES)
    donkey: bool = option(True, Section.RULES, "Donkeys", covered=True)
    sums: bool = option(True, Section.RULES, "Sums that make 7")
    pace: float = option(
        3.0,
        Section.PACE,
        "Time for each card",
        in_seconds(1.5, 2, 3, 4, 5, 7, 10),
        (SHORTEST_PACE, LONGEST_PACE, "seconds"),
    )
    clock: bool = option(True, Section.PACE, "The clock", {True: "On", False: "Off: cards wait"})
    turns: bool = option(False, Section.RULES, "Players at one microphone take turns")
    auto_handicap: bool = option(
        False, Section.PACE, "Even out fast and slow players", covered=True
    )
    deal: Deal = option(
        Deal.PRINTED, Section.PARTY, "The deal", {Deal.LIVELY: "Lively", Deal.PRINTED: "As printed"}
    )
    twist: Twist | None = None
    animals: tuple[KindName, ...] = ()
    """Those of the deck that are dealt. With none, all are."""
    barn: Barn | None = None
    deck: Deck = FARM

    def __post_init__(self) -> None:
        check_options(self)
        twist = self.twist or Twist()
        twisted = {*twist.swapped, twist.asleep} - {None}
        for name in {*self.animals, *twisted} - {*self.deck.calls}:
            raise OinkError(f"the deck has no {name}: choose from {', '.join(self.deck.calls)}")
        if len(self.dealt) < 2:
            raise OinkError("a game needs two animals or more: choose another")
        if self.deck.pig in twisted:
            raise OinkError("a pig always asks for oink: twist another animal")
        if not set(twist.swapped) <= set(self.listened_for):
            raise OinkError("the rules leave out donkeys: swap another animal's noise")

    @property
    def listened_for(self) -> tuple[str, ...]:
        """The kinds whose calls count, whether they are dealt or not."""
        return tuple(k.name for k in self.deck.kinds if self.donkey or k.picture != Animal.DONKEY)

    @property
    def calls(self) -> tuple[str, ...]:
        return tuple(self.deck.calls[name] for name in self.listened_for)

    @property
    def dealt(self) -> tuple[str, ...]:
        return tuple(one for one in self.listened_for if one in self.animals or not self.animals)

    @property
    def all_cards(self) -> list[Card]:
        dealt = self.dealt
        return [card for card in full_deck(self.deck) if card.animal in dealt]

    @property
    def adds(self) -> bool:
        """Whether sums count. They take two different animals, and the pig's call."""
        return self.sums and self.deck.pig in (dealt := self.dealt) and len(dealt) > 2


def due_by(rules: Rules, top: Card, under: Card | None) -> Due | None:
    return due(top, under, rules.deck, sums=rules.adds, twist=rules.twist)


def check_name(name: str) -> None:
    """Refuse a name that can't be shown on one line."""
    if not name.strip():
        raise OinkError("a player has no name: give them one")
    if len(name) > LONGEST_NAME:
        raise OinkError(f"the name {name[:20]!r}... is too long: keep to {LONGEST_NAME} characters")
    if any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in name):
        raise OinkError(f"the name {name!r} holds a control character: leave it out")


def name_key(name: str) -> str:
    """Equal for names that people would take for the same: "Zoë", " zoë"."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def check_players(players: Sequence[Player]) -> None:
    """Refuse a table that can't play."""
    if not players:
        raise OinkError("there are no players: add one")
    if len(players) > MOST_PLAYERS:
        raise OinkError(
            f"{len(players)} players are too many: at most {MOST_PLAYERS} can play, bots included"
        )
    keys = [name_key(player.name) for player in players]
    for player, key in zip(players, keys, strict=True):
        if keys.count(key) > 1:
            raise OinkError(f"two players are named {player.name}: give each a name of their own")
