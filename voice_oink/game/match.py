"""A match: three short games, the later two each with a twist."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random

from voice_oink.game.cards import Animal, Twist, full_deck
from voice_oink.game.form import Form
from voice_oink.game.rules import Rules

GAMES = 3
SECONDS = 120
"""What a game should last."""
FIRST_CARDS, FEWEST_CARDS = 42, 24
"""A card, with its share of the verdicts and the monkeys, takes a family about 3 s."""

_SEEDS = 10**6
"""Far more than there are orders of twists, and within what a stored number may be."""
_SLEEPERS = (Animal.DOG, Animal.SHEEP, Animal.CHICK)
"""Not the two that may just have swapped their noises."""


@dataclass(frozen=True)
class Match:
    """The games that are over. The one that is being played is added to see how things stand."""

    seed: int = 0
    games: tuple[Mapping[str, Form], ...] = ()
    seconds_a_card: float | None = None
    """In the last of them."""

    @staticmethod
    def seeded(seed: int) -> "Match":
        return Match(seed % _SEEDS)

    def renamed(self, new: Callable[[str], str]) -> "Match":
        games = ({new(name): form for name, form in game.items()} for game in self.games)
        return replace(self, games=tuple(games))

    @property
    def over(self) -> bool:
        return len(self.games) >= GAMES

    def after(self, forms: Mapping[str, Form], seconds_a_card: float | None) -> "Match":
        return replace(self, games=(*self.games, forms), seconds_a_card=seconds_a_card)

    def twist(self, rules: Rules) -> Twist | None:
        """The next game's. A table that plays without sums gets none about numbers."""
        chance = Random(f"match {self.seed}")
        asleep = Twist(asleep=_SLEEPERS[int(chance.random() * len(_SLEEPERS))])
        twists = [Twist(swapped=(Animal.COW, Animal.CAT)), asleep, *[Twist(total=10)] * rules.sums]
        twists.sort(key=lambda _: chance.random())
        return twists[len(self.games) - 1] if self.games else None

    def cards(self, rules: Rules) -> int:
        """For the next game, by how quick the last one was."""
        fitting = round(SECONDS / self.seconds_a_card) if self.seconds_a_card else FIRST_CARDS
        return min(max(fitting, FEWEST_CARDS), len(full_deck(donkey=rules.donkey)))

    def forms(self, players: Sequence[str]) -> dict[str, Form]:
        return {n: sum((game.get(n, Form()) for game in self.games), Form()) for n in players}

    def leaders(self, players: Sequence[str]) -> tuple[str, ...]:
        """By games won, and then by cards. Nobody, if nobody took a card."""
        ranks = {name: (form.wins, form.cards) for name, form in self.forms(players).items()}
        return tuple(name for name in players if (0, 0) < ranks[name] == max(ranks.values()))
