"""Training keeps its slow stages, but never one whose code or data has changed."""

import importlib
import json

import pytest
from bench import fingerprint
from training import manifest, store
from training.store import Data, Stage

from voice_oink.errors import OinkError


@pytest.fixture
def stage(tmp_path, monkeypatch):
    """A stage whose function uses a constant in another file, as a fresh process would see it."""
    monkeypatch.setattr(store, "CACHE", tmp_path / "cache")
    monkeypatch.setattr(fingerprint, "_ROOTS", (tmp_path,))
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "a_factor.py").write_text("FACTOR = 2\n")
    (tmp_path / "a_stage.py").write_text(
        "from a_factor import FACTOR\nruns = []\n"
        "def scaled(x):\n    runs.append(x)\n    return str(x) * FACTOR\n"
    )
    module = importlib.reload(importlib.import_module("a_stage"))

    def fresh(argument):
        store._code_of.cache_clear()
        return Stage(module.scaled, argument)

    return fresh, module.runs


def test_a_stage_is_made_once_and_again_when_code_that_it_imports_changes(stage, tmp_path):
    fresh, runs = stage
    assert fresh(fresh(1)).made() == fresh(fresh(1)).made() == "1111"
    (tmp_path / "a_factor.py").write_text('"""Only words are new."""\nFACTOR = 2  # Twice.\n')
    fresh(fresh(1)).made()
    assert runs == [1, "11"]
    (tmp_path / "a_factor.py").write_text("FACTOR = 3\n")
    fresh(fresh(1)).made()
    assert runs == [1, "11", 1, "11"]


def test_data_is_known_by_its_checksums_and_not_by_its_place(stage, tmp_path):
    fresh, runs = stage
    for folder, checksums in (("here", "a"), ("there", "a"), ("here", "b")):
        fresh(Data(tmp_path / folder, checksums)).made()
    assert runs == [tmp_path / "here"] * 2


def test_other_data_is_refused_by_name():
    found = json.loads(manifest._MANIFEST.read_text("utf-8"))
    manifest.check(found)
    with pytest.raises(OinkError, match=r"corpus/words/.*--new-data"):
        manifest.check(found | {"corpus/words/": "0"})
