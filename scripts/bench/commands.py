"""The row about spoken commands."""

from collections.abc import Iterator, Sequence

from bench.calling import alone
from bench.cast import Said
from bench.engines import spoken
from bench.manners import trimmed
from bench.report import Row, share
from bench.scenes import ROOM
from bench.stage import Outcome, Stage
from bench.synthetic import lines
from bench.systems import OURS
from voice_oink.hearing.commands import PHRASES

_TAKES = {"piper": 3, "espeak": 1, "kokoro": 1}


def commands(stage: Stage, voices: Sequence[str]) -> Iterator[Row]:
    """The peers don't listen for them."""
    meanings = {phrase: command for command, ways in PHRASES.items() for phrase in ways}
    said = [
        Said(command, trimmed(spoken(line)))
        for voice in voices
        for take in range(_TAKES[voice.split(":")[0]])
        for command, line in zip(meanings.values(), lines(voice, list(meanings), take), strict=True)
    ]
    outcomes = stage.play("commands", said, alone, ROOM, most=2)[OURS]
    yield Row("a synthetic spoken command is obeyed", "95% or more", {OURS: _obeyed(outcomes)})


def _obeyed(outcomes: Sequence[Outcome]) -> str:
    return share(outcome.commands == [outcome.trial.shout.call] for outcome in outcomes)
