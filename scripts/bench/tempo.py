"""The lively deal and the pace that follows the table, beside the printed game.

Run it from scripts/ as `python -m bench.tempo [GAMES]`. It needs no audio.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from statistics import median

from bench.fairness import ADULT, FOUR_YEAR_OLD, Shout, Strategy, always_oink, play, tally
from voice_oink.game.cards import CALLS, OINK
from voice_oink.game.events import SWITCH, Event, Over, Reveal, Tie, Won
from voice_oink.game.rules import Player, Rules
from voice_oink.game.scoreboard import GUESS

FINE_TICK = 0.1
"""Seconds. Cards and verdicts wait for the next tick, which a figure in seconds would show."""

CHEATS_AFTER = (0.3, GUESS / 1000 + 0.01)
"""Seconds: as soon as is safe, and just too late to be punished as a guess."""

SHORT_GAMES = 10
"""For each long one: they are quick, and their target is close."""

HANDICAP = Rules(auto_handicap=True)
ADULTS, WITH_A_CHILD = [ADULT, ADULT], [ADULT, FOUR_YEAR_OLD]

GUESSES: dict[str, Callable[[Reveal], str]] = {
    "oink": lambda _: OINK,
    "the last animal's noise": lambda card: CALLS[card.under.animal] if card.under else OINK,
    "a switch": lambda _: SWITCH,
}


def by_the_clock(nth: int, after: float, guess: Callable[[Reveal], str]) -> Strategy:
    """Calls on the nth card of every stack, too soon to have seen it."""

    def call(card: Reveal, *_: object) -> Shout | None:
        return (after, guess(card)) if card.stack == nth else None

    return call


def games_of(
    seats: Sequence[Strategy], rules: Rules, games: int, party: bool, cards: int | None = None
) -> Iterator[list[Event]]:
    table = {Player(str(seat)): way for seat, way in enumerate(seats)}
    for seed in range(games):
        yield play(table, rules, seed, party=party, cards=cards, tick=FINE_TICK)


def call_times(events: Sequence[Event]) -> list[float]:
    """The first card, each call that took a stack, and the end."""
    end = next(event.at for event in events if isinstance(event, Over)) or 0
    return [0, *(event.onset for event in events if isinstance(event, Won | Tie)), end]


def tempo(seats: Sequence[Strategy], rules: Rules, games: int, party: bool) -> tuple[float, float]:
    """Calls a minute, and the median of each game's longest silence."""
    times = [call_times(events) for events in games_of(seats, rules, games, party)]
    rate = 60 * sum(len(game) - 2 for game in times) / sum(game[-1] for game in times)
    return rate, median(max(b - a for a, b in pairwise(game)) for game in times)


def busy_short_games(rules: Rules, games: int, party: bool) -> float:
    """The share of 12-card games in which three stacks or more were called for."""
    played = games_of(ADULTS, rules, games, party, cards=12)
    return sum(len(call_times(events)) - 2 >= 3 for events in played) / games


def cheat_wins(cheats: Sequence[Strategy], adults: int, games: int, party: bool) -> float:
    """The share of games won by whichever of these does best."""
    return max(tally([*[ADULT] * adults, one], Rules(), games, party=party).games for one in cheats)


def main(games: int) -> None:
    def row(name: str, measure: Callable[[bool], float]) -> None:
        print(f"| {name} | {measure(False):.1%} | {measure(True):.1%} |", flush=True)

    print(f"| {games} games each | printed | lively, pace auto |\n|---|---|---|")
    for name, seats, rules in (
        ("two adults", ADULTS, Rules()),
        ("with a four-year-old", WITH_A_CHILD, HANDICAP),
        ("two adults, no sums", ADULTS, Rules(sums=False)),
    ):
        before, after = (tempo(seats, rules, games, party) for party in (False, True))
        for what, old, new in zip(
            ("calls a minute", "longest silence"), before, after, strict=True
        ):
            print(f"| {what}, {name} | {old:.1f} | {new:.1f} ({new / old:.2f} times) |", flush=True)
    row("12 cards, three calls or more", partial(busy_short_games, Rules(), SHORT_GAMES * games))
    row("the same without sums", partial(busy_short_games, Rules(sums=False), SHORT_GAMES * games))
    for adults in (1, 2):
        seats = [*[ADULT] * adults, FOUR_YEAR_OLD]
        name = f"the four-year-old's share of cards, of {adults + 1} players"
        shares = {
            party: tally(seats, HANDICAP, games, party=party).cards for party in (False, True)
        }
        row(name, shares.__getitem__)
    for adults in (1, 3, 5):
        row(f"always oink wins, of {adults + 1}", partial(cheat_wins, [always_oink], adults, games))
    for name, guess in GUESSES.items():
        cheats = [by_the_clock(nth, after, guess) for nth in (2, 3) for after in CHEATS_AFTER]
        row(f"by the clock with {name} wins, of 4", partial(cheat_wins, cheats, 3, games))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100)
