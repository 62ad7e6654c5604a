"""What the practice round asks, and of whom."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle, islice, zip_longest

from voice_oink.game.cards import SEVEN, Animal, Card, Deck
from voice_oink.game.rules import Rules
from voice_oink.hearing.voices.voice import TAKES_KEPT, TAKES_NEEDED
from voice_oink.settings import Entrant
from voice_oink.table.evening import phrases
from voice_oink.table.evening.seating import Seating

TEAM_VOICES = TAKES_KEPT // TAKES_NEEDED
"""A team has a lap of the warm-up for each of its members, up to as many as a voice can hold."""


@dataclass(frozen=True)
class Exercise:
    """Cards on which one player is asked for the call, or in the warm-up one at each microphone."""

    players: tuple[Entrant, ...]
    cards: tuple[Card, ...]
    call: str
    why: str
    question: str = ""
    """What the warm-up asks."""
    rule: str = ""
    """What is taught first, if anything is new."""
    lap: int = 0
    """Of the warm-up, from 1."""


def exercises(seating: Seating) -> list[Exercise]:
    """The rules come first and go round the table, which shows that each microphone is its own."""
    people, game = seating.settings.people, seating.settings.rules
    pair, pig, seven = examples(game)
    deck, asking_for, said = game.deck, partial(_asking_for, game.deck), phrases.rules(game)
    rules = [replace(asking_for(pair[0].animal), rule=said[0])]
    if pig:
        rules.append(replace(asking_for(pig[0].animal), rule=said[1]))
    if seven:
        rule = f"Three and four make seven. Seven is {deck.main_call} too."
        rules.append(Exercise((), seven, deck.main_call, "3 + 4 = 7", rule=rule))
    more = _liked(game, Animal.COW, Animal.CAT, Animal.SHEEP, Animal.CHICK)
    rules += map(asking_for, islice(cycle(more), max(0, len(people) - len(rules))))
    found = [replace(rule, players=(player,)) for player, rule in zip(cycle(people), rules)]
    asked = {(one.players[0].name, one.call) for one in found}
    for lap, group in enumerate(_laps(seating), 1):
        for animal in game.dealt:
            call = deck.calls[animal]
            # One member's takes don't cover the team's next member.
            players = tuple(
                player
                for player, first in group
                if seating.needs_word(player, call, taught=first)
                and not (first and (player.name, call) in asked)
            )
            found += [replace(asking_for(animal), players=players, lap=lap)] if players else []
    return found


def examples(rules: Rules) -> tuple[tuple[Card, ...], ...]:
    """Cards of the table's own animals for a pair, a pig and a sum. None for a rule that is off."""
    pair = _asking_for(rules.deck, _liked(rules, Animal.DOG)[0]).cards
    pig = tuple(Card(one, SEVEN) for one in rules.dealt if one == rules.deck.pig)
    seven = map(Card, _liked(rules, Animal.CAT, Animal.COW), (3, 4) if rules.adds else ())
    return pair, pig, tuple(seven)


def quiet_cards(rules: Rules) -> tuple[Card, ...]:
    return tuple(map(Card, _liked(rules, Animal.SHEEP, Animal.CHICK), (1, 2)))


def _liked(rules: Rules, *first: Animal) -> list[str]:
    """The animals that are dealt, but for the pig, with these first."""
    ordered = dict.fromkeys([*first, *rules.dealt])
    return [one for one in ordered if one in rules.dealt and one != rules.deck.pig]


def _laps(seating: Seating) -> Iterator[list[tuple[Entrant, bool]]]:
    """One person at each microphone, and whether it is their player's first lap."""
    queues = (
        [
            (p, not lap)
            for p in seating.players_on(at)
            for lap in range(TEAM_VOICES if p.team else 1)
        ]
        for at in range(1, len(seating.inputs) + 1)
    )
    return (list(filter(None, lap)) for lap in zip_longest(*queues))


def _asking_for(deck: Deck, name: str) -> Exercise:
    pair = name != deck.pig
    cards = (Card(name, 1), Card(name, 4)) if pair else (Card(name, SEVEN),)
    why, question = deck.reason(name, pair=pair), phrases.question(name, deck)
    return Exercise((), cards, deck.calls[name], why, question)
