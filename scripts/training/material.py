"""All that the networks learn from, made once and kept."""

from functools import cached_property
from pathlib import Path

import numpy as np
from bench import rooms
from bench.corpus import Recording
from bench.stage import seeded

from training.clips import made_clips, real_clips
from training.episodes import Episode, Studio
from training.mixtures import Cast
from training.recordings import tuning_recordings
from training.sayings import NEAREST
from training.store import Clip, cached, held_back
from training.synthesis import synthetic_commands
from voice_oink.block import RATE, Samples
from voice_oink.hearing.recognise.acoustic import Network
from voice_oink.table.audio.acoustics import invented_tail

_STEADY = ("rain", "sea waves", "helicopter", "fire crackling")
_ENGINES = ("espeak", "flite", "piper", "kokoro")
_INVENTED_ROOMS = 10


class Material:
    def __init__(self, audio: Path, network: Network) -> None:
        self.audio, self._network = audio, network

    @cached_property
    def recordings(self) -> dict[str, list[Recording]]:
        return tuning_recordings(self.audio)

    @cached_property
    def clips(self) -> list[Clip]:
        every = made_clips(self.recordings) + real_clips(self.recordings)
        # A click is trimmed to almost nothing, and the vocoder can make silence of a whisper.
        return [clip for clip in every if len(clip.samples) >= RATE // 20 and clip.samples.std()]

    @cached_property
    def tails(self) -> list[Samples]:
        """Rooms' reverberation."""
        responses = [room.samples for room in self.recordings["rooms"]]
        tails = [each[int(np.argmax(np.abs(each))) + 40 :][:10_000] for each in responses]
        rng = seeded("rooms")
        invented = [invented_tail(rng) for _ in range(_INVENTED_ROOMS)]
        return [*tails, rooms.measured_tail(self.audio, "tune"), *invented]

    def alone(self, name: str, *, taught: bool = True) -> list[Episode]:
        """Each clip by itself, in rooms that `name` seeds."""
        return cached(name, "alone", lambda: self._heard(name, taught, together=False))

    def together(self, name: str, *, taught: bool = True) -> list[Episode]:
        """Pieces of talk, and calls with other voices."""
        return cached(name, "together", lambda: self._heard(name, taught, together=True))

    def drilled(self, name: str) -> list[Episode]:
        """The commands, and once more the calls and their nearest words, all plainly said."""

        def make() -> list[Episode]:
            rng = seeded(f"{name} drilled")
            plain = [clip for clip in self.clips if clip.method in _ENGINES and clip.text]
            clips = [clip for clip in plain if clip.label or clip.text in NEAREST]
            clips = [c for c in clips + synthetic_commands() * 2 if not held_back(c.speaker)]
            studio = self._studio(self._cast(True, rng), rng)
            return [studio.episode(*each) for each in Cast(clips, rng).alone()]

        return cached(name, "drilled", make)

    def _heard(self, name: str, taught: bool, *, together: bool) -> list[Episode]:
        rng = seeded(f"{name} {together}")
        cast = self._cast(taught, rng)
        studio = self._studio(cast, rng)
        return [studio.episode(*each) for each in (cast.together() if together else cast.alone())]

    def _cast(self, taught: bool, rng: np.random.Generator) -> Cast:
        return Cast([clip for clip in self.clips if held_back(clip.speaker) != taught], rng)

    def _studio(self, cast: Cast, rng: np.random.Generator) -> Studio:
        steady = [noise.samples for noise in self.recordings["noises"] if noise.text in _STEADY]
        tones = rooms.backgrounds(self.audio, "tune") * 3 + steady[::4]
        return Studio(cast, self.tails, tones, self._network, rng)
