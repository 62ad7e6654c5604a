"""Rebuild every weight that hearing ships, and the bars that their odds are held to.

It needs the `bench` and `train` extras and OINK_MODEL. Each stage is kept in .cache/training,
and is made again when its code or its data changes. A run that was stopped goes on where it was.
"""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from bench.corpus import TRAIN, TUNE
from threadpoolctl import threadpool_limits
from training import manifest
from training.clips import made_clips, real_clips
from training.descent import Checkpoint, Leg, weights_of
from training.episodes import naming_cast, naming_episodes, vosks_network
from training.fit_calls import calls_leg
from training.fit_phones import phones_leg
from training.fit_scorer import scorer_weights
from training.fit_shape import shape_examples, shape_leg
from training.fit_table import table_leg
from training.fit_talk import talk_weights
from training.fit_taught import taught_weights
from training.mixes import CROWDED, DRILL, EVENING, OVERLAPPED, TABLE, TALK, UNHURRIED
from training.store import Data, Stage
from training.tables import table_examples
from training.trials import scorer_trials
from training.voices import clatter, surroundings, table_cast

from voice_oink.errors import OinkError
from voice_oink.hearing.dsp.layers import Weights

_HEARING = Path(__file__).parents[1] / "voice_oink" / "hearing"


def plan(audio: Data) -> dict[str, Stage[Weights]]:
    """Each file of weights, and the stages that lead to it. Shards are numbered by their seeds."""
    around = {part: Stage(surroundings, audio, part) for part in (TRAIN, TUNE)}
    casts = {
        part: Stage(
            naming_cast,
            Stage(real_clips, audio, part),
            Stage(made_clips, audio, part),
            Stage(clatter, audio, part),
        )
        for part in (TRAIN, TUNE)
    }
    voices = Stage(table_cast, audio, TRAIN)
    tables = [Stage(table_examples, voices, around[TRAIN], seed, 150, TABLE) for seed in range(24)]
    table = Stage(weights_of, _trained(table_leg, range(12), 900, tables))
    looks = [
        Stage(naming_episodes, casts[TRAIN], around[TRAIN], table, seed, 250, mix)
        for seed, mix in enumerate([EVENING] * 8 + [DRILL] * 10 + [CROWDED] * 2)
    ]

    def naming(leg: Callable[..., Checkpoint], legs: int, steps: int) -> Stage[Weights]:
        """A whole run, and then one more leg in which the crowded scenes count double."""
        run = _trained(leg, range(legs), steps, looks[:18])
        last = looks[:3] + looks[16:] + looks[18:]
        return Stage(weights_of, _trained(leg, range(3, 4), steps, last, run))

    calls, phones = naming(calls_leg, 6, 1400), naming(phones_leg, 4, 1000)
    heard = casts[TUNE], around[TUNE], table, calls, phones
    talk = Stage(scorer_trials, *heard, 0, 300, TALK)
    games = [
        Stage(scorer_trials, *heard, seed, 140, mix)
        for seed, mix in enumerate([UNHURRIED] * 4 + [OVERLAPPED], 1)
    ]
    retakes = [Stage(shape_examples, audio, seed, 196) for seed in range(4)]
    shape = Stage(weights_of, _trained(shape_leg, range(2), 1000, retakes))
    return {
        "detect/table.npz": table,
        "recognise/calls.npz": calls,
        "recognise/phonetic.npz": phones,
        "recognise/scorer.npz": Stage(scorer_weights, talk, *games),
        "voices/shape.npz": shape,
        "voices/taught.npz": Stage(taught_weights, audio, shape),
        "recognise/talk.npz": Stage(talk_weights, audio, table),
    }


def _trained(
    leg: Callable[..., Checkpoint],
    legs: range,
    steps: int,
    shards: Sequence[Stage[Any]],
    last: Stage[Checkpoint] | None = None,
) -> Stage[Checkpoint]:
    """Legs that don't begin at 0 are the end of a run, with its falling rate of learning."""
    for number in legs:
        last = Stage(leg, last, Leg(number, legs.stop, steps), *shards)
    assert last
    return last


def save(weights: Weights, file: str) -> None:
    """In half precision, but for the small ones."""
    kept = {
        n: np.asarray(a, "f2" if a.size > 2000 else "f4", order="C") for n, a in weights.items()
    }
    np.savez_compressed(_HEARING / file, allow_pickle=False, **kept)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("audio", type=Path, metavar="AUDIO_FOLDER")
    parser.add_argument("--new-data", action="store_true", help="write the manifest again")
    args = parser.parse_args()
    threadpool_limits(1)
    try:
        vosks_network()
        found = manifest.checksums(args.audio)
        (manifest.write if args.new_data else manifest.check)(found)
        for file, stage in plan(Data(args.audio, str(found))).items():
            save(stage.made(), file)
    except OinkError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
