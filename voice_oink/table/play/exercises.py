"""What the practice round asks for: each rule once, and then every call in a warm-up."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, zip_longest

from voice_oink.game.cards import CALLS, Animal, Card, Due, due
from voice_oink.hearing.voices.voice import TAKES_KEPT, TAKES_NEEDED, Voice
from voice_oink.settings import Entrant, Settings
from voice_oink.table.setup.seating import needs_no_word

Cards = tuple[Card, ...]

_PIG = (Card(Animal.PIG, 7),)
_SUM = (Card(Animal.CAT, 3), Card(Animal.COW, 4))

TEAM_VOICES = TAKES_KEPT // TAKES_NEEDED
"""A team has a lap of the warm-up for each of its members, up to as many as a voice can hold."""


@dataclass(frozen=True)
class Exercise:
    """Cards on which one player is asked for the call, or in the warm-up one at each microphone."""

    players: tuple[Entrant, ...]
    cards: Cards
    rule: str = ""
    """What is taught first, if anything is new."""
    lap: int = 0
    """Of the warm-up, from 1."""

    @property
    def due(self) -> Due:
        found = due(self.cards[-1], self.cards[0] if len(self.cards) > 1 else None)
        assert found, "an exercise has cards that ask for a call"
        return found

    @property
    def call(self) -> str:
        return self.due.call

    @property
    def question(self) -> str:
        return f"What does the {self.cards[-1].animal} say?"


def exercises(
    settings: Settings, voices: Mapping[str, Voice], columns: Mapping[str, int]
) -> list[Exercise]:
    """The rules come first and go round the table, which shows that each microphone is its own."""
    people = [player for player in settings.players if not player.bot]
    rules = [
        (_cards_of(Animal.DOG), "Two of the same animal? Make its noise."),
        (_PIG, "A pig on top is always oink."),
    ]
    if settings.rules.sums:
        rules.append((_SUM, "Three and four make seven. Seven is oink too."))
    more = (Animal.COW, Animal.CAT, Animal.SHEEP, Animal.CHICK)
    rules += [(_cards_of(animal), "") for animal in more][: max(0, len(people) - len(rules))]
    taught = [Exercise((player,), *rule) for player, rule in zip(cycle(people), rules)]
    asked = {(exercise.players[0].name, exercise.call) for exercise in taught}

    def lacks(player: Entrant, call: str, first_lap: bool) -> bool:
        voice = voices.get(player.name)
        if not first_lap:  # Another of the team, for whom its takes say nothing.
            return not needs_no_word(player, voice and replace(voice, takes={}), call)
        return (player.name, call) not in asked and not needs_no_word(player, voice, call)

    warm_up = []
    for lap, group in enumerate(_laps(people, columns), 1):
        for animal, call in CALLS.items():
            players = tuple(player for player, first in group if lacks(player, call, first))
            if players and call in settings.rules.calls:
                warm_up.append(Exercise(players, _cards_of(animal), lap=lap))
    return taught + warm_up


def rules_taught(exercises: Sequence[Exercise]) -> int:
    """The last is to keep quiet, which needs no exercise."""
    return sum(not one.lap for one in exercises) + 1


def without(exercises: Sequence[Exercise], names: Collection[str]) -> list[Exercise]:
    fewer = (
        replace(one, players=tuple(p for p in one.players if p.name not in names))
        for one in exercises
    )
    return [one for one in fewer if one.players]


def _laps(
    people: Sequence[Entrant], columns: Mapping[str, int]
) -> Iterator[list[tuple[Entrant, bool]]]:
    """One person at each microphone, and whether it is their player's first lap."""
    queues: dict[int, list[tuple[Entrant, bool]]] = {}
    for player in people:
        if player.name in columns:
            laps = range(TEAM_VOICES if player.team else 1)
            queues.setdefault(columns[player.name], []).extend((player, not lap) for lap in laps)
    return (list(filter(None, lap)) for lap in zip_longest(*queues.values()))


def _cards_of(animal: Animal) -> Cards:
    return _PIG if animal is Animal.PIG else (Card(animal, 1), Card(animal, 4))
