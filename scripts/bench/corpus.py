"""The recordings of real people, split by speaker into a part to tune on and one to report on."""

import csv
import zlib
from dataclasses import dataclass
from pathlib import Path

from bench.rooms import read
from voice_oink.block import Samples
from voice_oink.errors import OinkError

STAND_INS = ("yes", "no", "go", "stop", "left", "down", "up")
"""Real people's words that take the place of the seven calls, of which there are no recordings."""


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
        return "report" if zlib.crc32(self.speaker.encode()) % 5 < 2 else "tune"


def recordings(audio: Path, part: str, *folders: str) -> list[Recording]:
    """What the speakers of "tune" or of "report" say in these folders."""
    if not (audio / "index.tsv").is_file():
        raise OinkError(f"{audio} has no index.tsv: give the folder of benchmark audio.")
    with (audio / "index.tsv").open(encoding="utf-8") as index:
        rows = [(Path(r["file"]), r["content"]) for r in csv.DictReader(index, delimiter="\t")]
    every = (Recording(audio / file, text, _speaker(file), file.parts[0]) for file, text in rows)
    found = [recording for recording in every if recording.folder in folders]
    return [r for r in found if r.part == part and not r.path.name.startswith("background")]


def corpus_beside(audio: Path) -> list[Recording]:
    """All of the larger folder, `corpus`, whose index also names the speakers."""
    corpus = audio.parent / "corpus"
    if not (corpus / "index.tsv").is_file():
        raise OinkError(f"{corpus} has no index.tsv: put the training audio there.")
    with (corpus / "index.tsv").open(encoding="utf-8") as index:
        rows = csv.DictReader(index, delimiter="\t")
        return [
            Recording(corpus / r["file"], r["content"], r["speaker"], r["file"].split("/")[0])
            for r in rows
        ]


def _speaker(file: Path) -> str:
    match file.parts[0]:
        case "words":
            return file.stem.split("_")[1]
        case "takes" | "loud":
            return file.parts[1]
        case "children" | "adults":
            return file.stem[1:5]
        case _:
            return file.stem
