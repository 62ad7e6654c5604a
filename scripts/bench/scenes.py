"""Mixes clips into what a table's microphones would record."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.signal import oaconvolve

from bench import rooms
from bench.levelling import levelled
from voice_oink.block import RATE, Samples
from voice_oink.table.audio.acoustics import direct_path, gain, path_through
from voice_oink.table.audio.room import NEIGHBOUR_DIRECT_DB, OWN_DIRECT_DB, SPEAKER_DIRECT_DB, Room

_VOICE = gain(-26)  # An ordinary shout's RMS level.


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
    late: float = 0.0
    """Seconds, beyond the usual quarter of a second at most."""


@dataclass(frozen=True)
class Acoustics:
    direct_db: float | None
    """How far the direct sound is above its reverberation. None is no reverberation."""
    noise_db: float
    """How far the noise is below the player of each microphone."""
    leak_db: tuple[float, float] = (10, 20)
    odd_voices: bool = True
    """Whether one player is 10 dB quieter and another's microphone clips, given three or more."""
    levelling: float = 0.0
    """The share of the microphones that level their own gain."""
    late: float = 0.0
    """The most seconds by which a microphone runs late."""
    reach: tuple[float, float] | None = None
    """Metres from each mouth to its microphone, at a table in a room with walls. The room then
    decides the leaks and the reverberation."""
    away: bool = False
    """Whether the first microphone is a phone that has gone, and gives only silence."""


CLEAN = Acoustics(None, 50)
ROOM = Acoustics(OWN_DIRECT_DB, 15)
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
    mix = np.zeros((frames, microphones + bool(announcer)), np.float32)
    tones = place.backgrounds
    tone = [tones[int(rng.integers(len(tones)))]] if tones else []
    for channel, level in enumerate(levels):
        mix[:, channel] = rooms.noise(frames, rng, tone) * level * gain(-acoustics.noise_db)
    if acoustics.reach:
        from bench.walls import paths_at_a_table  # Only these tables need pyroomacoustics.

        paths = paths_at_a_table(microphones, acoustics.reach, rng)
    else:
        paths = [
            _paths(source, microphones, acoustics, place, rng) for source in range(microphones)
        ]
    echoes = _echoes(microphones, acoustics, place, rng) if announcer else []
    room = Room(paths, echoes, _overlap_add)
    for shout in shouts:
        level = levels[shout.channel - 1] * gain(shout.level_db) / rooms.loudness(shout.clip)
        start = round(shout.onset * RATE) - rooms.span(shout.clip)[0]
        room.shout(shout.channel, shout.clip * level, start)
    if announcer:
        room.play(_from_loudspeaker(announcer), round(announcer.late * RATE))
        mix[: len(announcer.played), -1] = announcer.played[:frames]
    room.record(mix[:, :microphones])
    gains = [gain(decibels) for decibels in rng.uniform(-6, 6, microphones)]
    gains[:2] = rng.permutation([gain(-6), gain(6)])[:microphones]
    for channel in odd[1:]:
        mix[:, channel] = np.clip(mix[:, channel], -1.5 * _VOICE, 1.5 * _VOICE)
    mix[:, :microphones] *= np.array(gains, np.float32)
    if acoustics.levelling:
        for channel in rng.permutation(microphones)[: round(microphones * acoustics.levelling)]:
            mix[:, channel] = levelled(mix[:, channel], _VOICE * gains[channel], rng)
    for channel in range(microphones) if acoustics.late else ():
        mix[:, channel] = np.roll(mix[:, channel], round(rng.uniform(0, acoustics.late) * RATE))
    mix[:, : int(acoustics.away)] = 0
    mix *= 32768
    np.clip(np.round(mix, out=mix), -32768, 32767, out=mix)
    mix /= 32768
    return mix


def _overlap_add(dry: Samples, path: Samples) -> Samples:
    """It suits an announcer who talks for minutes. The peers' answers are kept by the audio's
    hash, so a convolution that rounds otherwise would have them all worked out again.
    """
    return np.asarray(oaconvolve(dry, path), np.float32)


def _paths(
    source: int, microphones: int, acoustics: Acoustics, place: Place, rng: np.random.Generator
) -> list[Samples]:
    paths = [
        path_through(place.tail, NEIGHBOUR_DIRECT_DB, rng, rng.uniform(0.002, 0.006))
        * np.float32(gain(-rng.uniform(*acoustics.leak_db)))
        for _ in range(microphones)
    ]
    direct = acoustics.direct_db
    paths[source] = direct_path() if direct is None else path_through(place.tail, direct, rng)
    return paths


def _echoes(
    microphones: int, acoustics: Acoustics, place: Place, rng: np.random.Generator
) -> list[Samples]:
    direct = min(acoustics.direct_db or SPEAKER_DIRECT_DB, SPEAKER_DIRECT_DB)
    delay = rng.uniform(0.02, 0.245)
    return [
        path_through(place.tail, direct, rng, delay + rng.uniform(0, 0.005))
        for _ in range(microphones)
    ]


def _from_loudspeaker(announcer: Announcer) -> Samples:
    sound = rooms.loudspeaker(announcer.played, announcer.ppm)
    power = np.square(sound[: len(sound) // 320 * 320]).reshape(-1, 320).mean(axis=1)
    level = _VOICE * gain(announcer.louder_db) / np.sqrt(power[power > power.max() / 1000].mean())
    return np.asarray(sound * level)
