"""Checks that training has the very data that the shipped weights were made from."""

import hashlib
import json
from pathlib import Path

from voice_oink.errors import OinkError

_MANIFEST = Path(__file__).with_name("manifest.json")
_SYNTHESISERS = (
    ("onnx-community/Kokoro-82M-v1.0-ONNX", "onnx/model.onnx"),
    ("rhasspy/piper-voices", "en/en_US/john/medium/en_US-john-medium.onnx"),
    ("rhasspy/piper-voices", "en/en_GB/cori/high/en_GB-cori-high.onnx"),
)


def checksums(audio: Path) -> dict[str, str]:
    """The SHA-256 of each index and synthesiser. A folder's covers its files' names and sums."""
    from huggingface_hub import hf_hub_download

    found = {}
    for name, root in (("audio", audio), ("corpus", audio.parent / "corpus")):
        if not (root / "index.tsv").is_file():
            raise OinkError(f"{root} has no index.tsv. docs/hearing.md says what it must hold.")
        found[f"{name}/index.tsv"] = _sum(root / "index.tsv")
        for folder in sorted(path for path in root.iterdir() if path.is_dir()):
            files = sorted(path for path in folder.rglob("*") if path.is_file())
            listing = "".join(f"{_sum(f)}  {f.relative_to(folder).as_posix()}\n" for f in files)
            found[f"{name}/{folder.name}/"] = hashlib.sha256(listing.encode()).hexdigest()
    return found | {"/".join(one): _sum(Path(hf_hub_download(*one))) for one in _SYNTHESISERS}


def check(found: dict[str, str]) -> None:
    wanted = json.loads(_MANIFEST.read_text("utf-8"))
    if differing := [name for name in wanted | found if wanted.get(name) != found.get(name)]:
        raise OinkError(
            f"These differ from {_MANIFEST.name}: {', '.join(differing)}. Put the same data back, "
            "or give --new-data to train on this and write the manifest again."
        )


def write(found: dict[str, str]) -> None:
    _MANIFEST.write_text(json.dumps(found, indent=2) + "\n", "utf-8")


def _sum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
