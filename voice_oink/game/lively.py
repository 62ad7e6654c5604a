"""The lively deal, which picks each card as it is turned up.

No order can be fixed beforehand, because what a card asks for depends on where the stacks end.
"""

from collections.abc import Sequence
from random import Random

from voice_oink.game.cards import OINK, SEVEN, Animal, Card, full_deck
from voice_oink.game.rules import Rules, due_by

CALL_CHANCES = (0.57, 0.58, 0.74, 0.88)
"""That a card asks for a call, after one quiet card, two, and so on. It rises, so that droughts
are short, and never to certainty. Chosen with `bench.tempo`, as is the next."""
OINK_SHARE = 0.42
"""Of the calls. With more, shouting "oink" at every card pays better than in the printed game."""
PIG_FIRST = 0.04
"""That a stack begins with a pig: a little under their share of the deck, so that some are left."""
TWISTED, SLEEPING_PAIR = 4, 100
"""How much likelier a twist makes its animals or numbers, and a pair of sleepers.
With these it comes up a few times in a short game."""


class LivelyDeal:
    """It draws on the whole deck, however few cards are played, and uses no card twice."""

    def __init__(self, rules: Rules, seed: int) -> None:
        self._rules = rules
        self.unplayed = full_deck(donkey=rules.donkey)
        self._chance = Random(f"lively {seed}")
        self._quiet = 0

    def keep_to(self, unplayed: Sequence[Card], at_least: int) -> None:
        """Go on with a game that was left, unless it was dealt by other rules and left too few."""
        kept = [card for card in unplayed if card in self.unplayed]
        if len(kept) >= at_least:
            self.unplayed = kept

    def draw(self, under: Card | None) -> Card:
        calls = {card: self._call(card, under) for card in dict.fromkeys(self.unplayed)}
        quiet = [card for card in self.unplayed if not calls[card]]
        oinks = [card for card in self.unplayed if calls[card] == OINK]
        others = [card for card in self.unplayed if calls[card] not in (None, OINK)]
        odds = CALL_CHANCES[min(max(self._quiet, 1), len(CALL_CHANCES)) - 1] if under else PIG_FIRST
        if self._chance.random() >= odds:
            fitting = quiet or self.unplayed
        elif self._chance.random() < OINK_SHARE:
            # Without sums only a pig will do, and the six must last.
            spare_pig = self._rules.sums or self._chance.random() < OINK_SHARE or not others
            fitting = (oinks if spare_pig else []) or others or quiet
        else:
            fitting = others or oinks or quiet
        (card,) = self._chance.choices(fitting, [self._weight(one, under) for one in fitting])
        self.unplayed.remove(card)
        self._quiet = 0 if calls[card] else self._quiet + 1
        return card

    def _call(self, card: Card, under: Card | None) -> str | None:
        asked = due_by(self._rules, card, under)
        return asked.call if asked else None

    def _weight(self, card: Card, under: Card | None) -> float:
        twist = self._rules.twist
        if twist and twist.total != SEVEN:
            return (
                TWISTED if card.animal is not Animal.PIG and card.value > twist.total - SEVEN else 1
            )
        if not twist or card.animal not in (*twist.swapped, twist.asleep):
            return 1
        if under and under.animal is card.animal is twist.asleep:
            return SLEEPING_PAIR
        return TWISTED if card.animal in twist.swapped or not under else 1
