"""The rows about races at a table in a room with walls, on each kind of microphone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from bench import rooms
from bench.calling import Outcomes, joined, punished, wins
from bench.cast import Said
from bench.corpus import STAND_INS
from bench.lively import TRIALS, some_calls
from bench.manners import trimmed
from bench.report import Row, share
from bench.scenes import Acoustics, Shout
from bench.stage import SEVEN, Outcome, Script, Stage, row
from voice_oink.game.events import Tie, Won

REACHES = {
    "headsets": (0.03, 0.06),
    "phones in hand": (0.15, 0.25),
    "phones on the table": (0.35, 0.5),
}
_TARGETS = {"headsets": (1, 97), "phones in hand": (2, 95), "phones on the table": (5, 88)}
_TABLE = Acoustics(None, 28, odd_voices=False, levelling=0.6, late=0.003)
_A_TABLE = 4  # Trials. Few, so that hearing has little time to get used to a table.


def at_tables(stage: Stage) -> Iterator[Row]:
    for name, reach in REACHES.items():
        acoustics, (robbed, first) = replace(_TABLE, reach=reach), _TARGETS[name]
        both = []
        for voices, (clips, calls) in _voices(stage).items():
            label = f"{name}, {voices}"
            outcomes = stage.play(
                label,
                clips,
                _race(clips),
                acoustics,
                fewest=2,
                most=4,
                trials_a_table=_A_TABLE,
                calls=calls,
            )
            yield row(f"{label}: the first caller alone wins", f"{first}% or more", outcomes, wins)
            yield row("another player wins", f"{robbed}% or less", outcomes, _robbed)
            yield row("a right call is punished", "0.5% or less", outcomes, punished)
            yield row("the stack is shared", "", outcomes, _shared)
            both.append(outcomes)
        yield row(
            f"{name}: a silent player is credited or punished",
            "0.5% or less",
            joined(*both),
            _silent,
        )


def beside_an_absent_phone(stage: Stage) -> Iterator[Row]:
    """The first player's phone has gone. They shout all the same, and so do the others."""

    def script(said: Said, opens: float, players: int, rng: np.random.Generator) -> list[Shout]:
        channel = 1 if rng.random() < 0.6 else int(rng.integers(2, players + 1))
        return [Shout(channel, opens + 0.7, said.clip, said.text, rng.uniform(-3, 3))]

    parts = [
        stage.play(
            f"away {name} {voices}",
            clips[at::3],
            script,
            replace(_TABLE, reach=reach, away=True),
            fewest=2,
            most=4,
            trials_a_table=_A_TABLE,
            calls=calls,
        )
        for at, (name, reach) in enumerate(REACHES.items())
        for voices, (clips, calls) in _voices(stage).items()
    ]
    absent, present = (_of(joined(*parts), away) for away in (True, False))
    yield row(
        "an absent phone's player gives a neighbour a verdict", "0.5% or less", absent, _silent
    )
    yield row("beside an absent phone, a player's own call wins", "", present, wins)


def _of(outcomes: Outcomes, away: bool) -> Outcomes:
    return {
        s: [o for o in some if (o.trial.shout.channel == 1) == away] for s, some in outcomes.items()
    }


def _voices(stage: Stage) -> dict[str, tuple[list[Said], Sequence[str]]]:
    """Real words whose true onset is known, and synthetic calls, half of them acted."""
    words = [one for one in stage.words if one.text in STAND_INS and rooms.clear_cut(one.clip)]
    real = [replace(one, clip=trimmed(one.clip)) for one in words * 3][:TRIALS]
    return {
        "real words": (real, STAND_INS),
        "synthetic calls": (some_calls(stage, "tables", acted=True), SEVEN),
    }


def _race(clips: Sequence[Said]) -> Script:
    """A rival makes the same call 40 to 160 ms later, in three trials of four."""

    def script(said: Said, opens: float, players: int, rng: np.random.Generator) -> list[Shout]:
        rivals = [one for one in clips if one.text == said.text and len(one.clip) != len(said.clip)]
        onset, channels = opens + rng.uniform(0.65, 0.8), rng.permutation(players) + 1
        calls = [
            (onset, said),
            (onset + rng.uniform(0.04, 0.16), rivals[rng.integers(len(rivals))]),
        ]
        return [
            Shout(int(channel), at, one.clip, said.text, rng.uniform(-3, 3))
            for channel, (at, one) in zip(
                channels, calls[: 1 + (rng.random() < 0.75)], strict=False
            )
        ]

    return script


def _robbed(outcomes: Sequence[Outcome]) -> str:
    return share(not o.win and any(isinstance(v, Won) for v in o.when_due) for o in outcomes)


def _shared(outcomes: Sequence[Outcome]) -> str:
    return share(any(isinstance(verdict, Tie) for verdict in o.when_due) for o in outcomes)


def _silent(outcomes: Sequence[Outcome]) -> str:
    """Whichever call was due, a verdict names somebody who said nothing."""
    return share(
        any(
            {*(v.players if isinstance(v, Tie) else [v.player])}
            - {str(s.channel) for s in o.trial.shouts}
            for verdicts in o.verdicts.values()
            for v in verdicts
        )
        for o in outcomes
    )
