"""Train hearing's four small networks, write their weights, and score them on unmet speakers.

They learn from the synthetic voices and the real speakers that the benchmark keeps for tuning,
and never from those that it reports on. Every draw is seeded. It needs the `bench` and `train`
extras and OINK_MODEL, and keeps what is slow to make in .cache/training.
"""

import argparse
import os
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import numpy as np
from bench.stage import seeded
from threadpoolctl import threadpool_limits
from training.fit_calls import fit_calls
from training.fit_onsets import fit_onsets
from training.fit_owner import fit_owner
from training.fit_phones import fit_phones
from training.material import Material
from training.onsets import timed_examples
from training.owners import cued_sounds
from training.scoring import naming_table, owner_table
from training.stack import save

from voice_oink.errors import OinkError
from voice_oink.hearing.dsp.layers import Weights
from voice_oink.hearing.recognise.loading import load_recogniser

_HEARING = Path(__file__).parents[1] / "voice_oink" / "hearing"
_ROOMS = ("first alone", "second alone")
"""Every clip is heard twice, in the rooms that these names seed."""


def _calls(material: Material) -> Weights:
    alone = [episode for name in _ROOMS for episode in material.alone(name)]
    return fit_calls(alone + material.together("first together"), epochs=10)


def _phones(material: Material) -> Weights:
    each = [
        fit_phones(material.alone(name) + material.drilled(name), epochs=7, seed=at)
        for at, name in enumerate(_ROOMS)
    ]
    return {name: np.concatenate([weights[name] for weights in each]) for name in each[0]}


def _owner(material: Material) -> Weights:
    return fit_owner(cued_sounds(material, "tables", 1000), epochs=60)


def _onset(material: Material) -> Weights:
    examples = islice(timed_examples(material, seeded("onsets")), 40_000)
    return fit_onsets(list(examples), epochs=12)


NETWORKS: dict[str, tuple[str, Callable[[Material], Weights]]] = {
    "calls": ("recognise/calls.npz", _calls),
    "phones": ("recognise/phonetic.npz", _phones),
    "owner": ("detect/owner.npz", _owner),
    "onset": ("detect/onset.npz", _onset),
}


def _train(audio: Path, model: Path, names: list[str]) -> None:
    recogniser = load_recogniser(model)
    if not recogniser.network:
        raise OinkError("set OINK_MODEL to the folder of vosk-model-small-en-us-0.15")
    material = Material(audio, recogniser.network)
    for file, fit in (NETWORKS[name] for name in names):
        save(fit(material), _HEARING / file)
    if {"calls", "phones"} & set(names):
        print(*naming_table(material, recogniser), sep="\n")
    if "owner" in names:
        print(*owner_table(material), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("audio", type=Path, metavar="AUDIO_FOLDER")
    parser.add_argument("--only", nargs="+", choices=NETWORKS, default=list(NETWORKS))
    args = parser.parse_args()
    threadpool_limits(1)
    try:
        _train(args.audio, Path(os.environ.get("OINK_MODEL", "")), args.only)
    except OinkError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
