"""Hearing leaves the program that uses it as it was, and hears the same whatever that does."""

import ctypes
import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pocketsphinx
import pytest
import vosk
from synthetic import words

from voice_oink.errors import OinkError
from voice_oink.hearing.recognise.loading import load_recogniser
from voice_oink.hearing.recognise.model_alias import alias_of
from voice_oink.hearing.recognise.recogniser import BadModelError
from voice_oink.hearing.recognise.rows import prepared
from voice_oink.process_state import Borrowed

HOST = """
import ctypes, json, locale, os, pathlib, signal, sys
import numpy as np

environment = dict(os.environ)
import voice_oink.hearing.hearing
assert dict(os.environ) == environment

import threadpoolctl, vosk
from voice_oink.block import Block
from voice_oink.hearing.hearing import Hearing, Microphone
from voice_oink.hearing.recognise.loading import load_recogniser
from voice_oink.hearing.recognise.vocabulary import vocabulary

def refuse(event, _):
    assert event not in ("os.chdir", "subprocess.Popen", "os.fork", "_thread.start_new_thread")

c, kaldi = ctypes.CDLL(None), ctypes.CDLL(os.path.dirname(vosk.__file__) + "/libvosk.so")

def state():
    status = pathlib.Path("/proc/self/status").read_text().splitlines()
    return {
        "directory": os.getcwd(),
        "environment": dict(os.environ),
        "locale": locale.setlocale(locale.LC_ALL),
        "handlers": [str(signal.getsignal(one)) for one in signal.valid_signals()],
        "process": [line for line in status if line.startswith(("SigCgt", "SigIgn", "Threads"))],
        "errors": np.geterr(),
        "numpy random": np.random.get_state()[1].tolist(),
        "blas": [pool["num_threads"] for pool in threadpoolctl.threadpool_info()],
        "log": ctypes.c_int.in_dll(kaldi, "_ZN5kaldi21g_kaldi_verbose_levelE").value,
    }

threadpoolctl.threadpool_limits(2)
vosk.SetLogLevel(1)
np.seterr(all="raise")
c.srand(7)
expected = c.rand()
c.srand(7)
before, audio = state(), np.load(sys.argv[1])
sys.addaudithook(refuse)
calls = []
for model in (pathlib.Path(sys.argv[2]), None):
    hearing = Hearing(load_recogniser(model), vocabulary(), [Microphone()])
    heard = hearing.hear(Block(0, audio)) + hearing.finish()
    calls += [one.candidates[0].call for one in heard if getattr(one, "candidates", None)]
print(json.dumps([calls, before | {"rand": expected}, state() | {"rand": c.rand()}]))
"""


def test_the_host_process_is_left_as_it_was(model, tmp_path):
    np.save(tmp_path / "meow.npy", np.pad(words("meow", "rms"), 16000)[:, None])
    environment = {k: v for k, v in os.environ.items() if k != "KMP_DUPLICATE_LIB_OK"}
    command = [sys.executable, "-c", HOST, tmp_path / "meow.npy", model]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.stderr == ""
    calls, before, after = json.loads(done.stdout)
    assert calls == ["meow", "meow"]
    assert after == before


def test_the_hosts_own_pocketsphinx_still_reports_its_errors(capfd):
    theirs = pocketsphinx.Decoder(lm=None)
    load_recogniser(None).decoder({"meow": 1}, [])(np.zeros(800, np.float32))
    assert capfd.readouterr().err == ""
    with pytest.raises(RuntimeError):
        theirs.add_word("snort", "NOPHONE")
    assert "NOPHONE" in capfd.readouterr().err


def scores(recogniser):
    return recogniser.decoder({"meow": 1}, ["meal", "now"])(prepared(words("meow", "rms")))


def test_the_hosts_random_numbers_change_no_score(recogniser):
    first = scores(recogniser)
    ctypes.CDLL(None).srand(99)
    assert "meow" in first[0].text
    assert scores(recogniser) == first


@pytest.mark.parametrize("can_link", [True, False])
def test_a_read_only_model_loads_for_zoe_on_a_disk_without_short_names(
    recogniser, model, monkeypatch, tmp_path, can_link
):
    def on_windows(path, real=vosk.Model):
        """Its C code opens the path's UTF-8 bytes, which Windows takes for its own code page."""
        assert Path(path, "conf", "mfcc.conf").stat().st_mode & 0o200
        return real(path.encode().decode("cp1252"))

    def refused(*_):
        raise PermissionError

    home, shared = tmp_path / "Zoë", tmp_path / "ProgramData"
    hers = shutil.copytree(model, home / "model", copy_function=os.symlink)
    settings = hers / "conf" / "mfcc.conf"
    original = settings.read_bytes()
    settings.unlink()
    settings.write_bytes(original)
    settings.chmod(0o444)
    shared.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(home))
    monkeypatch.setenv("PROGRAMDATA", str(shared))
    monkeypatch.setattr(vosk, "Model", on_windows)
    if not can_link:
        monkeypatch.setattr(Path, "symlink_to", refused)
    files = sorted(tmp_path.rglob("*"))
    assert scores(load_recogniser(hers)) == scores(recogniser)
    assert (sorted(tmp_path.rglob("*")), settings.read_bytes()) == (files, original)


def test_a_missing_temporary_folder_is_not_blamed_on_the_model(model, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    with pytest.raises(OinkError, match="TMPDIR") as caught:
        load_recogniser(model)
    assert not isinstance(caught.value, BadModelError)


def test_a_model_given_by_a_relative_path_has_an_alias_too(monkeypatch, tmp_path):
    (tmp_path / "words.txt").write_text("moo")
    monkeypatch.chdir(tmp_path)
    with alias_of(Path()) as alias:
        assert (alias / "words.txt").read_text() == "moo"


def test_a_setting_goes_back_only_when_the_last_of_two_tables_has_done_with_it():
    log = []

    @contextmanager
    def change():
        log.append("changed")
        yield
        log.append("restored")

    borrowed = Borrowed(change)
    with borrowed:
        with borrowed:
            pass
        assert log == ["changed"]
    assert log == ["changed", "restored"]
