"""The rows about sounds that are no call: talk, single words, and noises."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path

import numpy as np

from bench import rooms
from bench.calling import PLACES, Outcomes, alone, joined, synthetic_calls
from bench.cast import Said, as_a_child
from bench.report import Row, hourly, share
from bench.scenes import Shout, record
from bench.stage import SEVEN, Outcome, Stage, referee, row, seeded
from bench.systems import OURS, Spotted
from voice_oink.block import RATE
from voice_oink.game.cards import full_deck
from voice_oink.game.events import Mistake, Reveal

_SENTENCES_A_TABLE = 20
_CLEAN, _IN_A_ROOM = 12 * 60, 110 * 60  # Seconds of talk, which make two hours.
_TRIALS = 300
_PEOPLES_NOISES = ("cough", "person sneeze", "laugh", "baby cry", "scream", "clap")
_DEALS = 10
_PACE = 3.0


@dataclass
class FalseCalls:
    seconds: float = 0.0
    spotted: int = 0
    commands: int = 0
    verdicts: int = 0
    """Over all the deals."""
    guesses: list[Spotted] = field(default_factory=list)


def _talk(stage: Stage) -> dict[str, FalseCalls]:
    """Sentences back to back at tables of one to three. Some are also heard clean."""
    found = {system: FalseCalls() for system in stage.systems}
    for where, acoustics in PLACES.items():
        rng = seeded(f"talk {where}")
        talk = list(_for(stage.talk, _CLEAN if acoustics.direct_db is None else _IN_A_ROOM))
        for table, first in enumerate(range(0, len(talk), _SENTENCES_A_TABLE)):
            microphones, now, shouts = 1 + table % 3, 1.0, []
            for said in talk[first : first + _SENTENCES_A_TABLE]:
                shouts.append(Shout(int(rng.integers(microphones)) + 1, now, said.clip))
                now = shouts[-1].end + rng.uniform(0.6, 1.4)
            audio = record(shouts, microphones, now, acoustics, stage.place, rng)
            deals = [_deal(now, rng) for _ in range(_DEALS)]
            for system, result in stage.listen(audio, microphones, SEVEN).items():
                found[system].seconds += now
                found[system].spotted += len(result.spotted)
                found[system].commands += len(result.commands)
                found[system].guesses += result.guesses
                found[system].verdicts += sum(
                    len(referee(result.heard, deal, microphones)) for deal in deals
                )
    return found


def _for(talk: Sequence[Said], seconds: float) -> Iterator[Said]:
    """Again from the start if there is too little."""
    for said in cycle(talk):
        if (seconds := seconds - _length(said) - 1) < 0:
            return
        yield said


def _length(said: Said) -> float:
    return float(np.ptp(rooms.span(said.clip))) / RATE


def _deal(seconds: float, rng: np.random.Generator) -> list[Reveal]:
    deck = full_deck()
    times = np.arange(rng.uniform(0, 1), seconds, _PACE)
    return [Reveal(float(at), deck[n]) for at, n in zip(times, rng.permutation(90), strict=False)]


def talk(stage: Stage, plot: Path | None = None) -> Iterator[Row]:
    found = _talk(stage)
    verdicts = {s: hourly(f.verdicts / _DEALS, f.seconds) for s, f in found.items()}
    yield Row("wins and mistakes caused by talk", "1 an hour or fewer", verdicts)
    spotted = {s: hourly(f.spotted, f.seconds) for s, f in found.items()}
    yield Row("`spot`'s false calls in talk", "5 an hour or fewer", spotted)
    commands = {OURS: hourly(found[OURS].commands, found[OURS].seconds)}
    yield Row("commands given by talk", "none", commands)
    minutes = sum(map(_length, stage.talk)) / 60
    yield Row("distinct minutes of that talk, without its pauses", "", {OURS: f"{minutes:.0f}"})
    if plot:
        _draw(found, stage, plot)


def other_sounds(stage: Stage) -> Iterator[Row]:
    def both_places(name: str, some: Sequence[Said]) -> Outcomes:
        clips = [*some] * -(-_TRIALS // 2 // len(some))
        return joined(*(stage.play(f"{name} {w}", clips, alone, a) for w, a in PLACES.items()))

    words = both_places("other words", stage.words[:_TRIALS])
    yield row("another real word wins", "1% or less", words, _wins_any)
    yield row("`spot` takes another real word for a call", "1% or less", words, _taken)
    for language in dict.fromkeys(one.text for one in stage.foreign):
        words = both_places(
            language, [one for one in stage.foreign if one.text == language][:_TRIALS]
        )
        yield row(f"`spot` takes a real {language} word for a call", "0.5% or less", words, _taken)
        yield row("it causes a verdict", "0.5% or less", words, _any_verdict)
    people = both_places("people", [one for one in stage.noises if one.text in _PEOPLES_NOISES])
    yield row("`spot` takes a cough, sneeze, laugh or cry for a call", "2% or less", people, _taken)
    dogs = both_places("dogs", [one for one in stage.noises if one.text == "dog bark"])
    yield row("`spot` takes a real dog for a call", "", dogs, _taken)


def yelled_words(stage: Stage) -> Iterator[Row]:
    """Each clip is heard as it is, and twice in a smaller throat."""
    rng = seeded("yells")
    clips = [*stage.yells, *(as_a_child(said, rng) for said in [*stage.yells] * 2)]
    outcomes = stage.play("yells", clips, alone, PLACES["in a room"], most=2)
    yield row("verdicts caused by a real yelled word", "0.5% or less", outcomes, _any_verdict)


def _any_verdict(outcomes: Sequence[Outcome]) -> str:
    return share(bool(outcome.verdicts[due]) for outcome in outcomes for due in SEVEN)


def _wins_any(outcomes: Sequence[Outcome]) -> str:
    return share(
        any(not isinstance(verdict, Mistake) for verdict in outcome.verdicts[due])
        for outcome in outcomes
        for due in SEVEN
    )


def _taken(outcomes: Sequence[Outcome]) -> str:
    return share(bool(outcome.spotted) for outcome in outcomes)


def _draw(found: dict[str, FalseCalls], stage: Stage, path: Path) -> None:
    """Misses against false calls, as each system's bar is raised."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    calls = joined(*(synthetic_calls(stage, where) for where in PLACES))
    for (system, false), marker in zip(found.items(), "os^", strict=False):
        right = np.array([_best_score(outcome) for outcome in calls[system]])
        wrong = np.array([guess.score for guess in false.guesses])
        bars = np.unique(np.quantile(right[right > -np.inf], np.linspace(0, 1, 25), method="lower"))
        hourly_rates = [np.sum(wrong >= bar) * 3600 / false.seconds for bar in bars]
        axes.plot(
            hourly_rates, [100 * np.mean(right < b) for b in bars], f"{marker}-", label=system
        )
    axes.set_xscale("symlog", linthresh=5)
    axes.set(xlabel="false calls an hour in real talk", ylabel="synthetic calls missed (%)")
    axes.set(ylim=(0, 100), xlim=(-0.5, None))
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=110)


def _best_score(outcome: Outcome) -> float:
    wanted = outcome.trial.shout.channel, outcome.trial.shout.call
    return max((g.score for g in outcome.guesses if (g.channel, g.call) == wanted), default=-np.inf)
