"""A match: three short games, the later two each with a twist, and an award for everybody."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from statistics import pstdev

from voice_oink.game.cards import Animal, Twist
from voice_oink.game.history import Chronicle, Stats
from voice_oink.game.rules import Rules
from voice_oink.wording import count

GAMES = 3
SECONDS = 120
"""What a game should last."""
FIRST_CARDS, FEWEST_CARDS = 42, 24
"""A card, with its share of the verdicts and the monkeys, takes a family about 3 s."""
FEWEST_TIMES = 3
"""With fewer right calls than this, anybody would be steady."""
_SEEDS = 10**6  # Earlier releases stored a match's seed below this.
_SWAPPED = (Animal.COW, Animal.CAT)
_SLEEPERS = (Animal.DOG, Animal.SHEEP, Animal.CHICK)
"""Not the two that may just have swapped their noises."""


@dataclass(frozen=True)
class Match:
    seed: int
    """Its first game's."""
    games: Sequence[Chronicle] = ()
    """Those that are over."""

    @property
    def over(self) -> bool:
        return len(self.games) >= GAMES

    def twist(self, rules: Rules) -> Twist | None:
        """The next game's, if the table's animals and sums allow for one more."""
        chance, dealt = Random(f"match {self.seed % _SEEDS}"), rules.dealt
        others = [one for one in dealt if one != rules.deck.pig]
        sleepers = [one for one in _SLEEPERS if one in dealt] or others
        sleeper = sleepers[int(chance.random() * len(sleepers))]
        swapped = _SWAPPED if set(_SWAPPED) <= set(dealt) else tuple(others[:2])
        twists = [Twist(swapped), Twist(asleep=sleeper)] if len(others) > 1 else []
        twists += [Twist(total=10)] * rules.adds
        twists.sort(key=lambda _: chance.random())
        return [None, *twists, None, None][len(self.games)]

    def cards(self, rules: Rules) -> int:
        """For the next game, by how quick the last one was."""
        pace = self.games[-1].seconds_a_card if self.games else None
        fitting = round(SECONDS / pace) if pace else FIRST_CARDS
        return min(max(fitting, FEWEST_CARDS), len(rules.all_cards))

    def stats(self, players: Sequence[str]) -> dict[str, Stats]:
        return {name: sum((game.stats(name) for game in self.games), Stats()) for name in players}


def champions(stats: Mapping[str, Stats]) -> tuple[str, ...]:
    """By games won, and then by cards. Nobody, if nobody took a card."""
    ranks = {name: (own.wins, own.cards) for name, own in stats.items()}
    return tuple(name for name, rank in ranks.items() if (0, 0) < rank == max(ranks.values()))


@dataclass(frozen=True)
class Award:
    player: str
    title: str
    why: str


# Each gives a player's merit and its words, or nothing if they are out of the running.
_PRIZES: Mapping[str, Callable[[Stats], tuple[float, str] | None]] = {
    "Quickest": lambda s: (
        (-min(s.times), f"a call in {min(s.times):.2f} seconds") if s.times else None
    ),
    "Best comeback": lambda s: _most(s.comeback, f"from {count(s.comeback, 'card')} behind"),
    "Steadiest": lambda s: (
        (-pstdev(s.times), f"{len(s.times)} calls, like clockwork")
        if len(s.times) >= FEWEST_TIMES
        else None
    ),
    "Longest streak": lambda s: _most(s.streak - 1, f"{s.streak} stacks in a row"),
    "Biggest stack": lambda s: _most(s.haul, f"{count(s.haul, 'card')} at once"),
    "Most careful": lambda s: (0, "not one mistake") if s.times and not s.mistakes else None,
    "Boldest": lambda s: _most(n := len(s.times) + s.mistakes, f"{count(n, 'call')} in all"),
}


def awards(stats: Mapping[str, Stats], people: Sequence[str]) -> tuple[Award, ...]:
    """One for each person. Bots get none, but nobody is called best at what a bot did better."""
    earned = {name: list(_earned(name, stats)) for name in people}
    given: dict[str, Award] = {}
    for name in sorted(people, key=lambda name: len(earned[name])):
        titles = {award.title for award in given.values()}
        fresh = (award for award in earned[name] if award.title not in titles)
        given[name] = next(fresh, earned[name][0])
    return tuple(given[name] for name in people)


def _earned(name: str, stats: Mapping[str, Stats]) -> Iterator[Award]:
    """What nobody did better, and then what is true whatever the others did."""
    own = stats[name]
    for title, prize in _PRIZES.items():
        merits = (merit for merit, _ in filter(None, map(prize, stats.values())))
        if (theirs := prize(own)) and theirs[0] == max(merits):
            yield Award(name, title, theirs[1])
    if own.stacks:
        yield Award(name, "Stack snatcher", f"took {count(own.stacks, 'stack')}")
    if own.times:
        yield Award(name, "Sharp eyes", f"spotted {count(len(own.times), 'call')}")
    if own.mistakes:
        yield Award(name, "Brave voice", "was not afraid to shout")
    yield Award(name, "Good sport", "stayed to the very end")


def _most(number: int, words: str) -> tuple[float, str] | None:
    return (number, words) if number > 0 else None
