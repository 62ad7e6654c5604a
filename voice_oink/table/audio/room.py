"""The simulated room of the demo, `Scene`, the tests and the benchmarks. Times are in samples."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from voice_oink.block import Samples
from voice_oink.sound.waveform import mix_in
from voice_oink.table.audio.acoustics import direct_path, invented_tail, path_through, through

NEIGHBOUR_DELAY = 0.003
"""Seconds that a shout takes to cross a metre of table."""
OWN_DIRECT_DB, SPEAKER_DIRECT_DB, NEIGHBOUR_DIRECT_DB = 8.0, 4.0, 0.0
"""How far the direct sound is above its reverberation. Guesses: the further off, the less."""


@dataclass(frozen=True)
class _Emission:
    start: int
    dry: Samples
    wet: list[Samples]
    """What reaches each microphone."""
    played: bool


class Room:
    """`paths[seat][microphone]` leads from a player, and `echoes[microphone]` from the speaker."""

    def __init__(
        self,
        paths: Sequence[Sequence[Samples]],
        echoes: Sequence[Samples] = (),
        convolve: Callable[[Samples, Samples], Samples] = through,
    ) -> None:
        self.microphones = len(paths)
        self._paths, self._echoes, self._convolve = paths, echoes, convolve
        self._sounds: list[_Emission] = []

    def shout(self, channel: int, sound: Samples, start: int) -> None:
        wet = [self._convolve(sound, path) for path in self._paths[channel - 1]]
        self._sounds.append(_Emission(start, sound, wet, played=False))

    def play(self, clip: Samples, start: int) -> None:
        wet = [self._convolve(clip, path) for path in self._echoes]
        self._sounds.append(_Emission(start, clip, wet, played=True))

    def hush(self, at: int) -> None:
        """Stop the speaker. What has already left it still reaches the microphones."""
        played = [sound for sound in self._sounds if sound.played and sound.start < at]
        self._sounds = [sound for sound in self._sounds if not sound.played]
        for sound in played:
            self.play(sound.dry[: at - sound.start], sound.start)

    def record(self, audio: Samples, start: int = 0) -> None:
        """Add the sounds to `audio`: a column a microphone, and perhaps one for what was played."""
        for sound in self._sounds:
            tracks = [*sound.wet, sound.dry] if sound.played else sound.wet
            for column, track in zip(audio.T, tracks, strict=False):
                mix_in(column, track, sound.start - start)

    def dry_from(self, start: int) -> Samples:
        """All the sounds from here on, as they are made."""
        end = max([start, *(sound.start + len(sound.dry) for sound in self._sounds)])
        dry = np.zeros(end - start, np.float32)
        for sound in self._sounds:
            mix_in(dry, sound.dry, sound.start - start)
        return dry

    def forget(self, before: int) -> None:
        self._sounds = [
            s for s in self._sounds if s.start + max(map(len, [s.dry, *s.wet])) > before
        ]


def even_room(
    microphones: int, leak: float = 0.0, echo: float = 0.0, lag: float = 0.0, reverb: float = 0.0
) -> Room:
    """A room in which all seats are alike.

    A shout reaches the other microphones at the level `leak`, and the speaker reaches them all at
    `echo`, `lag` seconds late. Reverberation takes `reverb` seconds to fall by 60 dB.
    """
    rng, seats = np.random.default_rng(0), range(microphones)
    tail = invented_tail(rng, reverb) if reverb else None

    def path(level: float, delay: float, direct_db: float) -> Samples:
        if tail is None:
            return direct_path(level, delay)
        return path_through(tail, direct_db, rng, delay) * np.float32(level)

    own, other = (1.0, 0.0, OWN_DIRECT_DB), (leak, NEIGHBOUR_DELAY, NEIGHBOUR_DIRECT_DB)
    paths = [[path(*(own if to == seat else other)) for to in seats] for seat in seats]
    return Room(paths, [path(echo, lag, SPEAKER_DIRECT_DB) for _ in seats])
