"""The real recordings, split by speaker into the parts to train on, to tune on and to report on."""

import csv
import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
import soxr

from voice_oink.block import RATE, Samples
from voice_oink.errors import OinkError

STAND_INS = ("yes", "no", "go", "stop", "left", "down", "up")
"""Real people's words that take the place of the seven calls, of which there are no recordings."""

TRAIN, TUNE, REPORT = "train", "tune", "report"
_SHARES = (TRAIN,) * 11 + (TUNE,) * 4 + (REPORT,) * 5
_CORPUS_NAMES = {"babycry": "baby cry", "dogbark": "dog bark", "sneeze": "person sneeze"}


@cache
def read(path: Path) -> Samples:
    """A mono file at `RATE`. The array is shared, so don't write to it."""
    samples, rate = soundfile.read(path, dtype="float32")
    return np.asarray(samples if rate == RATE else soxr.resample(samples, rate, RATE))


def part_of(speaker: str) -> str:
    """Changing the text that is hashed draws a new split."""
    digest = hashlib.sha256(f"second draw {speaker}".encode()).digest()
    return _SHARES[int.from_bytes(digest[:4]) % len(_SHARES)]


@dataclass(frozen=True)
class Recording:
    path: Path
    text: str
    speaker: str
    folder: str

    @property
    def samples(self) -> Samples:
        return read(self.path)

    @property
    def part(self) -> str:
        match self.folder, part_of(self.speaker):
            case "german", _:
                return REPORT
            case "animals", _ if self.text == "chick":  # One person recorded them all.
                return REPORT if self.path.stem.endswith(("2", "4")) else TRAIN
            case "rooms", _:  # The benchmark has rooms of its own.
                return TRAIN
            case "loud", "train":  # Its licence doesn't allow training.
                return TUNE
            case _, part:
                return part


def recordings(audio: Path, part: str, *folders: str) -> list[Recording]:
    """What one part's speakers say in these folders of `audio` and of the `corpus` beside it."""
    return [one for one in every_recording(audio) if one.part == part and one.folder in folders]


@cache
def every_recording(audio: Path) -> list[Recording]:
    corpus = audio.parent / "corpus"
    found = [
        Recording(
            audio / row["file"],
            _CORPUS_NAMES.get(row["content"], row["content"]),
            *_speaker_and_folder(Path(row["file"])),
        )
        for row in _index(audio)
        if not row["file"].startswith("rooms/")
    ]
    known = {(one.speaker, one.text) for one in found}
    for row in _index(corpus):
        folder = row["file"].split("/")[0].replace("takes", "arabic")
        if (row["speaker"], row["content"]) not in known:
            found.append(Recording(corpus / row["file"], row["content"], row["speaker"], folder))
    for row in _index(corpus / "animals"):
        path = corpus / "animals" / row["file"]
        found.append(Recording(path, row["animal"], row["credit"], "animals"))
    german = sorted((audio / "german").glob("*.flac"))
    return found + [Recording(path, path.stem, "german", "german") for path in german]


def _index(folder: Path) -> list[dict[str, str]]:
    if not (folder / "index.tsv").is_file():
        raise OinkError(f"{folder} has no index.tsv. docs/benchmarks.md says what it must hold.")
    with (folder / "index.tsv").open(encoding="utf-8") as index:
        return list(csv.DictReader(index, delimiter="\t"))


def _speaker_and_folder(file: Path) -> tuple[str, str]:
    """Speakers are named as in the corpus, so that one who is in both is in one part."""
    match folder := file.parts[0]:
        case "words":
            return file.stem.split("_")[1], folder
        case "takes" | "loud":
            return file.parts[1], folder
        case "children" | "adults":
            return file.stem[1:5], folder
        case "noises" if file.stem.startswith("background"):
            return file.stem, "backgrounds"
        case "noises" if "esc10" in file.stem:
            return file.stem.split("-")[1], folder
        case _:
            return file.stem, folder
