"""Simulated tables: who sits where, and how each voice reaches each microphone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.signal import lfilter

from training.chance import Curve, between, pick
from voice_oink.block import RATE, Samples
from voice_oink.table.audio.acoustics import DIRECT_SOUND, gain

PATH = 9000  # Samples of each impulse response: a little over half a second.
_LEAD = 160  # Samples before a player's direct sound, so that another microphone can be earlier.
_SOUND = 343 / RATE  # Metres a sample.
# Metres from a mouth to its microphone: a headset, a phone in the hand, a phone on the table.
_REACHES = ((0.02, 0.1), (0.08, 0.3), (0.25, 0.6), (0.25, 0.6))


@dataclass(frozen=True)
class Seat:
    microphone: int
    paths: Samples
    """To each microphone. That to its own begins `_LEAD` samples in, and has a level of about 1."""


@dataclass(frozen=True)
class Table:
    kind: str
    seats: Sequence[Seat]
    elsewhere: Sequence[Samples]
    """The paths from two places further off: a loudspeaker, and a radio or somebody not playing."""
    noise: Curve
    """How loud the room's noise is on each microphone, beside the others."""
    solo: bool
    lead: int = _LEAD


def some_table(
    microphones: int, tails: Sequence[Samples], rng: np.random.Generator, composed: float = 0.1
) -> Table:
    """`composed` is the chance that it stands in no room at all."""
    chance, tail = rng.random() - composed, _shortened(pick(tails, rng), rng)
    if chance < 0:
        return _composed(microphones, rng)
    if microphones > 1 and chance < 0.2:
        return _by_levels(microphones, tail, rng)
    if microphones == 1 or (microphones == 2 and chance < 0.3):
        return _shared(microphones, tail, rng)
    return _round(microphones, tail, rng)


def _round(count: int, tail: Samples, rng: np.random.Generator) -> Table:
    """Each has a microphone of their own, and most often all have the same kind."""
    mouths, usual = _mouths(count, rng), pick(_REACHES, rng)
    mixed, alike = rng.random() < 0.2, between(*usual, rng)
    reaches = [
        between(*pick(_REACHES, rng), rng) if mixed else alike * rng.uniform(0.75, 1.3)
        for _ in range(count)
    ]
    towards = -mouths / np.linalg.norm(mouths, axis=1, keepdims=True) * rng.uniform(0.3, 1.2)
    towards += rng.normal(0, 0.25, (count, 3)) - [0, 0, 0.8]
    places = mouths + towards / np.linalg.norm(towards, axis=1, keepdims=True) * np.c_[reaches]
    return _placed("round", mouths, places, np.array(reaches), tail, rng.random() < 0.75, rng)


def _shared(count: int, tail: Samples, rng: np.random.Generator) -> Table:
    """A laptop's microphone, or the two halves of a stereo one, for everybody."""
    mouths = _mouths(int(rng.integers(1, 5)), rng) * between(0.15, 1.5, rng)
    places = rng.normal(0, between(0.001, 0.05, rng), (count, 3)) - [0, 0, rng.uniform(0.05, 0.3)]
    reaches = np.full(count, np.linalg.norm(mouths - places[0], axis=1).mean())
    solo = count == len(mouths) == 1
    return _placed("shared", mouths, places, reaches, tail, solo, rng)


def _mouths(count: int, rng: np.random.Generator) -> Curve:
    chairs = max(count, int(rng.integers(2, 7)))
    angles = 2 * np.pi * (rng.permutation(chairs)[:count] + rng.uniform(-0.2, 0.2, count)) / chairs
    flat = np.stack([np.cos(angles), np.sin(angles) * rng.uniform(0.75, 1)], axis=1)
    return np.column_stack([flat * rng.uniform(0.5, 1.1), rng.normal(0, 0.06, count)])


def _placed(
    kind: str,
    mouths: Curve,
    places: Curve,
    reaches: Curve,
    tail: Samples,
    solo: bool,
    rng: np.random.Generator,
) -> Table:
    """`reaches` are the distances at which a voice has a level of 1 on each microphone."""
    critical = between(0.4, 2.0, rng)  # Metres, at which the room is as loud as the voice itself.
    if (together := kind == "shared") and rng.random() < 0.1:
        critical = 1000

    def paths(mouth: Curve, own: int | None) -> Samples:
        metres = np.linalg.norm(places - mouth, axis=1)
        nearest, seed = metres.min() if own is None else metres[own], rng.integers(2**32)
        made = []
        for at, far in enumerate(metres):
            facing = 1.0 if at == own or together else rng.uniform(0.35, 1.0)
            room = np.random.default_rng(seed) if together else rng
            delay = _LEAD + (far - nearest) / _SOUND
            made.append(_path(facing / far, 1 / critical, delay, facing, tail, room) * reaches[at])
        return np.array(made, np.float32)

    seats = [Seat(at % len(places), paths(m, at % len(places))) for at, m in enumerate(mouths)]
    turn = np.exp(2j * np.pi * rng.random(2)) * [rng.uniform(0, 1.2), rng.uniform(1.7, 3.5)]
    elsewhere = [paths(np.array([spot.real, spot.imag, -0.3]), None) for spot in turn]
    return Table(kind, seats, elsewhere, reaches / np.median(reaches), solo)


def _by_levels(count: int, tail: Samples, rng: np.random.Generator) -> Table:
    """No geometry: each leak has a level, a delay and an amount of reverberation of its own."""
    own_db = rng.uniform(-1, 14) if rng.random() < 0.7 else 80
    least, leak_direct_db = rng.uniform(6, 18), rng.uniform(-4, min(own_db - 1, 6))

    def path(level_db: float, direct_db: float, delay: float) -> Samples:
        made = _path(1, gain(-direct_db), _LEAD + delay, 1, tail, rng)
        return np.asarray(made * gain(level_db) / np.linalg.norm(made), np.float32)

    def leak() -> Samples:
        return path(-least - rng.uniform(0, 10), leak_direct_db, rng.uniform(20, 110))

    rows = [
        [path(0, own_db, 0) if to == at else leak() for to in range(count)] for at in range(count)
    ]
    far = [[path(-10, rng.uniform(-6, 6), rng.uniform(0, 80)) for _ in rows] for _ in range(2)]
    seats = [Seat(at, np.array(row)) for at, row in enumerate(rows)]
    return Table("levels", seats, list(np.array(far)), np.ones(count), rng.random() < 0.6)


def _composed(count: int, rng: np.random.Generator) -> Table:
    """As a developer lays clips on channels: no room, and a leak that is a plain copy, or none."""
    leak, delay = between(0.03, 0.4, rng) * (rng.random() < 0.55), int(rng.integers(16, 90))
    paths = np.zeros((count + 1, count, PATH), np.float32)
    paths[:, :, _LEAD + delay] = leak * (1 - np.eye(count + 1, count))
    paths[:, :, _LEAD] = np.eye(count + 1, count)
    paths[count, :, _LEAD] = 0.3
    seats = [Seat(at, paths[at]) for at in range(count)]
    return Table("composed", seats, [paths[count]] * 2, np.ones(count), rng.random() < 0.6)


def _path(
    direct: float, room: float, delay: float, facing: float, tail: Samples, rng: np.random.Generator
) -> Curve:
    """The direct sound, duller if the mouth is turned away; a few reflections; and the room."""
    path, at = np.zeros(PATH + 2000), max(int(delay), 8)
    near = np.arange(-8, 9)
    path[at + near] = np.sinc(near - delay % 1) * np.hanning(19)[1:-1] * direct
    dull = (1 - facing) * rng.uniform(0.3, 1.1)
    path = lfilter([1 - dull], [1, -dull], path)
    if room > direct / 100:
        path[at + rng.integers(3, 30)] += min(direct, 3 * room) * rng.uniform(0, 0.7)  # The table.
        path[at + rng.integers(40, 320, 4)] += room * rng.uniform(-0.1, 0.4, 4)
    signs = np.repeat(rng.choice([-1.0, 1.0], len(tail) // 64 + 1), 64)[: len(tail)]
    path[at + DIRECT_SOUND :][: len(tail)] += tail * signs * room * between(0.8, 1.25, rng)
    return np.asarray(path[:PATH])


def _shortened(tail: Samples, rng: np.random.Generator) -> Samples:
    """With more furniture, and unit energy."""
    tail = tail[: PATH - 1000]
    damped = tail * np.exp(-np.arange(len(tail)) / between(900, 20_000, rng))
    damped *= np.minimum(np.arange(len(tail), 0, -1) / 2000, 1)
    return np.asarray(damped / np.linalg.norm(damped), np.float32)
