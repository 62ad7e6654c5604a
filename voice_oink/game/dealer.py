"""The shuffle, the piles, and whose turn it is to turn up."""

from collections import deque
from collections.abc import Mapping, Sequence
from random import Random

from voice_oink.errors import OinkError
from voice_oink.game.cards import Card, full_deck
from voice_oink.game.lively import LivelyDeal
from voice_oink.game.rules import Rules


def shuffled(rules: Rules, seed: int, cards: int | None = None) -> list[Card]:
    """The deck in the order that a seed gives it, or only its first `cards`."""
    deck = full_deck(donkey=rules.donkey)
    if cards is not None and not 1 <= cards <= len(deck):
        raise OinkError(f"can't deal {cards} cards: choose from 1 to the deck's {len(deck)}")
    # Python promises the same random() for a seed in every version, but not the same shuffle().
    chance = Random(seed)
    return sorted(deck, key=lambda _: chance.random())[:cards]


class Dealer:
    """Deals round the table evenly, and sets aside what is left over.

    In a `lively` deal the piles only count the cards, and all of them are played.
    """

    def __init__(
        self, names: Sequence[str], deck: Sequence[Card], lively: LivelyDeal | None = None
    ) -> None:
        seats = len(names)
        if len(deck) < seats:
            raise OinkError(f"{seats} players need a card each: deal at least {seats} cards")
        dealt = deck[: len(deck) - len(deck) % seats]
        self.piles = {name: deque(dealt[seat::seats]) for seat, name in enumerate(names)}
        self._names = list(names)
        self._next = 0
        self._lively = lively

    @property
    def unplayed(self) -> tuple[Card, ...]:
        return tuple(self._lively.unplayed) if self._lively else ()

    def go_on(
        self, piles: Mapping[str, Sequence[Card]], turn: str, unplayed: Sequence[Card]
    ) -> None:
        if self._lively:
            self._lively.keep_to(unplayed, at_least=sum(map(len, piles.values())))
        self.piles = {name: deque(piles[name]) for name in self._names}
        self._next = self._names.index(turn)

    def whose_turn(self, taken_by: Sequence[str]) -> str | None:
        """Who turns up next, given who took the last card. None ends the game."""
        if taken_by and not self._lively and not all(self.piles.values()):
            return None
        if len(taken_by) == 1 and self.piles[taken_by[0]]:
            return taken_by[0]
        in_turn = self._names[self._next :] + self._names[: self._next]
        return next((name for name in in_turn if self.piles[name]), None)

    def turn_up(self, name: str, under: Card | None = None) -> Card:
        self._next = self._names.index(name) + 1
        dealt = self.piles[name].popleft()
        return self._lively.draw(under) if self._lively else dealt
