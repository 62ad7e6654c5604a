"""Speech synthesisers behind one function, with what they say kept on disk."""

import hashlib
import json
import subprocess
import tarfile
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
import soxr

from bench.fingerprint import fingerprint
from voice_oink.block import RATE, Samples

CACHE = Path(__file__).parents[2] / ".cache" / "synthetic"
_KOKORO = "onnx-community/Kokoro-82M-v1.0-ONNX"
_KOKORO_VOICES = "kokoro-js-1.2.1.tgz"
_KOKORO_SIGNS = {"aʊ": "W", "eɪ": "A", "oʊ": "O", "aɪ": "I", "ɔɪ": "Y", "tʃ": "ʧ", "dʒ": "ʤ"}  # noqa: RUF001
_KOKORO_CALLS = {"baa": "bˈæ", "woof": "wˈʊf"}  # noqa: RUF001  (as espeak-ng never says them)
_CODE = fingerprint(Path(__file__))  # So that what is kept on disk is made again after a change.


@dataclass(frozen=True)
class Line:
    """Something for a synthetic voice to say. The voice is "engine:name"."""

    voice: str
    text: str
    speed: float = 1.0
    pitch: float = 1.0
    """For espeak-ng and flite. The other engines choose their own."""

    @property
    def key(self) -> str:
        return hashlib.sha256(f"{_CODE} {self!r}".encode()).hexdigest()[:20]


def synthesised(line: Line) -> Samples:
    engine, name = line.voice.split(":")
    samples, rate = ENGINES[engine](name, line)
    samples = soxr.resample(samples, rate, RATE)
    return np.asarray(samples * (0.7 / np.abs(samples).max()), np.float32)


def spoken(line: Line) -> Samples:
    """The same, from disk if it has been said before."""
    path = CACHE / f"{line.key}.flac"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        part = path.with_suffix(".part")
        soundfile.write(part, synthesised(line), RATE, format="FLAC")
        part.replace(path)
    return np.asarray(soundfile.read(path, dtype="float32")[0])


def _written_by(*command: str) -> tuple[Samples, int]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "line.wav"
        subprocess.run([*command, path], check=True)
        samples, rate = soundfile.read(path, dtype="float32")
    return samples, rate


def _espeak(name: str, line: Line) -> tuple[Samples, int]:
    speed, pitch = str(round(160 * line.speed)), str(round(50 * line.pitch**2))
    return _written_by("espeak-ng", "-v", name, "-s", speed, "-p", pitch, line.text, "-w")


def _flite(name: str, line: Line) -> tuple[Samples, int]:
    settings = ["--setf", f"duration_stretch={1 / line.speed}", "--setf", f"f0_shift={line.pitch}"]
    return _written_by("flite", "-voice", name, *settings, "-t", line.text, "-o")


def _session(model: str) -> Any:
    import onnxruntime

    onnxruntime.set_seed(0)  # The same lines, in the same order, then draw the same noise.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options)


@cache
def _piper_voice(name: str) -> Any:
    from huggingface_hub import hf_hub_download
    from piper import PiperConfig, PiperVoice

    path = f"en/{name.replace('-', '/')}/{name}.onnx"
    settings = Path(hf_hub_download("rhasspy/piper-voices", f"{path}.json")).read_text("utf-8")
    session = _session(hf_hub_download("rhasspy/piper-voices", path))
    return PiperVoice(session=session, config=PiperConfig.from_dict(json.loads(settings)))


def _piper(name: str, line: Line) -> tuple[Samples, int]:
    from piper import SynthesisConfig

    parts = list(_piper_voice(name).synthesize(line.text, SynthesisConfig(None, 1 / line.speed)))
    return np.concatenate([part.audio_float_array for part in parts]), parts[0].sample_rate


@cache
def _kokoro_model() -> tuple[Any, dict[str, int]]:
    from huggingface_hub import hf_hub_download

    tokens = json.loads(Path(hf_hub_download(_KOKORO, "tokenizer.json")).read_text("utf-8"))
    return _session(hf_hub_download(_KOKORO, "onnx/model.onnx")), tokens["model"]["vocab"]


@cache
def _kokoro_styles(name: str) -> Samples:
    """Kokoro's voices, from its makers' npm package."""
    CACHE.mkdir(parents=True, exist_ok=True)
    if not (CACHE / _KOKORO_VOICES).exists():
        subprocess.check_output(["npm", "pack", "--silent", "kokoro-js@1.2.1"], cwd=CACHE)
    with tarfile.open(CACHE / _KOKORO_VOICES) as package:
        voice = package.extractfile(f"package/voices/{name}.bin")
        assert voice
        return np.frombuffer(voice.read(), np.float32).reshape(-1, 1, 256)


def _kokoro(name: str, line: Line) -> tuple[Samples, int]:
    """A name may begin with one of eSpeak NG's languages, as in "de+af_bella"."""
    words, (language, _, name) = line.text.rstrip("!.?"), name.rpartition("+")
    command = ["espeak-ng", "-q", "--ipa", "-v", language or "en-us", words]
    signs = _KOKORO_CALLS.get(words) or subprocess.check_output(command, text=True).strip()
    for pair, sign in _KOKORO_SIGNS.items():
        signs = signs.replace(pair, sign)
    session, numbers = _kokoro_model()
    tokens = [0, *(numbers[s] for s in signs + line.text[len(words) :] if s in numbers), 0]
    inputs = {"input_ids": [tokens], "style": _kokoro_styles(name)[len(tokens) - 2]}
    return session.run(None, {**inputs, "speed": np.array([line.speed], np.float32)})[0][0], 24_000


ENGINES = {"espeak": _espeak, "flite": _flite, "piper": _piper, "kokoro": _kokoro}
