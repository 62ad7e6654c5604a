"""Fits the scorer, which recognise/scorer.py runs, and then the bars that its odds are held to.

Each bar is the lowest at which the tuning speakers cause no more mistakes than are allowed below,
since real players' calls are harder to name than any that can be simulated.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from training.descent import repeatable_torch
from training.episodes import REAL, SENTENCES
from training.trials import Happening, Listening, Trial, Trials
from voice_oink.heard import Command
from voice_oink.hearing.dsp.layers import Weights
from voice_oink.hearing.recognise.scorer import CLEARLY, SAID, Bars, odds_of
from voice_oink.hearing.recognise.vocabulary import SPELLINGS

_HIDDEN, _STEPS, _DECAY = 40, 1200, 2e-5
_REAL_PROBE = 4.0  # What a real person's probe word counts for: it alone shows real voices' odds.
_MADE_UP_WORD = 0.3  # What a synthetic near miss counts for: no real table has so many.
_WRONG_PENALTY = 12.0  # What it costs to be sure of a wrong name, against a missed penalty.
_DUE = np.array([0.19 if call == "oink" else 0.024 for call in SPELLINGS])  # Shares of the cards.

# What is allowed. These tables are harsher than most, and every look at talk counts here, though
# the decoder waits out the doubtful ones. So the benchmark shows fewer of each.
_VERDICTS_AN_HOUR, _SPOTS_AN_HOUR, _COMMANDS_AN_HOUR = 6.0, 4.0, 0.6
_WRONG_WINS, _WORDS_WIN = 0.012, 0.012
_NOISES_SPOTTED, _WORDS_SPOTTED = 0.06, 0.018
_WRONGLY_SURE, _WRONGLY_OWN = 0.0025, 0.007
_MADE_UP_SPOTTED, _MADE_UP_SURE = 0.1, 0.015  # Of synthetic words, most of them near misses.
_ABSENT_PASSES = 0.04  # Of the leaks that open a sound beside an absent microphone.
_ALIKE = 0.06  # Of other calls and words, that resemble a given call.
_NOT_QUICK = 0.03  # Of plainly said calls, so that the slowest 5% of verdicts are hardly slower.

_CANDIDATES, _NEVER = np.arange(-9, 9, 0.05), -99.0
_PLAIN = ("kokoro", "piper", "espeak")
_PEOPLES_NOISES = {"cough", "laugh", "baby cry", "person sneeze"}

Odds = NDArray[np.float64]


def scorer_weights(talk: Trials, *games: Trials) -> Weights:
    weights = _fitted([talk, *games])
    scored = Scored(talk, games, weights)
    calls, said, words = scored.calls, scored.said, scored.words
    owners = np.array([owner for some in (talk, *games) for owner in some.owners])
    odds, own, away = owners[:, 0], owners[:, 1] > 0, owners[:, 2] > 0

    def owners_bar(cost: float) -> float:
        """`cost` is that of taking a leak for a sound, against the opposite mistake."""
        errors = [np.sum(own & (odds < b)) + cost * np.sum(~own & (odds > b)) for b in _CANDIDATES]
        return float(_CANDIDATES[np.argmin(errors)])

    possible = _lowest(
        lambda bar: scored.verdicts_by_talk(bar) <= _VERDICTS_AN_HOUR,
        lambda bar: said.wins(bar).mean() <= _WRONG_WINS,
        lambda bar: words.wins(bar).mean() <= _WORDS_WIN,
    )
    right = said.right[:, SAID]
    bars = Bars(
        resembles=_lowest(
            lambda bar: np.mean(words.wrong[:, :, SAID] > bar) <= _ALIKE,
            lambda bar: np.mean(calls.wrong[:, :, SAID] > bar) <= _ALIKE,
        ),
        possible=possible,
        quick=float(np.quantile(right[right > possible], _NOT_QUICK)),
        likely=_lowest(
            lambda bar: scored.noises.taken(bar).mean() <= _NOISES_SPOTTED,
            lambda bar: words.taken(bar).mean() <= _WORDS_SPOTTED,
            lambda bar: scored.made_up.taken(bar).mean() <= _MADE_UP_SPOTTED,
        ),
        amid_talk=_lowest(lambda bar: scored.talk.taken(bar).sum() / talk.hours <= _SPOTS_AN_HOUR),
        sure=_lowest(
            lambda bar: calls.taken(bar, CLEARLY).mean() <= _WRONGLY_SURE,
            lambda bar: scored.made_up.taken(bar, CLEARLY).mean() <= _MADE_UP_SURE,
        ),
        command=_lowest(
            lambda bar: np.sum(scored.commands > bar) <= _COMMANDS_AN_HOUR * talk.hours
        ),
        own=owners_bar(1),
        own_call=owners_bar(1.5),
        surely_own=_lowest(lambda bar: np.mean(~own & (odds > bar)) <= _WRONGLY_OWN),
        beside_absent=_lowest(lambda bar: np.mean(odds[away & ~own] > bar) <= _ABSENT_PASSES),
    )
    print(bars, *scored.table(bars), sep="\n")
    return weights | {"bars": np.array(bars, np.float32)}


def _lowest(*allowed: Callable[[float], object]) -> float:
    fitting = (bar for bar in _CANDIDATES if all(each(bar) for each in allowed))
    return float(next(fitting, _CANDIDATES[-1]))


def _fitted(sets: Sequence[Trials]) -> Weights:
    repeatable_torch()
    trials = [trial for some in sets for trial in some.trials]
    happenings = {cause: one for some in sets for cause, one in some.happenings.items()}
    cues = torch.from_numpy(np.array([trial.cues for trial in trials]))
    wanted = torch.tensor([[t.right, t.clear] for t in trials], dtype=torch.float32)
    say = torch.tensor([[_say(trial, happenings.get(trial.cause))] * 2 for trial in trials])
    say[:, CLEARLY] = torch.where(wanted[:, SAID] < 1, _WRONG_PENALTY, say[:, SAID]) / 2
    mean, spread = cues.mean(0), cues.std(0).clamp(min=0.1)
    first, last = torch.nn.Linear(len(mean), _HIDDEN), torch.nn.Linear(_HIDDEN, 2)
    direct = torch.nn.Linear(len(mean), 2, bias=False)
    network, even = torch.nn.ModuleList([first, last, direct]), (cues - mean) / spread
    optimiser = torch.optim.Adam(network.parameters())
    rates = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.03, _STEPS)
    for _ in range(_STEPS):
        some = torch.randint(len(even), (20_000,))
        odds = last(first(even[some]).tanh()) + direct(even[some])
        size = sum(layer.weight.square().sum() for layer in network)
        optimiser.zero_grad()
        torch.autograd.backward(cross_entropy(odds, wanted[some], say[some]) + _DECAY * size)
        optimiser.step()
        rates.step()
    arrays = {"in": (first.weight / spread).T, "direct": (direct.weight / spread).T}
    arrays["in.bias"] = first.bias - mean @ arrays["in"]
    arrays |= {"out": last.weight.T, "out.bias": last.bias - mean @ arrays["direct"]}
    return {name: array.detach().numpy() for name, array in arrays.items()}


def _say(trial: Trial, cause: Happening | None) -> float:
    if cause and cause.method in REAL:
        return _REAL_PROBE if trial.right and trial.listening is Listening.PROBES else 1.0
    counts = not cause or trial.right or cause.label or isinstance(trial.meaning, Command)
    return 1.0 if counts else _MADE_UP_WORD


@dataclass(frozen=True)
class Best:
    """For each of some happenings, the highest of each of the scorer's odds that any look gave."""

    right: Odds
    """Shaped (happenings, outputs)."""
    wrong: Odds
    """For each other call. Shaped (happenings, calls, outputs)."""

    def taken(self, bar: float, output: int = SAID) -> Odds:
        """Whether each was taken for any call that it isn't."""
        return np.asarray(self.wrong[:, :, output].max(axis=1) > bar)

    def wins(self, bar: float) -> Odds:
        """Whether each would win if each other call were due."""
        return np.asarray(self.wrong[:, :, SAID] > bar)


class Scored:
    def __init__(self, talk: Trials, games: Sequence[Trials], weights: Weights) -> None:
        self._hours = talk.hours
        self._happenings = {cause: one for some in games for cause, one in some.happenings.items()}
        self._odds: dict[tuple[int, int], list[tuple[Trial, Odds]]] = defaultdict(list)
        commands: dict[tuple[tuple[int, int], str], float] = {}
        for some in (talk, *games):
            odds = odds_of(np.array([trial.cues for trial in some.trials]), weights)
            for trial, each in zip(some.trials, odds, strict=True):
                each[CLEARLY] = each[CLEARLY] if trial.agreed else _NEVER
                self._odds[trial.cause].append((trial, each))
                key = trial.cause, trial.meaning
                if some is talk and isinstance(trial.meaning, Command) and not trial.right:
                    commands[key] = max(each[SAID], commands.get(key, _NEVER))
        self.talk = self._best(list(dict.fromkeys(trial.cause for trial in talk.trials)))
        self.commands = np.array([*commands.values()])
        self.calls = self.best(lambda one: one.label in SPELLINGS)
        self.said = self.best(
            lambda one: one.label in SPELLINGS and one.alone and one.method in _PLAIN
        )
        self.words = self.best(lambda one: one.alone and one.method in ("words", "takes", "arabic"))
        self.made_up = self.best(
            lambda one: one.alone and bool(one.text) and not one.label and one.method not in REAL
        )
        self.noises = self.best(lambda one: bool({one.method, one.text} & _PEOPLES_NOISES))

    def best(
        self, chosen: Callable[[Happening], bool], listening: Listening = Listening.GAME
    ) -> Best:
        causes = [cause for cause, one in self._happenings.items() if chosen(one)]
        return self._best(causes, listening)

    def _best(
        self, causes: Sequence[tuple[int, int]], listening: Listening = Listening.GAME
    ) -> Best:
        calls, right = list(SPELLINGS), np.full((len(causes), 2), _NEVER)
        wrong = np.full((len(causes), len(calls), 2), _NEVER)
        for at, cause in enumerate(causes):
            for trial, odds in self._odds[cause]:
                if trial.listening is listening and (trial.right == 1 or trial.meaning in calls):
                    best = right[at] if trial.right == 1 else wrong[at, calls.index(trial.meaning)]
                    np.maximum(best, odds, out=best)
        return Best(right, wrong)

    def verdicts_by_talk(self, bar: float) -> float:
        return float((self.talk.wins(bar) @ _DUE).sum() / self._hours)

    def table(self, bars: Bars) -> Iterator[str]:
        """Percentages, for each way in which the tuning speakers' sounds were made."""
        headings = ("possible", "likely", "sure", "wrongly", "likely", "sure")
        yield f"{'n':>34}" + "".join(f"{heading:>9}" for heading in headings)
        groups = defaultdict(list)
        for cause, one in self._happenings.items():
            if one.method not in SENTENCES:
                groups[_group(one)].append(cause)
        for (name, listening), causes in sorted(groups.items()):
            best = self._best(causes, listening)
            shares = [
                *(best.right[:, [SAID, SAID, CLEARLY]] > [bars.possible, bars.likely, bars.sure]).T
            ]
            shares += [best.wins(bars.possible).any(axis=1), best.taken(bars.likely)]
            shares.append(best.taken(bars.sure, CLEARLY))
            yield f"{name:28}{len(causes):6}" + "".join(f"{100 * np.mean(s):9.1f}" for s in shares)
        yield f"verdicts by talk: {self.verdicts_by_talk(bars.possible):.1f} an hour"


def _group(one: Happening) -> tuple[str, Listening]:
    method = one.text if one.method == "noises" else one.method.split()[-1]
    if one.label in SPELLINGS:
        return (f"call, {method}" if one.alone else "call, in company"), Listening.GAME
    if one.label and one.label != "uh uh" and one.alone:
        return f"probe, {'real' if one.method in REAL else 'synthetic'}", Listening.PROBES
    return f"no call, {method}", Listening.GAME
