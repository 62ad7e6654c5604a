"""The set-up scripts and launchers, with stand-ins for what would change the machine."""

import io
import os
import subprocess
import sys
from pathlib import Path

import fresh_machine
import play
import pytest
from fresh_machine import install_packages, install_project, program

ROOT = Path(__file__).parents[2]


@pytest.fixture
def ran(monkeypatch):
    commands = []
    monkeypatch.setattr(
        fresh_machine, "succeeds", lambda *words: not commands.append(" ".join(map(str, words)))
    )
    return commands


@pytest.fixture
def debian(tmp_path, monkeypatch):
    for name in ("apt-get", "sudo"):
        (tmp_path / name).touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("user", "typed", "start"),
    [
        (0, io.StringIO(), "env"),
        (1000, Terminal("\n"), "sudo"),
        (1000, Terminal("n\n"), None),
        (1000, Terminal(), None),
        (1000, io.StringIO("y\n"), None),
    ],
    ids=["root", "yes", "no", "ctrl-d", "no terminal"],
)
def test_only_missing_packages_are_installed_and_sudo_is_asked_for(
    debian, ran, monkeypatch, capsys, user, typed, start
):
    monkeypatch.setattr(os, "geteuid", lambda: user)
    monkeypatch.setattr(sys, "stdin", typed)
    assert install_packages([program("sudo"), program("espeak-ng")]) == bool(start)
    assert ran[-1].startswith(start) if start else not ran
    shown = capsys.readouterr()
    assert "--no-install-recommends espeak-ng" in shown.err and not shown.out


def test_the_second_start_installs_nothing_until_the_project_changes(ran, tmp_path, monkeypatch):
    for name, path in {"ROOT": "", "VENV": "", "PYTHON": "python"}.items():
        monkeypatch.setattr(fresh_machine, name, tmp_path / path)
    for name in ("pyproject.toml", "python", "pip"):
        (tmp_path / name).touch()
    for dev in (False, False, True, True, False):
        install_project(dev=dev)
    assert [command.endswith("[dev]") for command in ran] == [False, True]
    (tmp_path / "pyproject.toml").write_text("# changed")
    install_project(dev=False)
    assert len(ran) == 3


@pytest.mark.parametrize(
    ("given", "plugged_in", "passed"),
    [([], False, ["demo"]), ([], True, []), (["spot", "a b.wav"], False, ["spot", "a b.wav"])],
)
def test_with_no_microphone_the_demo_runs(
    sound_server, run_oink, monkeypatch, given, plugged_in, passed
):
    handed = []
    if not plugged_in:  # This hides the machine's own sound cards too.
        (sound_server.folder / "alsa.conf").write_text("pcm.gone { type hw card 31 }")
        monkeypatch.setenv("ALSA_CONFIG_PATH", str(sound_server.folder / "alsa.conf"))
        assert "No microphone" in run_oink("devices").stderr
    monkeypatch.setattr(play, "OINK", (sys.executable, "-m", "voice_oink"))
    monkeypatch.setattr(play, "install_packages", lambda _: True)
    monkeypatch.setattr(play, "install_project", lambda dev: None)
    monkeypatch.setattr(play, "hand_over", handed.extend)
    monkeypatch.setattr(sys, "argv", ["play.py", *given])
    play.main()
    assert handed[3:] == passed


def test_the_mac_launcher_starts_the_table_from_its_own_folder(tmp_path):
    (tmp_path / "python3.13").write_text("#!/bin/sh\nexit 1")
    (tmp_path / "python3.12").write_text('#!/bin/sh\n[ "$1" = -c ] || echo "$PWD" "$@"')
    for python in tmp_path.iterdir():
        python.chmod(0o755)
    path = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    done = subprocess.run([ROOT / "Play on macOS.command"], env=path, capture_output=True, cwd="/")
    assert done.stdout.decode() == f"{ROOT} scripts/play.py table\n"
