"""The clips that training starts from: the tuning speakers' and no others."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench import manners, rooms
from bench.cast import says
from bench.corpus import recordings
from bench.engines import spoken
from bench.synthetic import voices

from training.words import training_lines
from voice_oink.block import Samples

FOLDS = 3


@dataclass(frozen=True)
class Source:
    kind: str
    """A synthetic "call" or "word", a "real" word, a "sentence", "talk" in pieces, or a "noise"."""
    fold: int
    """The one of the second check's networks that never hears it, and so can be tried on it."""
    text: str
    clip: Samples


def synthetic_sources(model: Path) -> Iterator[Source]:
    for call, line in training_lines():
        # Only the neural voices ever say something other than what they were given.
        if not call or line.voice.startswith(("espeak", "flite")) or says(call, line, model):
            clip = manners.trimmed(spoken(line))
            fold = voices("tune").index(line.voice) % FOLDS
            yield Source("call" if call else "word", fold, line.text.rstrip("!."), clip)


def real_sources(audio: Path) -> Iterator[Source]:
    """Words are folded by what they say: like a call, each is then new from a real mouth."""
    kinds = {
        "real": ("words", "takes"),
        "sentence": ("children", "adults"),
        "talk": ("children", "adults"),
        "noise": ("noises",),
    }
    for kind, folders in kinds.items():
        some = recordings(audio, "tune", *folders)
        keys = [found.text if kind == "real" else found.speaker for found in some]
        order = [key for key, _ in Counter(keys).most_common()]
        for found, key in zip(some, keys, strict=True):
            text = "" if kind in ("talk", "noise") else found.text
            yield Source(kind, order.index(key) % FOLDS, text, manners.trimmed(found.samples))
    for at, clatter in enumerate(rooms.backgrounds(audio, "tune")):
        yield Source("noise", at % FOLDS, "", clatter)
