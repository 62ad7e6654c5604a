"""Voices on disk, and `oink players`."""

import json

import numpy as np
import pytest
from synthetic import hum

from voice_oink.errors import OinkError
from voice_oink.heard import OneSound
from voice_oink.hearing.voices.voice import Voice
from voice_oink.settings import Entrant, Settings
from voice_oink.sound.files.writing import write_audio
from voice_oink.store.settings_file import load_settings, save_settings
from voice_oink.store.voices import load_voice, load_voices, save_voice
from voice_oink.ui.cli import main


def voice(name="Ann"):
    return Voice(name, {"moo": (hum(0.1), hum(0.2) / 1000, hum(0.3))}, OneSound.ANY)


def its_file(home):
    [path] = (home / "voices").glob("*.json")
    return path


def test_a_voice_comes_back_sample_for_sample_from_a_recordings_folder(tmp_path):
    save_voice(voice(), tmp_path)
    back = load_voice(" ANN", tmp_path)
    assert all(map(np.array_equal, back.takes["moo"], voice().takes["moo"]))
    assert (back.name, back.one_sound, load_voice("Ann")) == (" ANN", OneSound.ANY, None)


def test_any_name_gets_a_file_of_its_own_in_the_folder(oink_home):
    names = ["../../up", "a/b", "a\\b", "CON", "李明", "李朋", "Zoë", "Zoe", "*", "🐷", "."]
    for name in names:
        save_voice(voice(name))
    assert sorted(found.name for found in load_voices().values()) == sorted(names)
    assert {path.parent for path in oink_home.rglob("*.json")} == {oink_home / "voices"}


@pytest.mark.parametrize(
    "change",
    [
        {"takes": []},
        {"takes": {"moo": ["not base 64!"]}},
        {"takes": {"moo": ["AAAA"]}},
        {"takes": {"moo": ["AADAfw=="]}},
        {"takes": {"moo": [7]}},
        {"takes": {"moo": []}},
        {"takes": {"<quack>": ["AACAPw=="]}},
        {"name": None},
        {"one_sound": "maybe"},
    ],
)
def test_a_damaged_voice_is_kept_and_named(oink_home, change):
    save_voice(voice())
    path = its_file(oink_home)
    path.write_text(damaged := json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(OinkError, match=f"{path.name} is damaged"):
        load_voice("Ann")
    assert path.with_name(f"{path.name}.damaged").read_text() == damaged


def test_listing_the_players_names_what_is_damaged_and_changes_nothing(oink_home, capsys):
    save_voice(voice())
    its_file(oink_home).write_text("half a voice")
    (oink_home / "settings.json").write_text("{")
    before = sorted(oink_home.rglob("*"))
    assert main(["players"]) == 0
    assert capsys.readouterr().err.count("is damaged") == 2
    assert sorted(oink_home.rglob("*")) == before


@pytest.mark.parametrize("command", ["replay", "clip"])
@pytest.mark.parametrize("where", ["beside the game", "at home"])
def test_a_replay_leaves_a_damaged_voice_as_it_is(oink_home, tmp_path, capsys, command, where):
    folder, own = (oink_home, {}) if where == "at home" else (tmp_path, {"voices": "voices"})
    save_voice(voice(), folder / "voices")
    (path := its_file(folder)).write_text("half a voice")
    write_audio(tmp_path / "table", 1, [hum(0.1)[:, None]])
    header = {"format": 1, "audio": "table.flac", "players": [{"name": "Ann", "channel": 1}]}
    (tmp_path / "game.jsonl").write_text(json.dumps(header | own))
    assert main([command, str(tmp_path)]) == 2
    assert f"{path.name} is damaged" in capsys.readouterr().err
    assert (list(path.parent.iterdir()), path.read_text()) == ([path], "half a voice")


def test_a_voice_from_a_newer_release_is_refused_and_left_alone(oink_home):
    save_voice(voice())
    its_file(oink_home).write_text('{"format": 3}')
    assert main(["enroll", "Ann", "--one-sound", "any"]) == 2
    assert its_file(oink_home).read_text() == '{"format": 3}'


def test_players_are_listed_by_voice_or_by_seat(capsys):
    save_voice(voice())
    save_settings(Settings((Entrant("ann"), Entrant("Bo", channel=2))))
    assert main(["players"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "ann: moo (3 takes); plays with any sound; at the table",
        "Bo: no voice learnt; at the table",
    ]


def test_deleting_a_player_leaves_nothing_of_their_voice(oink_home):
    save_voice(voice())
    its_file(oink_home).with_suffix(".json.damaged").write_text("half a voice")
    save_settings(Settings((Entrant("Ann"), Entrant("Bo", channel=2))))
    assert main(["players", "delete", "ANN"]) == 0
    assert not list((oink_home / "voices").iterdir())
    assert [player.name for player in load_settings().players] == ["Bo"]


def test_deleting_a_stranger_lists_who_is_known(capsys):
    save_voice(voice())
    assert main(["players", "delete", "Cy"]) == 2
    assert "remembers Ann" in capsys.readouterr().err
