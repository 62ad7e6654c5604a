"""What every test may rely on: a home of its own, the model, the command and a sound server."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import soundfile
from sound_server import SoundServer
from synthetic import words

from voice_oink.block import RATE
from voice_oink.ui.cli import main

# Where scripts/check.py leaves the test model. OINK_MODEL is always set, so nothing downloads.
os.environ.setdefault("OINK_MODEL", str(Path(__file__).parents[1] / ".cache" / "test-model"))
# Nor does any test reach the real microphones and speaker through a desktop's sound server.
os.environ["PULSE_SERVER"] = f"unix:{os.devnull}"
os.environ["WAKEPY_FAKE_SUCCESS"] = "1"  # Or keep its screen on.
# The libraries are installed uncompiled, so each command that a test starts would compile them.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# Started in the background, the tests would hand these down, ignored, to every game.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture(autouse=True)
def oink_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("OINK_HOME", str(home))
    return home


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    """No test cuts the power, and each event of a game would wait for the disk several times."""
    connect = sqlite3.connect

    def without_syncing(*args):
        db = connect(*args)
        with suppress(sqlite3.DatabaseError):  # The game must find a damaged file for itself.
            db.execute("PRAGMA synchronous = OFF")
        return db

    monkeypatch.setattr(sqlite3, "connect", without_syncing)


@pytest.fixture(scope="session")
def model():
    folder = Path(os.environ["OINK_MODEL"])
    assert folder.is_dir(), "No test model: run `python3 scripts/check.py`, or set OINK_MODEL."
    return folder


@pytest.fixture(scope="session")
def recogniser(model):
    from voice_oink.hearing.recognise.loading import load_recogniser

    return load_recogniser(model)


@pytest.fixture
def run_oink():
    """Run the real command to its end. `stdin` is bytes, and `env` adds to the environment."""

    def run(*args, stdin=b"", env=None, timeout=120):
        done = subprocess.run(
            [sys.executable, "-m", "voice_oink", *map(str, args)],
            input=stdin,
            env=os.environ | (env or {}),
            capture_output=True,
            timeout=timeout,
        )
        return subprocess.CompletedProcess(
            done.args, done.returncode, done.stdout.decode(), done.stderr.decode()
        )

    return run


@pytest.fixture
def sound_server(monkeypatch):
    """Six virtual microphones and a speaker, for this process and any that it starts."""
    # Not pytest's own folder, whose path can be too long for a socket.
    with tempfile.TemporaryDirectory(prefix="oink-") as folder, SoundServer(folder) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture(scope="session")
def spoken(tmp_path_factory):
    """The file of a synthetic voice saying some words."""
    folder = tmp_path_factory.mktemp("spoken")

    @cache
    def speak(text, voice="slt"):
        path = folder / f"{voice}-{text}.wav"
        soundfile.write(path, np.pad(words(text, voice), RATE // 5), RATE)
        return path

    return speak


@pytest.fixture
def command(capsys, monkeypatch, recogniser):
    """Run a command in this process, with the model that is already loaded."""
    monkeypatch.setattr("voice_oink.table.audio.model.load_recogniser", lambda _: recogniser)
    monkeypatch.setattr("voice_oink.ui.cli.prepare_process", lambda: None)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return subprocess.CompletedProcess(arguments, status, *capsys.readouterr())

    return run


@pytest.fixture
def typed(tmp_path):
    """Write a game file beside ten seconds of two silent channels. Lines are dicts or text."""
    soundfile.write(tmp_path / "table.flac", np.zeros((10 * RATE, 2)), RATE)

    def write(*lines, **header):
        players = [{"name": "Ann", "channel": 1}, {"name": "Bo", "channel": 2}]
        header = {"format": 1, "audio": "table.flac", "players": players} | header
        rows = (row if isinstance(row, str) else json.dumps(row) for row in (header, *lines))
        (tmp_path / "game.jsonl").write_text("\n".join(rows) + "\n", encoding="utf-8")
        return tmp_path / "game.jsonl"

    return write
