"""The inside of the Vosk model's acoustic network, which Vosk itself doesn't show.

It was trained on thousands of hours of real people, so its hidden layers describe a sound far
better than anything that this project could train. They are read from the model's own file.
"""

import hashlib
import re
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np

from voice_oink.hearing.dsp.mel import Matrix
from voice_oink.hearing.recognise.lexicon import SOUNDS

_KNOWN_NETWORK = "75370a0137f9daf8f469dedd7daa4513ae7a621f03240c6e512e2b50b656a7b6"
"""The SHA-256 of am/final.mdl in vosk-model-small-en-us-0.15, whose layout all below assumes."""
_LAYERS = range(2, 13)  # The model's factorised layers, tdnnf2 to tdnnf12.
_EVERY_THIRD_FROM = 5  # From this layer on, the network looks at one frame in three.
# The share of its input that each of them passes on, as the model was trained.
_BYPASS = np.float32(0.75)
_EPSILON = 1e-3  # Kaldi's default for batch normalisation.
_SILENT_PHONES = 10  # Then four for each of `PHONES`: first, last, inner and alone in a word.
_ARRAY = re.compile(rb"<ComponentName> (\S+) |<(\w+)> F(?:M \x04(....)|V )\x04(....)", re.S)


@dataclass(frozen=True)
class Hidden:
    """What the network makes of each 30 ms. Each array is shaped (frames, views, width)."""

    bottlenecks: dict[int, Matrix]
    """The narrow middles of layers 2 to 12. Higher layers know less of the voice and the room.

    Those below 5 have a row for each 10 ms.
    """
    summary: Matrix
    phones: Matrix
    """The log chance that silence or each of `PHONES` begins, and then that each goes on."""


@dataclass(frozen=True)
class _Stage:
    """An affine map, a ReLU and a batch normalisation."""

    weights: Matrix
    bias: Matrix
    scale: Matrix
    offset: Matrix

    def __call__(self, values: Matrix) -> Matrix:
        result = _times(values, self.weights)
        result += self.bias
        np.maximum(result, 0, out=result)
        result *= self.scale
        result += self.offset
        return result


class Network:
    def __init__(self, file: BinaryIO) -> None:
        arrays = _Arrays(file)
        self._input = arrays.normaliser("delta")
        self._first = arrays.stage("tdnn1")
        self._narrow = {n: arrays.read(f"tdnnf{n}.linear", "LinearParams") for n in _LAYERS}
        self._wide = {n: arrays.stage(f"tdnnf{n}") for n in _LAYERS}
        self._summary = arrays.read("prefinal-l", "Params")
        self._last = arrays.stage("prefinal-xent", "batchnorm1")
        self._last_narrow = arrays.read("prefinal-xent.linear", "Params")
        self._last_normaliser = arrays.normaliser("prefinal-xent.batchnorm2")
        self._states = arrays.read("output-xent.affine", "LinearParams")
        self._states_bias = arrays.read("output-xent.affine", "BiasParams")
        self._phone_of_state = _phones_of_states(file, len(self._states))

    def hidden(self, cepstra: Matrix) -> Hidden:
        """Run the network on (frames, views, 40) cepstra, with no adaptation to the speaker."""
        slope = _shifted(cepstra, 1) - _shifted(cepstra, -1)
        bend = _shifted(cepstra, 2) + _shifted(cepstra, -2) - 2 * cepstra
        values = np.concatenate([cepstra, slope, bend], axis=2) * self._input[0] + self._input[1]
        values = self._first(np.pad(values, ((0, 0), (0, 0), (0, 30))))
        bottlenecks = {}
        for number in _LAYERS:
            narrow = _times(_joined(values, -1, self._narrow[number]), self._narrow[number])
            wide, every = self._wide[number], 3 if number + 1 == _EVERY_THIRD_FROM else 1
            values = wide(_joined(narrow, 1, wide.weights)[::every]) + _BYPASS * values[::every]
            bottlenecks[number] = narrow
        summary = _times(values, self._summary)
        return Hidden(bottlenecks, summary, self._phones(summary))

    def _phones(self, summary: Matrix) -> Matrix:
        scale, offset = self._last_normaliser
        last = _times(self._last(summary), self._last_narrow) * scale + offset
        states = _times(last, self._states) + self._states_bias
        chances = _times(np.exp(states - states.max(axis=2, keepdims=True)), self._phone_of_state)
        phones: Matrix = np.log(chances / chances.sum(axis=2, keepdims=True) + 1e-7)
        return phones


def load_network(model: Path) -> Network | None:
    """The network of this Vosk model, or None if it isn't the one whose layout is known."""
    path = model / "am" / "final.mdl"
    if not path.is_file():
        return None
    with path.open("rb") as file:
        known = hashlib.file_digest(file, "sha256").hexdigest() == _KNOWN_NETWORK
        return Network(file) if known else None


def _times(values: Matrix, weights: Matrix) -> Matrix:
    return (values.reshape(-1, values.shape[2]) @ weights.T).reshape(*values.shape[:2], -1)


def _shifted(values: Matrix, frames: int) -> Matrix:
    return values.take(np.arange(frames, len(values) + frames), axis=0, mode="clip")


def _joined(values: Matrix, neighbour: int, weights: Matrix) -> Matrix:
    """Each frame beside the one before or after it, if the weights are wide enough for two."""
    if weights.shape[1] == values.shape[2]:
        return values
    return np.concatenate([values, _shifted(values, neighbour)][::neighbour], axis=2)


class _Arrays:
    """The matrices and vectors of a Kaldi network, found without holding the whole file."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._places: dict[tuple[str, str], tuple[int, tuple[int, ...]]] = {}
        at, component = 0, ""
        while file.seek(at) >= 0 and (page := file.read(4096)):
            if not (match := _ARRAY.search(page)):
                at += max(len(page) - 100, 100)
                continue
            at += match.end()
            if match[1]:
                component = match[1].decode()
                continue
            shape = tuple(struct.unpack("<i", size)[0] for size in match.groups()[2:] if size)
            self._places[component, match[2].decode()] = at, shape
            at += 4 * int(np.prod(shape))

    def read(self, component: str, field: str) -> Matrix:
        at, shape = self._places[component, field]
        self._file.seek(at)
        return np.frombuffer(self._file.read(4 * int(np.prod(shape))), "<f4").reshape(shape)

    def normaliser(self, component: str) -> tuple[Matrix, Matrix]:
        scale = 1 / np.sqrt(self.read(component, "StatsVar") + _EPSILON)
        return scale, -self.read(component, "StatsMean") * scale

    def stage(self, name: str, normaliser: str = "batchnorm") -> _Stage:
        weights, bias = (self.read(f"{name}.affine", f) for f in ("LinearParams", "BiasParams"))
        return _Stage(weights, bias, *self.normaliser(f"{name}.{normaliser}"))


def _phones_of_states(file: BinaryIO, states: int) -> Matrix:
    """A row for each sound beginning and going on, which marks the network's states for it."""
    file.seek(0)
    head = file.read(1 << 17)
    at = head.index(b"<Tuples> ") + len(b"<Tuples> ")
    number = np.dtype([("size", "u1"), ("value", "<i4")])
    count = int(np.frombuffer(head, number, 1, at)["value"][0])
    tuples = np.frombuffer(head, number, 4 * count, at + number.itemsize)["value"].reshape(-1, 4)
    sounds = np.maximum(0, 1 + (tuples[:, 0] - _SILENT_PHONES - 1) // 4)
    rows = np.zeros(states, int)
    rows[tuples[:, 2]] = sounds
    rows[tuples[:, 3]] = sounds + SOUNDS
    return np.eye(2 * SOUNDS, dtype=np.float32)[:, rows]
