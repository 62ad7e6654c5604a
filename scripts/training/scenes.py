"""Half a minute at a simulated table: what its microphones record, and what really happened."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from bench import rooms
from numpy.typing import NDArray
from scipy import fft

from training import devices
from training.chance import between, pick, wander
from training.seating import PATH, Table
from training.store import Clip
from voice_oink.block import RATE, Samples
from voice_oink.hearing.detect.features import Cleaned
from voice_oink.hearing.dsp.spectra import BINS, CHUNK
from voice_oink.hearing.echo.canceller import EchoFilter
from voice_oink.sound.files.writing import on_16_bit_grid
from voice_oink.table.audio.acoustics import gain

LENGTH = 720 * CHUNK  # 23 s, a size that transforms quickly.
NOBODY = -1


@dataclass(frozen=True, eq=False)
class Sounded:
    """A clip, made at a seat."""

    clip: Clip
    seat: int
    """Or `NOBODY`, for somebody further off who isn't playing."""
    onset: int
    decibels: float = 0.0

    @cached_property
    def span(self) -> tuple[int, int]:
        return rooms.span(self.clip.samples)

    @property
    def end(self) -> int:
        return self.onset + self.span[1] - self.span[0]


@dataclass(frozen=True)
class Surroundings:
    """What else can be heard in a room."""

    tails: Sequence[Samples]
    tones: Sequence[Samples]
    """Steady noises."""
    music: Sequence[Samples]
    talk: Sequence[Samples]
    announcements: Sequence[Samples]


@dataclass(frozen=True)
class Scene:
    table: Table
    sounds: Sequence[tuple[int, Sounded]]
    """Each with the microphone whose player made it, or `NOBODY`. Onsets are as heard there."""
    heard: Cleaned
    own: Samples
    """The part of each microphone's audio that is its own players'."""
    in_step: bool
    distant_voices: NDArray[np.bool]
    """For each sample, whether a radio or a bystander may be heard."""


def recorded(
    table: Table,
    sounds: Sequence[Sounded],
    around: Surroundings,
    rng: np.random.Generator,
    announced: float,
) -> Scene:
    """`announced` is the chance that the game speaks in it."""
    count, plain = len(table.noise), table.kind == "composed"
    audio, distant = np.zeros((count, 2, LENGTH), np.float32), np.zeros(LENGTH, bool)
    gains = 10 ** (rng.uniform(-1, 1, count) * rng.choice([1, 4, 7]) / 20)
    gains = gains ** (0.15 if plain or table.kind == "shared" else 1)
    away = _away(table, rng)
    owned = [(_owner(table, one, gains, away), one) for one in sounds]
    for owner, one in owned:
        _add(audio, owner, one, table)
        distant[max(one.onset, 0) : one.end + PATH] |= one.seat == NOBODY and one.clip.voice
    if not plain or rng.random() < 0.6:
        audio[:, 0] += _noise(table, around, rng)
    if not plain and rng.random() < 0.2:
        programme = pick([around.music, around.talk], rng)
        radio = np.resize(np.concatenate([pick(programme, rng) for _ in range(12)]), LENGTH)
        audio[:, 0] += _from_afar(radio / radio.std(), table.elsewhere[1], -26, -8, rng)
        distant |= programme is around.talk
    played = _announcer(around, rng) if rng.random() < announced else None
    if played is not None and rng.random() < 0.93:  # Or else it went to headphones.
        audio[:, 0] += _echo(played, table, rng)
    levelling = 0 if plain else rng.choice([0, 0.5, 1], p=[0.45, 0.15, 0.4])
    seed = rng.integers(2**32) if table.kind == "shared" or rng.random() < 0.25 else None
    for at in range(count) if not plain or rng.random() < 0.2 else ():
        make = rng if seed is None else np.random.default_rng(seed)  # All of one make, or not.
        audio[at] = devices.microphone(audio[at], make.random() < levelling, make)
    in_step = count == 1 or plain or table.kind == "shared" or rng.random() < 0.85
    lates = _lates(table, in_step, rng)
    for at, late in enumerate(lates):
        audio[at] = np.roll(audio[at], late, axis=1) * gains[at]
    audio *= gain(rng.uniform(-42, -16))
    audio = on_16_bit_grid(audio)
    for at, (first, last) in away.items():
        audio[at, :, first:last] = 0
    owned = [(at, replace(one, onset=one.onset + lates[at] * (at >= 0))) for at, one in owned]
    return Scene(table, owned, _cleaned(audio[:, 0], played), audio[:, 1], in_step, distant)


def _away(table: Table, rng: np.random.Generator) -> dict[int, tuple[int, int]]:
    """A microphone whose audio is lost for a moment, or for good. Its player shouts on."""
    count, chance = len(table.noise), rng.random()
    first = int(rng.integers(LENGTH // CHUNK)) * CHUNK
    if count > 1 and table.kind == "round" and table.solo and chance < 0.25:
        return {int(rng.integers(count)): (first // 2 * (chance < 0.1), LENGTH)}
    if chance > 0.93:
        return {int(rng.integers(count)): (first, first + round(between(0.03, 3, rng) * RATE))}
    return {}


def _owner(
    table: Table, one: Sounded, gains: NDArray[np.float64], away: dict[int, tuple[int, int]]
) -> int:
    if one.seat == NOBODY:
        return NOBODY
    seat = table.seats[one.seat]
    owner = seat.microphone
    if table.kind == "shared":  # The louder half of a stereo microphone has it.
        owner = int((np.linalg.norm(seat.paths, axis=1) * gains).argmax())
    first, last = away.get(owner, (0, 0))
    return NOBODY if first <= (one.onset + one.end) // 2 < last else owner


def _add(audio: Samples, owner: int, one: Sounded, table: Table) -> None:
    dry = one.clip.samples * np.float32(gain(one.decibels) / rooms.loudness(one.clip.samples))
    wet = _through(dry, table.elsewhere[1] if one.seat == NOBODY else table.seats[one.seat].paths)
    start = one.onset - one.span[0] - table.lead
    wet = wet[:, max(0, -start) : max(0, LENGTH - start)]
    there = audio[:, :, max(0, start) :][:, :, : wet.shape[1]]
    there[:, 0] += wet
    if owner != NOBODY:
        there[owner, 1] += wet[owner]


def _through(dry: Samples, paths: Samples) -> Samples:
    size = fft.next_fast_len(len(dry) + PATH, real=True)
    return np.asarray(fft.irfft(fft.rfft(dry, size) * fft.rfft(paths, size), size), np.float32)


def _from_afar(
    sound: Samples, paths: Samples, least_db: float, most_db: float, rng: np.random.Generator
) -> Samples:
    level = gain(rng.uniform(least_db, most_db)) / np.median(np.linalg.norm(paths, axis=1))
    return np.asarray(_through(sound, paths)[:, :LENGTH] * level, np.float32)


def _noise(table: Table, around: Surroundings, rng: np.random.Generator) -> Samples:
    """The room's, which may swell or be switched on, and each microphone's own hiss."""
    tone, count = pick(around.tones, rng), len(table.noise)
    level = gain(-rng.uniform(10, 26) if rng.random() < 0.5 else -rng.uniform(26, 55))
    course = np.exp(wander(LENGTH // CHUNK, 20, rng) * rng.choice([0, 0.1, 0.3]))
    if rng.random() < 0.08:
        course[: rng.integers(len(course))] *= gain(-rng.uniform(6, 40))
    rows = np.array([rooms.noise(LENGTH, rng, [tone]) for _ in range(count)])
    if table.kind == "shared":
        rows = rows * 0.6 + rows[:1] * 0.4
    levels = table.noise * level * 10 ** (rng.normal(0, rng.choice([0.5, 2, 4]), count) / 20)
    hiss = rng.standard_normal((count, LENGTH), np.float32) * gain(-rng.uniform(45, 75))
    return np.asarray(rows * np.c_[levels] * course.repeat(CHUNK) + hiss, np.float32)


def _announcer(around: Surroundings, rng: np.random.Generator) -> Samples:
    """Phrases with pauses, or speech that hardly stops."""
    played, at, pause = np.zeros(2 * LENGTH, np.float32), 0, rng.choice([0.3, 1.5, 2.5])
    while (at := at + round(rng.uniform(0.1, pause) * RATE)) < LENGTH:
        clip = pick(around.announcements, rng)
        played[at : at + len(clip)] = clip * (0.6 / np.abs(clip).max())
        at += len(clip)
    return played[:LENGTH]


def _echo(played: Samples, table: Table, rng: np.random.Generator) -> Samples:
    paths, level = table.elsewhere[0], rng.uniform(-14, 10)
    sound = devices.loudspeaker(played, rng)
    echo = _from_afar(sound, paths, level, level, rng)
    if rng.random() < 0.4:  # People move, so part of the path keeps changing.
        moving = _from_afar(sound, np.roll(paths, rng.integers(5, 60), axis=1), level, level, rng)
        course = wander(LENGTH // 64, int(rng.integers(4, 60)), rng) * between(0.03, 0.5, rng)
        echo += moving * course.repeat(64).astype(np.float32)
    return echo


def _lates(table: Table, in_step: bool, rng: np.random.Generator) -> list[int]:
    """Samples by which each microphone runs late. Clocks that were set by ear are a little out."""
    count = len(table.noise)
    if not in_step:
        return [round(late) for late in rng.uniform(0, between(0.008, 0.06, rng) * RATE, count)]
    spread = rng.choice([0, 8, 20, 45, 80], p=[0.3, 0.2, 0.25, 0.18, 0.07])
    return [round(late) for late in rng.normal(0, spread * (table.kind == "round"), count)]


def _cleaned(audio: Samples, played: Samples | None) -> Cleaned:
    """Through the game's own echo filter."""
    if played is None:
        return Cleaned(np.ascontiguousarray(audio))
    chunks = list(_cancelled(audio, played))
    left = np.concatenate([left for left, _ in chunks]).T
    return Cleaned(np.ascontiguousarray(left), audio - left, np.array([rest for _, rest in chunks]))


def _cancelled(audio: Samples, played: Samples) -> Iterator[tuple[Samples, Samples]]:
    echo_filter, nothing = EchoFilter(len(audio)), np.zeros((len(audio), BINS), np.float32)
    for at in range(0, LENGTH, CHUNK):
        left, residue = echo_filter.cancel(audio[:, at : at + CHUNK].T, played[at : at + CHUNK])
        yield left, nothing if residue is None else residue
