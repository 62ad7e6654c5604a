"""Plays trials at simulated tables to every system, and referees what each one heard."""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from bench.cast import Said
from bench.corpus import STAND_INS
from bench.report import Row
from bench.scenes import Acoustics, Announcer, Place, Shout, record
from bench.systems import Result, Spotted, System
from voice_oink.block import Samples
from voice_oink.game.cards import CALLS, Animal, Card
from voice_oink.game.events import Event, Mistake, Reveal, Tie, Won
from voice_oink.game.referee import Referee
from voice_oink.game.rules import Penalty, Player, Rules
from voice_oink.heard import Command, Heard

SEVEN = tuple(CALLS.values())
_ANIMALS = {call: animal for animal, call in CALLS.items()}
_AS_CALLS = dict(zip(STAND_INS, SEVEN, strict=True))

Verdict = Won | Tie | Mistake


@dataclass(frozen=True)
class Trial:
    """One card and what was said on it. The first shout is the one that is scored."""

    opens: float
    closes: float
    shouts: tuple[Shout, ...]
    microphones: int

    @property
    def shout(self) -> Shout:
        return self.shouts[0]


Script = Callable[[Said, float, int, np.random.Generator], Sequence[Shout]]
"""Given a clip, the time of its card and the number of microphones, who says what and when."""


@dataclass(frozen=True)
class Outcome:
    """What one system made of one trial."""

    trial: Trial
    spotted: list[Spotted]
    guesses: list[Spotted]
    verdicts: Mapping[str, list[Verdict]]
    """For each call, the verdicts had that call been due."""
    commands: list[Command]

    @property
    def when_due(self) -> list[Verdict]:
        call = self.trial.shout.call or ""
        return self.verdicts[_AS_CALLS.get(call, call)]

    @property
    def win(self) -> Won | None:
        """The stack going to the caller, and to nobody else."""
        caller = str(self.trial.shout.channel)
        return next((v for v in self.when_due if isinstance(v, Won) and v.player == caller), None)

    @property
    def named(self) -> Spotted | None:
        """The call being spotted on the caller's channel."""
        wanted = self.trial.shout.channel, self.trial.shout.call
        return next((s for s in self.spotted if (s.channel, s.call) == wanted), None)


@dataclass
class Stage:
    systems: Mapping[str, System]
    place: Place
    calls: Sequence[Said]
    """Synthetic."""
    words: Sequence[Said] = ()
    talk: Sequence[Said] = ()
    noises: Sequence[Said] = ()
    yells: Sequence[Said] = ()
    foreign: Sequence[Said] = ()
    animals: Sequence[Said] = ()
    _played: dict[str, dict[str, list[Outcome]]] = field(default_factory=dict)

    def play(
        self,
        name: str,
        clips: Sequence[Said],
        script: Script,
        acoustics: Acoustics,
        *,
        fewest: int = 1,
        most: int = 6,
        trials_a_table: int = 16,
        teams: bool = False,
        calls: Sequence[str] = SEVEN,
        announce: Callable[[Sequence[Trial]], Announcer] | None = None,
    ) -> dict[str, list[Outcome]]:
        """Each system's outcomes, at tables of `fewest` to `most`. A name is only played once."""
        if name not in self._played:
            rng = seeded(name)
            order = [clips[at] for at in rng.permutation(len(clips))]
            outcomes: dict[str, list[Outcome]] = {system: [] for system in self.systems}
            for table, first in enumerate(range(0, len(order), trials_a_table)):
                microphones = fewest + table % (most + 1 - fewest)
                batch = order[first : first + trials_a_table]
                trials = list(_trials(batch, script, microphones, bool(announce), rng))
                shouts = [shout for trial in trials for shout in trial.shouts]
                voice = announce(trials) if announce else None
                seconds = trials[-1].closes + 1
                audio = record(shouts, microphones, seconds, acoustics, self.place, rng, voice)
                for system, result in self.listen(audio, microphones, calls, teams).items():
                    outcomes[system] += _outcomes(trials, result, microphones, teams)
            self._played[name] = outcomes
        return self._played[name]

    def listen(
        self, audio: Samples, microphones: int, calls: Sequence[str], teams: bool = False
    ) -> dict[str, Result]:
        return {
            name: system(audio, microphones, calls, teams) for name, system in self.systems.items()
        }


def seeded(name: str) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(name.encode()))


def row(
    label: str,
    target: str,
    outcomes: Mapping[str, list[Outcome]],
    figure: Callable[[list[Outcome]], str],
) -> Row:
    return Row(label, target, {system: figure(found) for system, found in outcomes.items()})


def referee(
    heard: Sequence[Heard], reveals: Sequence[Reveal], microphones: int, teams: bool = False
) -> list[Verdict]:
    """The verdicts at a table whose players are named for their channels, and never sit out."""
    players = [Player(str(at), at, team=teams) for at in range(1, max(2, microphones) + 1)]
    judge = Referee(players, Rules(Penalty.CLASSIC))
    events: list[Event] = judge.cue(reveals)
    for each in heard:
        events += judge.hear(each)
    return [event for event in [*events, *judge.finish()] if isinstance(event, Verdict)]


def cards_for(call: str) -> tuple[Card, Card]:
    """Two cards, the second of which asks for this call."""
    if (animal := _ANIMALS[call]) is Animal.PIG:
        return Card(Animal.COW, 3), Card(Animal.DOG, 4)
    return Card(animal, 1), Card(animal, 2)


def _trials(
    clips: Sequence[Said], script: Script, microphones: int, slow: bool, rng: np.random.Generator
) -> Iterator[Trial]:
    opens = 5.0 if slow else 1.0
    for said in clips:
        shouts = tuple(script(said, opens, microphones, rng))
        closes = max(max(shout.end for shout in shouts) + 1.3, opens + 3 * slow)
        yield Trial(opens, closes, shouts, microphones)
        opens = closes


def _outcomes(
    trials: Sequence[Trial], result: Result, microphones: int, teams: bool
) -> Iterator[Outcome]:
    heard = result.renamed(_AS_CALLS)
    verdicts = {}
    for call in SEVEN:
        cards = cards_for(call)
        reveals = [Reveal(t.opens + 0.01 * (at - 1), cards[at]) for t in trials for at in (0, 1)]
        verdicts[call] = referee(heard, reveals, microphones, teams)
    for trial in trials:
        yield Outcome(
            trial,
            [s for s in result.spotted if trial.opens <= s.onset < trial.closes],
            [s for s in result.guesses if trial.opens <= s.onset < trial.closes],
            {c: [v for v in verdicts[c] if trial.opens <= v.onset < trial.closes] for c in SEVEN},
            [one for at, one in result.commands if trial.opens <= at < trial.closes],
        )
