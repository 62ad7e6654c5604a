"""Clips, and the cache that keeps each slow stage of training from being done twice."""

import hashlib
import pickle
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from voice_oink.block import Samples

_CACHE = Path(__file__).parents[2] / ".cache" / "training"


Made = TypeVar("Made")


@dataclass(frozen=True)
class Clip:
    label: str
    """A call, a probe word or `UH_UH`. Empty for all else."""
    speaker: str
    method: str
    """How it was made."""
    samples: Samples
    text: str = ""
    """Its words, where they are known and were said as words."""


def held_back(speaker: str) -> bool:
    """A sixth of the tuning speakers are not trained on, so that bars can be set on them."""
    return zlib.crc32(f"held back {speaker}".encode()) % 6 == 0


def cached(name: str, recipe: object, make: Callable[[], Made]) -> Made:
    """What `make` returns, which is made again whenever its `recipe` prints differently.

    The recipe holds no code: after changing that, delete the stage's file.
    """
    path = _CACHE / f"{name}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]}.pickle"
    if not path.exists():
        start = time.process_time()
        _CACHE.mkdir(parents=True, exist_ok=True)
        with path.with_suffix(".part").open("wb") as file:
            pickle.dump(make(), file)
        path.with_suffix(".part").replace(path)
        print(f"made {name} in {time.process_time() - start:.0f} s", flush=True)
    with path.open("rb") as file:
        made: Made = pickle.load(file)
    return made
