"""The rows about sounds that are no call: talk, single words, and noises."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from bench.calling import PLACES, alone, joined, synthetic_calls
from bench.report import Row, hourly, share
from bench.scenes import Shout, record
from bench.stage import SEVEN, Outcome, Stage, referee, row, seeded
from bench.systems import Spotted
from voice_oink.game.cards import full_deck
from voice_oink.game.events import Mistake, Reveal

_SENTENCES_A_TABLE = 20
_DEALS = 10
_PACE = 3.0


@dataclass
class FalseCalls:
    seconds: float = 0.0
    spotted: int = 0
    verdicts: int = 0
    """Over all the deals."""
    guesses: list[Spotted] = field(default_factory=list)


def _talk(stage: Stage) -> dict[str, FalseCalls]:
    """Every sentence, clean and in a room, back to back at tables of one to three."""
    found = {system: FalseCalls() for system in stage.systems}
    for where, acoustics in PLACES.items():
        rng = seeded(f"talk {where}")
        for table, first in enumerate(range(0, len(stage.talk), _SENTENCES_A_TABLE)):
            microphones, now, shouts = 1 + table % 3, 1.0, []
            for said in stage.talk[first : first + _SENTENCES_A_TABLE]:
                shouts.append(Shout(int(rng.integers(microphones)) + 1, now, said.clip))
                now = shouts[-1].end + rng.uniform(0.6, 1.4)
            audio = record(shouts, microphones, now, acoustics, stage.place, rng)
            deals = [_deal(now, rng) for _ in range(_DEALS)]
            for system, result in stage.listen(audio, microphones, SEVEN).items():
                found[system].seconds += now
                found[system].spotted += len(result.spotted)
                found[system].guesses += result.guesses
                found[system].verdicts += sum(
                    len(referee(result.heard, deal, microphones)) for deal in deals
                )
    return found


def _deal(seconds: float, rng: np.random.Generator) -> list[Reveal]:
    deck = full_deck()
    times = np.arange(rng.uniform(0, 1), seconds, _PACE)
    return [Reveal(float(at), deck[n]) for at, n in zip(times, rng.permutation(90), strict=False)]


def talk(stage: Stage, plot: Path | None = None) -> Iterator[Row]:
    found = _talk(stage)
    verdicts = {s: hourly(f.verdicts / _DEALS, f.seconds) for s, f in found.items()}
    yield Row("wins and mistakes caused by talk", "2 an hour or fewer", verdicts)
    spotted = {s: hourly(f.spotted, f.seconds) for s, f in found.items()}
    yield Row("`spot`'s false calls in talk", "5 an hour or fewer", spotted)
    if plot:
        _draw(found, stage, plot)


def other_sounds(stage: Stage) -> Iterator[Row]:
    def both_places(name: str) -> dict[str, list[Outcome]]:
        clips = stage.words[::2] if name == "other words" else stage.noises
        return dict(
            joined(*(stage.play(f"{name} {w}", clips, alone, a) for w, a in PLACES.items()))
        )

    words, noises = both_places("other words"), both_places("noises")
    yield row("another real word wins", "1% or less", words, _wins_any)
    yield row("`spot` takes another real word for a call", "1% or less", words, _taken)
    yield row(
        "`spot` takes a cough, laugh, clap, bark or cry for one", "1% or less", noises, _taken
    )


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
