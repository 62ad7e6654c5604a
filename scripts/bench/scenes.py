"""Mixes clips into what a table's microphones would record."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bench import rooms
from bench.rooms import gain
from voice_oink.block import RATE, Samples

_VOICE = gain(-26)  # An ordinary shout's RMS level.
_LEAK_DIRECT_DB = 0.0  # A neighbour is further off, so as much of them is reverberation as not.


@dataclass(frozen=True)
class Shout:
    channel: int
    onset: float
    """The true onset, in seconds."""
    clip: Samples
    call: str | None = None
    level_db: float = 0.0

    @property
    def end(self) -> float:
        onset, end = rooms.span(self.clip)
        return self.onset + (end - onset) / RATE


@dataclass(frozen=True)
class Announcer:
    played: Samples
    louder_db: float
    """Than a player, at each microphone."""
    ppm: float = 0.0


@dataclass(frozen=True)
class Acoustics:
    direct_db: float | None
    """How far the direct sound is above its reverberation. None is no reverberation."""
    noise_db: float
    """How far the noise is below the player of each microphone."""
    leak_db: tuple[float, float] = (10, 20)
    odd_voices: bool = True
    """Whether one player is 10 dB quieter and another's microphone clips, given three or more."""


CLEAN = Acoustics(None, 50)
ROOM = Acoustics(8, 15)
ACROSS_THE_TABLE = Acoustics(0, 15)


@dataclass(frozen=True)
class Place:
    tail: Samples
    backgrounds: Sequence[Samples] = ()
    """Recordings of room tone. Without any, the noise is pink."""


def record(
    shouts: Sequence[Shout],
    microphones: int,
    seconds: float,
    acoustics: Acoustics,
    place: Place,
    rng: np.random.Generator,
    announcer: Announcer | None = None,
) -> Samples:
    """16-bit (frames, channels) audio. What an announcer played is one more channel at the end."""
    frames = round(seconds * RATE)
    levels = np.full(microphones, _VOICE)
    odd = rng.permutation(microphones)[:2] if acoustics.odd_voices and microphones > 2 else ()
    levels[list(odd[:1])] *= gain(-10)
    mix = np.empty((frames, microphones + bool(announcer)), np.float32)
    tones = place.backgrounds
    tone = [tones[int(rng.integers(len(tones)))]] if tones else []
    for channel, level in enumerate(levels):
        mix[:, channel] = rooms.noise(frames, rng, tone) * level * gain(-acoustics.noise_db)
    paths = [_paths(source, microphones, acoustics, place, rng) for source in range(microphones)]
    for shout in shouts:
        level = levels[shout.channel - 1] * gain(shout.level_db) / rooms.loudness(shout.clip)
        start = round(shout.onset * RATE) - rooms.span(shout.clip)[0]
        for channel, path in enumerate(paths[shout.channel - 1]):
            _add(mix[:, channel], rooms.through(shout.clip * level, path), start)
    if announcer:
        _announce(mix, announcer, acoustics, place, rng)
    gains = [gain(decibels) for decibels in rng.uniform(-6, 6, microphones)]
    gains[:2] = rng.permutation([gain(-6), gain(6)])[:microphones]
    for channel in odd[1:]:
        mix[:, channel] = np.clip(mix[:, channel], -1.5 * _VOICE, 1.5 * _VOICE)
    mix[:, :microphones] *= np.array(gains, np.float32)
    mix *= 32768
    np.clip(np.round(mix, out=mix), -32768, 32767, out=mix)
    mix /= 32768
    return mix


def _paths(
    source: int, microphones: int, acoustics: Acoustics, place: Place, rng: np.random.Generator
) -> list[Samples]:
    paths = [
        rooms.path_through(place.tail, _LEAK_DIRECT_DB, rng, rng.uniform(0.002, 0.006))
        * np.float32(gain(-rng.uniform(*acoustics.leak_db)))
        for _ in range(microphones)
    ]
    dry = np.ones(1, np.float32)
    direct = acoustics.direct_db
    paths[source] = dry if direct is None else rooms.path_through(place.tail, direct, rng)
    return paths


def _announce(
    mix: Samples, announcer: Announcer, acoustics: Acoustics, place: Place, rng: np.random.Generator
) -> None:
    mix[:, -1] = 0
    _add(mix[:, -1], announcer.played, 0)
    sound = rooms.loudspeaker(announcer.played, announcer.ppm)
    power = np.square(sound[: len(sound) // 320 * 320]).reshape(-1, 320).mean(axis=1)
    level = _VOICE * gain(announcer.louder_db) / np.sqrt(power[power > power.max() / 1000].mean())
    delay = rng.uniform(0.02, 0.245)
    for channel in range(mix.shape[1] - 1):
        late = delay + rng.uniform(0, 0.005)
        path = rooms.path_through(place.tail, min(acoustics.direct_db or 4, 4), rng, late)
        _add(mix[:, channel], rooms.through(sound * level, path), 0)


def _add(track: Samples, sound: Samples, start: int) -> None:
    sound, start = sound[max(0, -start) :], max(0, start)
    track[start : start + len(sound)] += sound[: max(0, len(track) - start)]
