"""The rows about one player calling: is the call heard, whose is it, when, and how soon."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from bench.cast import Said, as_a_child, in_some_manner
from bench.corpus import STAND_INS
from bench.report import Row, p95, share
from bench.rooms import clear_cut
from bench.scenes import ACROSS_THE_TABLE, CLEAN, ROOM, Shout
from bench.stage import SEVEN, Outcome, Stage, row, seeded
from voice_oink.game.events import Mistake, Tie

Outcomes = Mapping[str, list[Outcome]]
PLACES = {"clean": CLEAN, "in a room": ROOM}
_WORDS = 304
_AT_ONCE = "120 ms or less"
_BEYOND_THE_TARGETS = ("at a child's pitch in a room", "across the table")


def alone(said: Said, opens: float, microphones: int, rng: np.random.Generator) -> list[Shout]:
    channel, onset = int(rng.integers(microphones)) + 1, opens + rng.uniform(0.65, 0.8)
    return [Shout(channel, onset, said.clip, said.text, rng.uniform(-3, 3))]


def joined(*parts: Outcomes) -> Outcomes:
    return {system: [outcome for part in parts for outcome in part[system]] for system in parts[0]}


def synthetic_calls(stage: Stage, where: str) -> Outcomes:
    rng = seeded(where)
    every = 3 if where in _BEYOND_THE_TARGETS else 1
    clips = [in_some_manner(said, rng) for said in stage.calls[::every]]
    if where == "at a child's pitch":
        return stage.play(where, [as_a_child(said, rng) for said in clips], alone, CLEAN)
    if where == "at a child's pitch in a room":
        return stage.play(where, [as_a_child(said, rng) for said in clips], alone, ROOM)
    return stage.play(where, clips, alone, PLACES.get(where, ACROSS_THE_TABLE))


def real_words(stage: Stage, where: str) -> Outcomes:
    clips = [said for said in stage.words if said.text in STAND_INS][:_WORDS]
    return stage.play(f"words {where}", clips, alone, PLACES[where], calls=STAND_INS)


def wins(outcomes: Sequence[Outcome]) -> str:
    return share(outcome.win is not None for outcome in outcomes)


def named(outcomes: Sequence[Outcome]) -> str:
    return share(outcome.named is not None for outcome in outcomes)


def due_calls(stage: Stage) -> Iterator[Row]:
    parts = {where: synthetic_calls(stage, where) for where in [*PLACES, "at a child's pitch"]}
    for where, outcomes in parts.items():
        yield row(f"the due call wins, {where}", "97% or more", outcomes, wins)
    for where in _BEYOND_THE_TARGETS:
        yield row(f"the due call wins, {where}", "", synthetic_calls(stage, where), wins)
    every = joined(*parts.values())
    yield row("the due call is punished", "0.5% or less", every, punished)
    yield row("a wrong call wins", "0.5% or less", every, wrong_wins)
    yield row("a wrong call is punished", "80% or more", every, wrong_punished)
    yield row("a silent player is credited or punished", "0.5% or less", every, neighbour)
    for where in PLACES:
        yield row(f"`spot` names a synthetic call, {where}", "", parts[where], named)
    for where in PLACES:
        yield row(f"verdict after a call's end, p95, {where}", _AT_ONCE, parts[where], _delay)


def words(stage: Stage) -> Iterator[Row]:
    parts = {where: real_words(stage, where) for where in PLACES}
    for where, outcomes in parts.items():
        yield row(f"`spot` names a real word, {where}", "93% or more", outcomes, named)
    for where, outcomes in parts.items():
        yield row(f"a real word wins when due, {where}", "97% or more", outcomes, wins)
    yield row("a real word is punished when due", "0.5% or less", joined(*parts.values()), punished)
    timed = {
        where: {
            name: [o for o in some if clear_cut(o.trial.shout.clip)] for name, some in by.items()
        }
        for where, by in parts.items()
    }
    for where in PLACES:
        yield row(f"verdict after a real word's end, p95, {where}", _AT_ONCE, timed[where], _delay)
    both = {where: joined(timed[where], synthetic_calls(stage, where)) for where in PLACES}
    yield row("onset within 10 ms, clean", "95% or more", both["clean"], partial(_within, 10))
    yield row(
        "onset within 20 ms, in a room", "85% or more", both["in a room"], partial(_within, 20)
    )


def punished(outcomes: Sequence[Outcome]) -> str:
    return share(
        any(isinstance(v, Mistake) and v.player == str(o.trial.shout.channel) for v in o.when_due)
        for o in outcomes
    )


def _when_wrong(outcomes: Sequence[Outcome], mistake: bool) -> str:
    return share(
        any(isinstance(verdict, Mistake) == mistake for verdict in outcome.verdicts[due])
        for outcome in outcomes
        for due in SEVEN
        if due != outcome.trial.shout.call
    )


def wrong_wins(outcomes: Sequence[Outcome]) -> str:
    return _when_wrong(outcomes, mistake=False)


def wrong_punished(outcomes: Sequence[Outcome]) -> str:
    return _when_wrong(outcomes, mistake=True)


def neighbour(outcomes: Sequence[Outcome]) -> str:
    """Whichever call was due, a verdict names somebody who said nothing."""
    return share(
        any(
            isinstance(verdict, Tie) or verdict.player != str(outcome.trial.shout.channel)
            for verdicts in outcome.verdicts.values()
            for verdict in verdicts
        )
        for outcome in outcomes
        if outcome.trial.microphones > 1
    )


def _delay(outcomes: Sequence[Outcome]) -> str:
    return p95([o.win.decided - o.trial.shout.end for o in outcomes if o.win])


def _within(milliseconds: float, outcomes: Sequence[Outcome]) -> str:
    timed = ((outcome.named, outcome.trial.shout) for outcome in outcomes)
    return share(
        1000 * abs(spot.onset - shout.onset) <= milliseconds for spot, shout in timed if spot
    )
