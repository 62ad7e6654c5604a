"""Clips, and the cache that keeps each slow stage of training from being done twice."""

import hashlib
import inspect
import pickle
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Generic, TypeVar

from bench.fingerprint import fingerprint, with_imports

from voice_oink.block import Samples

CACHE = Path(__file__).parents[2] / ".cache" / "training"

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
    """Its words, where they are known and were said as words. For a noise, what it is."""
    voice: bool = True
    small: bool = False
    """Whether it has a child's throat, or may have been given one."""
    whole: bool = True
    """False for a piece of a sentence, which holds only some of `text`."""


@dataclass(frozen=True)
class Data:
    """A folder, which is known by its checksums and not by where it lies."""

    folder: Path = field(repr=False)
    checksums: str


class Stage(Generic[Made]):
    """What a function returns, kept on disk.

    It is made again after any change to the code that the function's file imports, or to an
    argument. A `Stage` is passed to the function as what it made, and `Data` as its folder.
    """

    def __init__(self, make: Callable[..., Made], *arguments: object) -> None:
        self.make, self.arguments = make, arguments

    @cached_property
    def path(self) -> Path:
        given = [one.path.name if isinstance(one, Stage) else repr(one) for one in self.arguments]
        digest = hashlib.sha256(f"{_code_of(inspect.getfile(self.make))} {given}".encode())
        return CACHE / f"{self.make.__name__}-{digest.hexdigest()[:12]}.pickle"

    def made(self) -> Made:
        if not (path := self.path).exists():
            given = list(map(_value_of, self.arguments))
            start, result = time.process_time(), self.make(*given)
            CACHE.mkdir(parents=True, exist_ok=True)
            with path.with_suffix(".part").open("wb") as file:
                pickle.dump(result, file)
            path.with_suffix(".part").replace(path)
            print(f"made {path.stem} in {time.process_time() - start:.0f} s", flush=True)
            return result
        with path.open("rb") as file:
            made: Made = pickle.load(file)
        return made


def _value_of(argument: object) -> object:
    if isinstance(argument, Data):
        return argument.folder
    return argument.made() if isinstance(argument, Stage) else argument


@cache
def _code_of(file: str) -> str:
    return fingerprint(*with_imports(Path(file)))
