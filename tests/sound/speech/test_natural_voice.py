# ruff: noqa: RUF001
"""The natural voice: its pronunciation, its download, and its standing in for the system's."""

import hashlib
import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from voice_oink.hearing.recognise.lexicon import DICTIONARY
from voice_oink.sound.speech.clips import Speech
from voice_oink.sound.speech.ipa import read_dictionary, to_ipa
from voice_oink.store import natural_voice
from voice_oink.table.audio.host_voice import NATURAL, engine_for, host_voices

# In ONNX Runtime's place: a hundredth of a second of sound for each sign that it is given.
RUNTIME = """
import numpy as np
class SessionOptions: pass
class InferenceSession:
    def __init__(self, *_): pass
    def run(self, _, inputs): return [np.full((1, 1, 160 * inputs["input"].size), 0.5)]
"""
DESCRIBED = {
    "dataset": "test",
    "audio": {"sample_rate": 16000},
    "phoneme_id_map": {sign: [n] for n, sign in enumerate("^_$kˈæt.")},
}


@pytest.fixture(scope="module")
def dictionary():
    return read_dictionary(DICTIONARY)


@pytest.mark.parametrize(
    ("text", "signs"),
    [
        ("Donkey, three.", "dˈɑːŋki, θɹˈiː."),
        ("The dogs are asleep!", "ðə dˈɑːɡz ɑːɹ əslˈiːp!"),
        ("0.62", "zˈɪɹoʊ pˈɔɪnt sˈɪks tˈuː"),
        ("3 + 14", "θɹˈiː plˈʌs fɔːɹtˈiːn"),
        ("Zibbo 🐄 <Łø>", "zˈiːboʊ"),
    ],
)
def test_words_numbers_and_unknown_names_are_pronounced(dictionary, text, signs):
    assert to_ipa(text, dictionary) == signs


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A small voice on a server of our own, and a runtime for it."""
    files = {f"{natural_voice.NETWORK}.json": json.dumps(DESCRIBED), natural_voice.NETWORK: "net"}
    for name, text in (files | {"onnxruntime.py": RUNTIME}).items():
        (tmp_path / name).write_text(text)
    pins = {n: (len(t), hashlib.sha256(t.encode()).hexdigest()) for n, t in files.items()}
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as up:
        threading.Thread(target=up.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(natural_voice, "SOURCE", f"http://127.0.0.1:{up.server_port}")
        monkeypatch.setattr(natural_voice, "FILES", pins)
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
        yield tmp_path
        up.shutdown()


def test_once_fetched_it_is_offered_and_speaks_where_there_is_no_engine(hub, command):
    assert NATURAL not in command("voice").stdout.splitlines()
    assert command("voice", "install").returncode == 0
    (hub / "pyttsx3.py").write_text("raise RuntimeError('no voices')")
    assert host_voices() == [NATURAL]
    with Speech(engine_for(None), None) as speech:
        assert speech.clip("Cat.", 60).seconds == pytest.approx(len("^_k_ˈ_æ_t_._$") / 100)


def test_a_download_that_is_not_the_pinned_one_installs_nothing(hub, command, oink_home):
    (hub / natural_voice.NETWORK).write_text("bad")
    done = command("voice", "install")
    assert (done.returncode, "wrong SHA-256" in done.stderr) == (2, True)
    assert not [path for path in oink_home.rglob("*") if path.is_file()]
