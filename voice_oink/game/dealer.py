"""The shuffle, the piles, whose turn it is to turn up, and the lively deal."""

from collections import deque
from collections.abc import Mapping, Sequence
from random import Random

from voice_oink.errors import OinkError
from voice_oink.game.cards import SEVEN, Card
from voice_oink.game.rules import Deal, Rules, due_by

Piles = Mapping[str, tuple[Card, ...]]
"""Each player's cards, in the order of their turns."""

CALL_CHANCES = (0.57, 0.58, 0.74, 0.88)
"""The chance that a lively card asks for a call, after one quiet card, two, and so on. It rises, so
that silences are short, but never to certainty. Chosen with `bench.tempo`, as is the next."""
CHANCES_TOGETHER = (0.3, 0.35, 0.45, 0.6)
"""The same where nobody has to be first, so that a blind call is more often wrong than right."""
OINK_SHARE = 0.42
"""Of the calls. With more, shouting "oink" at every card pays better than in the printed game."""
PIG_FIRST = 0.04
"""The chance that a stack begins with a pig: a little under their share, so that some are left."""
TWISTED, SLEEPING_PAIR = 4, 100
"""How much likelier a twist makes its animals or numbers, and a pair of sleepers.

With these it comes up a few times in a short game."""


def shuffled(rules: Rules, seed: int, cards: int | None = None) -> list[Card]:
    """The deck in the order that a seed gives it, or only its first `cards`."""
    deck = rules.all_cards
    if cards is not None and not 1 <= cards <= len(deck):
        raise OinkError(f"can't deal {cards} cards: choose from 1 to the deck's {len(deck)}")
    # Python promises the same random() for a seed in every version, but not the same shuffle().
    chance = Random(seed)
    return sorted(deck, key=lambda _: chance.random())[:cards]


def deal(names: Sequence[str], deck: Sequence[Card]) -> Piles:
    """Round the table evenly. What is left over is set aside."""
    seats = len(names)
    if len(deck) < seats:
        raise OinkError(f"{seats} players need a card each: deal at least {seats} cards")
    dealt = deck[: len(deck) - len(deck) % seats]
    return {name: tuple(dealt[seat::seats]) for seat, name in enumerate(names)}


class Dealer:
    """In the lively deal the piles only count the cards, and all of them are played.

    It picks each card as it is turned up, from the whole deck, and uses none twice. No order can be
    fixed beforehand, because what a card asks for depends on where the stacks end. A game
    together has no last card, so there it puts each one back.
    """

    def __init__(self, piles: Piles, rules: Rules, seed: int, unplayed: Sequence[Card] = ()):
        self.piles = {name: deque(pile) for name, pile in piles.items()}
        self.unplayed = list(unplayed or rules.all_cards)
        self._rules = rules
        self._next = 0
        self._chance = Random(f"lively {seed}")
        self._quiet = self._turned = 0
        self.opens_with_pair = False
        """For a new family, whose first lesson should come at once."""

    def play_by(self, rules: Rules) -> None:
        """Go on by other rules, which may leave out some animals."""
        self._rules, dealt = rules, rules.dealt
        self.unplayed = [card for card in self.unplayed if card.animal in dealt]
        for name, pile in self.piles.items():
            self.piles[name] = deque(card for card in pile if card.animal in dealt)
        if self._endless:
            self.unplayed = rules.all_cards

    @property
    def _endless(self) -> bool:
        return bool(self._rules.barn) and self._rules.deal is Deal.LIVELY

    def whose_turn(self, taken_by: Sequence[str]) -> str | None:
        """Who turns up next, given who took the last card. None ends the game."""
        if self._endless:
            return next(iter(self.piles))
        lively = self._rules.deal is Deal.LIVELY
        if not (self.unplayed if lively else not taken_by or all(self.piles.values())):
            return None
        if len(taken_by) == 1 and self.piles[taken_by[0]]:
            return taken_by[0]
        names = list(self.piles)
        return next((n for n in names[self._next :] + names[: self._next] if self.piles[n]), None)

    def turn_up(self, name: str, under: Card | None, known: Card | None = None) -> Card:
        """`known` is the card that a stored game had here, whatever would be picked today."""
        self._next = list(self.piles).index(name) + 1
        card = self._pick(under) if self._endless else self.piles[name].popleft()
        if self._rules.deal is Deal.LIVELY and self.unplayed and not self._endless:
            card = self._pick(under)
        card = known or card
        self._turned += 1
        if card in self.unplayed and not self._endless:
            self.unplayed.remove(card)
        self._quiet = 0 if self._call(card, under) else self._quiet + 1
        return card

    def _pick(self, under: Card | None) -> Card:
        calls = {card: self._call(card, under) for card in dict.fromkeys(self.unplayed)}
        quiet = [card for card in self.unplayed if not calls[card]]
        oink = self._rules.deck.calls.get(self._rules.deck.pig or "", "")
        oinks = [card for card in self.unplayed if calls[card] == oink]
        others = [card for card in self.unplayed if calls[card] not in (None, oink)]
        chances = CHANCES_TOGETHER if self._rules.barn else CALL_CHANCES
        odds = chances[min(max(self._quiet, 1), len(chances)) - 1] if under else PIG_FIRST
        if self.opens_with_pair and self._turned < 2:
            fitting = others or quiet or self.unplayed
        elif self._chance.random() >= odds:
            fitting = quiet or self.unplayed
        elif self._chance.random() < OINK_SHARE:
            # Without sums only a pig will do, and the six must last.
            spare_pig = self._rules.adds or self._chance.random() < OINK_SHARE or not others
            fitting = (oinks if spare_pig else []) or others or quiet
        else:
            fitting = others or oinks or quiet
        return self._chance.choices(fitting, [self._weight(one, under) for one in fitting])[0]

    def _call(self, card: Card, under: Card | None) -> str | None:
        asked = due_by(self._rules, card, under)
        return asked.call if asked else None

    def _weight(self, card: Card, under: Card | None) -> float:
        twist = self._rules.twist
        if twist and twist.total != SEVEN:
            helps = card.animal != self._rules.deck.pig and card.value > twist.total - SEVEN
            return TWISTED if helps else 1
        if not twist or card.animal not in (*twist.swapped, twist.asleep):
            return 1
        if under and under.animal == card.animal == twist.asleep:
            return SLEEPING_PAIR
        return TWISTED if card.animal in twist.swapped or not under else 1
