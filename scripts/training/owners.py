"""Examples for the owner network: the cues of each sound that the gates find at a table."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from bench import rooms
from bench.cast import Said
from bench.scenes import Place
from bench.stage import seeded

from training.material import Material
from training.mixtures import SENTENCES
from training.places import pick
from training.store import cached, held_back
from training.tables import TrainingTable, table
from voice_oink.block import RATE
from voice_oink.hearing.detect.finder import Finder
from voice_oink.hearing.dsp.mel import Matrix
from voice_oink.hearing.dsp.spectra import CHUNK
from voice_oink.hearing.recognise.vocabulary import SPELLINGS
from voice_oink.hearing.whole_sound import PAUSE, SHORTEST


@dataclass(frozen=True)
class Cued:
    cues: Matrix
    """Against each other microphone."""
    leak: bool
    silent: Matrix
    """At which of those nobody spoke."""


def cued_sounds(material: Material, name: str, tables: int, *, taught: bool = True) -> list[Cued]:
    """Half of the words are calls, and half real people's."""

    def make() -> list[Cued]:
        rng = seeded(name)
        clips = [clip for clip in material.clips if held_back(clip.speaker) != taught]
        real = [Said(clip.text, clip.samples) for clip in clips if clip.method == "words"]
        calls = [Said(clip.label, clip.samples) for clip in clips if clip.label in SPELLINGS]
        words = real + calls[:: len(calls) // len(real)]
        talk = [Said(clip.text, clip.samples) for clip in clips if clip.method in SENTENCES]
        tones = rooms.backgrounds(material.audio, "tune")
        places = (Place(pick(material.tails, rng), tones) for _ in range(tables))
        return [each for place in places for each in _cued(table(words, talk, place, rng))]

    return cached(name, tables, make)


def _cued(scene: TrainingTable) -> Iterator[Cued]:
    seats = len(scene.clocks)
    spans = [(s.channel - 1, s.onset * RATE, s.end * RATE) for s in scene.shouts]
    finder = Finder([None] * seats, 2.5, clocks=scene.clocks)
    for at in range(0, len(scene.audio) - CHUNK, CHUNK):
        finder.add(scene.audio[at : at + CHUNK], None)
        for channel, gate in enumerate(finder.gates):
            if not (sound := gate.sound) or sound.settled:
                continue
            if finder.gated - sound.last_loud < PAUSE and sound.length < 0.9 * RATE:
                continue
            sound.settled = True
            overlap = np.full(seats, -np.inf)
            for seat, onset, end in spans:
                shared = min(end, sound.last_loud) - max(onset, sound.first_loud)
                overlap[seat] = max(overlap[seat], shared)
            faint = finder.is_faint(channel, sound)
            if not faint and sound.length >= SHORTEST and overlap.max() > -PAUSE:
                # The gates stop most leaks, so the same moment is also seen from the next seat.
                for seat in (channel, (channel + 1) % seats):
                    leak, others = overlap[seat] < -PAUSE, np.arange(seats) != seat
                    if leak or overlap[seat] >= SHORTEST / 2:
                        silent = (overlap[others] < -PAUSE).astype(np.float32)
                        yield Cued(finder.cues(seat, sound)[others], bool(leak), silent)
            if faint or overlap[channel] < 0:
                gate.close()
