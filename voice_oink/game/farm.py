"""The farm, folded from every finished game. It knows no dates, so a day off costs nothing."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from voice_oink.game.rules import Rules

NAMES = (
    *("Daisy", "Pickle", "Clover", "Biscuit", "Hazel", "Toffee", "Maple", "Ziggy"),
    *("Poppy", "Noodle", "Fern", "Crumble", "Olive", "Dandy", "Juniper", "Button"),
    *("Marigold", "Pumpkin", "Tulip", "Sunny", "Nutmeg", "Velvet", "Domino", "Honey"),
)
"""By order of arrival. The farm has room for as many animals."""
MOST_FEED = 8
"""The first animal comes for one sack of feed, the second for two, and so on up to this."""
WON, FINISHED = 2, 1
"""Sacks for a game. A full farm takes about a hundred games, which is some weeks of short ones."""
MOST_GAMES = len(NAMES) * MOST_FEED
"""Later games can add nothing."""


@dataclass(frozen=True)
class Harvest:
    """What a finished game brings to the farm."""

    won: bool
    animals: tuple[str, ...]
    """Those that were dealt, from the most called. So one that frightens never comes."""


@dataclass(frozen=True)
class Resident:
    animal: str
    name: str


@dataclass(frozen=True)
class Farm:
    residents: tuple[Resident, ...] = ()
    """In order of arrival."""
    feed: int = 0
    needs: int = 0
    """The sacks that the next animal comes for. 0 when the farm is full."""


def farm(harvests: Iterable[Harvest], names: Mapping[int, str], rules: Rules) -> Farm:
    """`names` are those that the family has chosen, by order of arrival.

    Every deck has the same farm. Whoever came with another deck is one of the kinds now dealt.
    """
    residents, feed = list[Resident](), 0

    def needs() -> int:
        return min(len(residents) + 1, MOST_FEED) if len(residents) < len(NAMES) else 0

    for harvest in harvests:
        feed += WON if harvest.won else FINISHED
        if 0 < needs() <= feed:
            feed, number = feed - needs(), len(residents)
            living = Counter(one.animal for one in residents)
            known = [animal for animal in harvest.animals if animal in rules.deck.calls]
            rarest = min(known or rules.dealt, key=living.__getitem__)
            residents.append(Resident(rarest, names.get(number, NAMES[number])))
    return Farm(tuple(residents), min(feed, needs()), needs())
