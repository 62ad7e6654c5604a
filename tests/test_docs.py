"""The docs' examples, run as a reader would run them, and their tables held against the code."""

import re
import shlex
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest
from a_deck import photo

import voice_oink
from voice_oink import Scene, example
from voice_oink.game.cards import due, parse_card
from voice_oink.game.events import NAMES
from voice_oink.game.rules import Rules
from voice_oink.game.standing import Seat, Standing
from voice_oink.hearing.commands import PHRASES
from voice_oink.store.decks import find_deck
from voice_oink.store.gamefile import Header, MicrophoneEntry, PlayerEntry
from voice_oink.store.settings_file import load_settings

DOCS = Path(__file__).parents[1] / "docs"


def page(name):
    return (DOCS / f"{name}.md").read_text(encoding="utf-8")


def examples(name, language):
    found = re.findall(f"```{language}\n(.*?)```", page(name), re.DOTALL)
    assert found
    return found


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    """It holds nothing but game/, with the example game file and its audio."""
    monkeypatch.chdir(tmp_path)
    scene = Scene("Ann", "Bo")
    scene.say("Bo", example("oink"), at=3.8)
    game = scene.save("game")
    game.with_name("audio.flac").rename("game/table.flac")
    game.write_text(examples("formats", "json")[0], encoding="utf-8")
    return tmp_path


def test_the_examples_work_in_a_readers_own_project_with_no_portaudio(command, readers_folder):
    for line in examples("developers", "sh")[0].splitlines():
        done = command(*shlex.split(line, comments=True)[1:])
        assert done.returncode == 0, done.stderr
    assert Path("game.png").read_bytes().startswith(b"\x89PNG")
    Path("sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    for number, code in enumerate(examples("developers", "python") + examples("spotter", "python")):
        Path(f"test_{number}.py").write_text(code, encoding="utf-8")
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert "2 passed" in done.stdout


def test_the_readmes_five_lines_print_what_it_says(tmp_path):
    (code,), (printed,) = examples("../README", "python"), examples("../README", "text")
    assert len([line for line in code.splitlines() if line]) == 5
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, cwd=tmp_path
    )
    assert (done.stdout, done.stderr) == (printed, "")


def test_the_table_of_calls_is_true():
    rows = re.findall(
        r"^\| (\w+ \d) \| (\w+ \d) \| (\w*) ?\| (.*) \|$", page("rules"), re.MULTILINE
    )
    assert rows
    for under, top, call, why in rows:
        found = due(parse_card(top), parse_card(under))
        assert (found.call, found.why) == (call, why) if found else not call


def test_every_event_and_key_is_documented():
    text = page("formats")
    for kind, name in NAMES.items():
        (row,) = re.findall(rf"^\| (?:`\w+`, )?`{name}`.* \| .* \| .* \|$", text, re.MULTILINE)
        assert set(re.findall(r"`(\w+)`", row.split("|")[2])) == {
            field.name for field in fields(kind) if field.compare
        }
    for kind in (Header, PlayerEntry, MicrophoneEntry, Rules, Standing, Seat):
        assert all(f"`{field.name}`" in text for field in fields(kind))


def test_every_spoken_command_is_documented_in_its_own_words():
    assert [ways[0] for ways in PHRASES.values() if f'"{ways[0]}"' not in page("commands")] == []


def test_the_example_settings_are_read(oink_home):
    (oink_home / "settings.json").write_text(examples("commands", "json")[0], encoding="utf-8")
    assert [player.name for player in load_settings().players] == ["Ann", "Gizmo"]


def test_the_example_deck_is_read(tmp_path):
    (tmp_path / "deck.txt").write_text(examples("decks", "ini")[0], encoding="utf-8")
    for name in ("löwe.jpg", "biene.png", "summ1.wav", "summ2.wav"):
        (tmp_path / name).write_bytes(photo())
    assert find_deck(str(tmp_path)).calls == {"Löwe": "roar", "Biene": "summ"}


def test_every_public_name_is_there_and_documented():
    for name in voice_oink.__all__:
        assert getattr(voice_oink, name)
        assert f"`{name}" in page("developers")
