"""Tables of every kind at which to learn who made a sound: levelled or plain, on any clocks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from bench import rooms
from bench.cast import Said
from bench.levelling import levelled
from bench.scenes import Place, Shout
from scipy.signal import fftconvolve, lfilter

from voice_oink.block import RATE, Samples
from voice_oink.table.audio.acoustics import direct_path, gain, invented_tail, path_through

_VOICE = gain(-26)
_BY_EAR = 32  # Samples: phones lie up to 70 cm nearer to the speaker than each other.
_TURNS = 6  # Few, so that many sounds come before any gain is learnt.


@dataclass(frozen=True)
class TrainingTable:
    audio: Samples
    shouts: list[Shout]
    clocks: list[int]


def table(
    words: Sequence[Said], talk: Sequence[Said], place: Place, rng: np.random.Generator
) -> TrainingTable:
    seats = int(rng.choice([2, 2, 2, 3, 3, 4, 5]))
    shouts = list(_shouts(words, talk, seats, rng))
    frames = round((max(shout.end for shout in shouts) + 0.6) * RATE)
    noise_db = rng.choice([rng.uniform(13, 20), rng.uniform(20, 40), rng.uniform(30, 60)])
    tone = (
        [place.backgrounds[int(rng.integers(len(place.backgrounds)))]] if rng.random() < 0.7 else []
    )
    pool = rooms.noise(1 << 17, rng, tone) * np.float32(_VOICE * gain(-noise_db))
    mix = np.stack(
        [np.resize(np.roll(pool, rng.integers(len(pool))), frames) for _ in range(seats)]
    )
    mix *= gain(-3) * 2 ** rng.random((seats, 1), np.float32)
    paths, voices = _paths(seats, place, rng), rng.choice([0, 0, 0, 3, -4, -10], seats)
    for shout in shouts:
        seat = shout.channel - 1
        level = _VOICE * gain(shout.level_db + voices[seat]) / rooms.loudness(shout.clip)
        start = max(0, round(shout.onset * RATE) - rooms.span(shout.clip)[0])
        wet = fftconvolve(shout.clip[None] * np.float32(level), paths[seat], axes=1)
        mix[:, start : start + wet.shape[1]] += wet[:, : frames - start]
    levelling, apart = rng.choice([0, 0, 0.5, 1, 1]), rng.random()
    for heard in mix:
        if rng.random() < levelling:
            heard[:] = levelled(heard, _VOICE, rng)
        else:
            limit = _VOICE * (1.5 if rng.random() < 0.1 else 30)
            heard[:] = np.clip(heard, -limit, limit) * gain(rng.uniform(-7, 7))
        if apart < 0.3:
            heard[:] = np.roll(heard, rng.integers(rng.choice([100, 900])))
        elif apart < 0.55:  # A phone's clock is set by ear, so it is out by the sound's travel.
            heard[:] = np.roll(heard, rng.integers(_BY_EAR))
    clocks = list(range(seats)) if apart < 0.3 else [0] * seats
    return TrainingTable(np.round(mix.T * 32768) / np.float32(32768), shouts, clocks)


def _shouts(
    words: Sequence[Said], talk: Sequence[Said], seats: int, rng: np.random.Generator
) -> Iterator[Shout]:
    """Each turn is a lone call, a race of two or three, or a call over a neighbour's talk."""
    at = 1.0
    for _ in range(_TURNS):
        first, kind = words[int(rng.integers(len(words)))], rng.random()
        alike = [said for said in words if said.text == first.text and said is not first]
        rivals = alike if alike and rng.random() < 0.7 else words
        count = 0 if kind < 0.55 else 1 + (kind > 0.94)
        clips = [first.clip, *(rivals[int(rng.integers(len(rivals)))].clip for _ in range(count))]
        spread = rng.choice([0.02, 0.1, 0.1, 0.3])
        if 0.55 <= kind < 0.63:
            clips[0], spread = talk[int(rng.integers(len(talk)))].clip[: 2 * RATE], 1.0
        ratio = rng.choice([1, 1, rng.uniform(1.1, 1.6)])
        turn = [
            Shout(
                int(seat) + 1,
                at + bool(place) * rng.uniform(0, spread),
                clip if ratio == 1 else rooms.raised(clip, ratio),
                level_db=rng.uniform(-4, 4),
            )
            for place, (seat, clip) in enumerate(zip(rng.permutation(seats), clips, strict=False))
        ]
        yield from turn
        at = max(shout.end for shout in turn) + rng.uniform(0.6, 1.8)


def _paths(seats: int, place: Place, rng: np.random.Generator) -> Samples:
    """Shaped (seat, microphone, samples). Each microphone has its own colour and polarity."""
    tail = (place.tail if rng.random() < 0.65 else invented_tail(rng))[: RATE * 2 // 5]
    own_db, leak_db = rng.choice([0, 5, 8, 8, 14, 60]), rng.uniform(8, 20)
    if rng.random() < 0.3:  # Phones that lie on the table, an arm's length from their players.
        own_db, leak_db = rng.uniform(4, 9), rng.uniform(3.5, 8)
    other_db = 60 if own_db == 60 and rng.random() < 0.4 else min(own_db, rng.uniform(-7, 4))
    leak_db += 80 * (rng.random() < 0.04)
    paths = np.zeros((seats, seats, len(tail) + 256), np.float32)
    for microphone in range(seats):
        colour = np.array([1, *rng.normal(0, 0.25, 3)]) * rng.choice([1, 1, -1])
        for seat in range(seats):
            if seat == microphone:
                path = direct_path() if own_db == 60 else path_through(tail, own_db, rng)
            else:
                path = path_through(tail, other_db, rng, rng.uniform(0.001, 0.007))
                dull = rng.uniform(0, 0.5) * rng.integers(2)  # A mouth beams its treble forward.
                path = lfilter([1 - dull], [1, -dull], path) * gain(rng.uniform(-3, 3) - leak_db)
            path = np.convolve(path, colour / np.linalg.norm(colour))
            paths[seat, microphone, : len(path)] = path
    return paths
