"""Training examples: clips played in made-up rooms, as hearing itself then finds them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from bench import manners, rooms
from bench.cast import says
from bench.corpus import recordings
from bench.engines import spoken
from bench.scenes import Acoustics, Place, Shout, record
from numpy.typing import NDArray

from training.voicing import revoiced
from training.words import training_lines
from voice_oink.block import RATE, Samples
from voice_oink.hearing.acoustic import Network
from voice_oink.hearing.finder import Finder
from voice_oink.hearing.phonetic import features, prepared
from voice_oink.hearing.spectra import CHUNK

_CLIPS_A_SCENE = 6
_SHORT_PAUSE, _LONG_PAUSE, _SENTENCE_PAUSE = 0.112, 0.3, 0.7


@dataclass(frozen=True)
class Source:
    kind: str
    """A synthetic "call" or "word", a "real" word, a "sentence", "talk" in pieces, or a "noise"."""
    speaker: str
    text: str
    clip: Samples


@dataclass(frozen=True)
class Example:
    kind: str
    speaker: str
    text: str
    """Empty where all that is known is that it isn't a call."""
    features: NDArray[np.float16]


def synthetic_sources(model: Path) -> Iterator[Source]:
    for call, line in training_lines():
        # Only the neural voices ever say something other than what they were given.
        if not call or line.voice.startswith(("espeak", "flite")) or says(call, line, model):
            clip = manners.trimmed(spoken(line))
            yield Source("call" if call else "word", line.voice, line.text.rstrip("!."), clip)


def real_sources(audio: Path) -> Iterator[Source]:
    kinds = {
        "real": ("words", "takes"),
        "sentence": ("children", "adults"),
        "talk": ("children", "adults"),
        "noise": ("noises",),
    }
    for kind, folders in kinds.items():
        for found in recordings(audio, "tune", *folders):
            text = "" if kind in ("talk", "noise") else found.text
            yield Source(kind, found.speaker, text, manners.trimmed(found.samples))
    for clatter in rooms.backgrounds(audio, "tune"):
        yield Source("noise", "room", "", clatter)


def examples(
    sources: Sequence[Source], audio: Path, network: Network, rng: np.random.Generator
) -> Iterator[Example]:
    """One or, for talk and noises, several for each of these sources, which are of one kind."""
    order = [sources[at] for at in rng.permutation(len(sources))]
    for first in range(0, len(order), _CLIPS_A_SCENE):
        batch = order[first : first + _CLIPS_A_SCENE]
        shouts, texts, scene = _scene(batch, audio, rng)
        pause = {"sentence": _SENTENCE_PAUSE}.get(batch[0].kind, _SHORT_PAUSE)
        pause = _LONG_PAUSE if pause == _SHORT_PAUSE and rng.random() < 0.3 else pause
        for onset, end, sound in _sounds(scene, pause):
            for source, shout, text in zip(batch, shouts, texts, strict=True):
                if _covers(source, shout, onset, end + pause):
                    values = features(network, prepared(sound)).astype(np.float16)
                    yield Example(source.kind, source.speaker, text, values)


def _covers(source: Source, shout: Shout, onset: float, heard_to: float) -> bool:
    """Whether a sound holds all of a clip but perhaps the release of its last stop."""
    if not source.text:
        return shout.onset - 0.1 < onset < shout.end
    if source.kind in ("real", "sentence"):  # Clicks and breaths blur their true ends.
        zero = shout.onset - rooms.span(shout.clip)[0] / RATE
        first, last = (max(0, round((at - zero) * RATE)) for at in (onset - 0.05, heard_to))
        return bool(np.sum(shout.clip[first:last] ** 2) > 0.98 * np.sum(shout.clip**2))
    missing = 0.05 if " " in source.text else 0.17
    return shout.onset - 0.3 < onset < shout.onset + 0.12 and shout.end - missing < heard_to


def _scene(
    batch: Sequence[Source], audio: Path, rng: np.random.Generator
) -> tuple[list[Shout], list[str], Samples]:
    shouts, texts, now = [], [], 0.75
    for source in batch:
        clip, text = (
            revoiced(source.clip, rng, child=source.kind in ("talk", "sentence")),
            source.text,
        )
        if text and " " not in text:
            chance = rng.random() * (1 if source.kind == "call" else 3)
            if chance < 0.25:
                clip = manners.drawn_out(clip, rng.uniform(0.15, 0.9))
            elif chance < 0.33:
                clip, text = manners.repeated(clip, 2, rng.uniform(-0.03, 0.08)), f"{text} {text}"
        shouts.append(Shout(1, now, clip))
        texts.append(text)
        now = shouts[-1].end + (1.0 if source.kind == "sentence" else 0.6)
    rivals = []
    if rng.random() < 0.15:
        clips = [revoiced(batch[at].clip, rng, child=False) for at in rng.permutation(len(batch))]
        rivals = [
            Shout(2, shout.onset + rng.uniform(-0.15, 0.15), clip, level_db=rng.uniform(-4, 4))
            for shout, clip in zip(shouts, clips, strict=True)
        ]
    direct = None if rng.random() < 0.3 else rng.uniform(-2, 12)
    noise = rng.uniform(9, 22) if rng.random() < 0.55 else rng.uniform(22, 70)
    tail = rooms.measured_tail(audio, "tune") if rng.random() < 0.3 else rooms.invented_tail(rng)
    place = Place(tail, rooms.backgrounds(audio, "tune") if rng.random() < 0.6 else ())
    acoustics = Acoustics(direct, noise, leak_db=(9, 16))
    return shouts, texts, record(shouts + rivals, 1 + bool(rivals), now, acoustics, place, rng)


def _sounds(scene: Samples, pause: float) -> Iterator[tuple[float, float, Samples]]:
    """The onset, end and cleaned audio of each sound on the first microphone."""
    finder = Finder([None] * scene.shape[1], longest=4 if pause < _SENTENCE_PAUSE else 10)
    for at in range(0, len(scene) - CHUNK, CHUNK):
        finder.add(scene[at : at + CHUNK], None)
        for channel, sound in enumerate(gate.sound for gate in finder.gates):
            if not sound or sound.settled:
                continue
            length = sound.length / RATE
            if finder.gated - sound.last_loud < pause * RATE and length < finder.longest - 1:
                continue
            sound.settled = True
            if channel == 0 and length > 0.08 and (found := finder.look(0, sound)):
                yield found.onset / RATE, sound.last_loud / RATE, found.cleaned
