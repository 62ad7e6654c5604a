"""The game in which everybody is on one side: get the animals into the barn before the fox comes.

Each stack that is taken brings an animal in. The fox takes a step on each card that has a wrong
call, a call that nobody made, or a slow one. One number, `Barn.quick`, says how hard a game is. It
follows a weighted up-down staircase, which settles where a family wins seven games in ten.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from voice_oink.game.cards import FARM, Deck
from voice_oink.game.events import Over
from voice_oink.game.history import Turn
from voice_oink.game.referee import Referee
from voice_oink.game.rules import LONGEST_LIMIT, Barn, Level, Player, Rules
from voice_oink.game.standing import Standing

ANIMALS = 8
"""About two minutes of play. With fewer, shouting blindly would win by luck."""
CARDS_AN_ANIMAL = 4
"""About how many are turned up for each call, for a game whose length is given in cards."""
EASIEST, HARDEST = 5.0, 0.3
"""Seconds."""
FOX_STEPS = ((4.0, 6), (LONGEST_LIMIT, 5), (0.0, 4))
"""With more seconds than the first, the fox starts so far away. The easiest games set no time for a
call, so those steps of the staircase move the fox instead."""
AFTER_WIN, AFTER_LOSS = 0.95, 1.127
"""What is left of the time. Seven of the first undo three of the second."""
SPARE, FEWEST_TIMES = 1.1, 4
"""After a win, the time is at most this many times the slowest call, if there were calls enough."""
LITTLE_BY_LITTLE = 0.8
"""With a little one at the table, the least that a win leaves, however quick their helpers were."""


@dataclass(frozen=True)
class Chase:
    """How a game together stands."""

    barn: Barn
    inside: tuple[str, ...] = ()
    steps: int = 0
    """That the fox has taken."""
    noun: str = FARM.noun

    @property
    def won(self) -> bool:
        return len(self.inside) >= self.barn.animals

    @property
    def lost(self) -> bool:
        return 0 < self.barn.fox <= self.steps and not self.won

    @property
    def gentle(self) -> bool:
        return not self.barn.fox


def barn_for(quick: float, cards: int | None = None, *, gentle: bool = False) -> Barn:
    animals = min(max(cards // CARDS_AN_ANIMAL, 1), ANIMALS) if cards else ANIMALS
    fox = next(steps for seconds, steps in FOX_STEPS if quick > seconds)
    return Barn(animals) if gentle else Barn(animals, fox, quick)


def chase(barn: Barn, deck: Deck, turns: Sequence[Turn], *, last_is_open: bool) -> Chase:
    """A call that is due on the open card has not been missed, so the fox gives nothing away."""
    inside, steps = [], 0
    for turn in turns:
        if turn.taken:
            by_sum = turn.due and turn.due.is_sum
            inside.append(deck.pig if deck.pig and by_sum else turn.reveal.card.animal)
        missed = turn.due and not turn.taken and not (last_is_open and turn is turns[-1])
        steps += bool(not turn.excused and (turn.mistakes or missed or is_slow(barn, turn)))
    return Chase(barn, tuple(inside), min(steps, barn.fox), deck.noun)


def is_slow(barn: Barn, turn: Turn) -> bool:
    timed = barn.limit and turn.taken and not turn.excused
    return bool(timed and (turn.first_time or 0) > barn.quick)


def next_quick(ended: Chase, turns: Sequence[Turn], youngest: Level) -> float:
    """The time for the game after this one."""
    quick = ended.barn.quick
    times = [turn.first_time for turn in turns if turn.first_time and not turn.excused]
    shown = SPARE * max(times) if len(times) >= FEWEST_TIMES and ended.steps <= 1 else quick
    least = quick * LITTLE_BY_LITTLE if youngest is Level.LITTLE else 0.0
    wanted = max(min(quick * AFTER_WIN, shown), least) if ended.won else quick * AFTER_LOSS
    return round(min(max(wanted, HARDEST), EASIEST), 3)


def on_one_side(players: Sequence[Player]) -> list[Player]:
    """Each microphone's first player calls for all who share it. Nobody waits or sits out."""
    firsts = {player.channel: player for player in reversed(players)}.values()
    return [Player(one.name, one.channel if one in firsts else None, team=True) for one in players]


class _RefereeWithoutWinners(Referee):
    def _result(self, at: float | None) -> Over:
        return replace(super()._result(at), winners=())


def referee_for(players: Sequence[Player], rules: Rules, start: Standing | None) -> Referee:
    """For a live game and for its replay."""
    if rules.barn:
        return _RefereeWithoutWinners(on_one_side(players), rules, start)
    return Referee(players, rules, start)
