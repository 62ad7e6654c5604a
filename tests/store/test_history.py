"""The history: taking in what earlier releases stored, and deleting a player whole."""

import json
import sqlite3
from contextlib import closing

import pytest
from synthetic import hum
from table.dry import KIM, LEE, Dry

from voice_oink.errors import OinkError
from voice_oink.game.events import Over, Reveal
from voice_oink.game.history import Record
from voice_oink.game.rules import Player, Rules
from voice_oink.heard import Command
from voice_oink.hearing.voices.voice import Voice
from voice_oink.settings import PARTY, Entrant, Settings
from voice_oink.store import history, settings_file
from voice_oink.store.settings_file import load_settings, save_settings
from voice_oink.store.voices import save_voice
from voice_oink.table.pipeline import GameConfig
from voice_oink.table.recording.recorder import RecordingFiles

OLD = ("records.json", "recordings.json", "unfinished.json")


def record(folder, *names):
    RecordingFiles(folder, GameConfig(list(map(Player, names)), Rules(), [], False)).close()


def files(folder):
    """All but the locks, which hold nothing."""
    found = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path: path.read_bytes() for path in found}


@pytest.fixture
def old_home(oink_home, tmp_path):
    """As the second release left it, in game two of a match. Kim was once called Kit."""
    first = {"Kim": {"wins": 1, "cards": 6, "stacks": 2, "times": [0.75, 0.9]}, "Lee": {}}
    game = {
        "standing": {"seats": {"Kim": {"score": 2}, "Lee": {}}, "stack": 1, "top": "cat 1"},
        "piles": {"Kim": ["cow 6"], "Lee": ["pig 7", "dog 1"]},
        "turn": "Lee",
        "match": {"seed": 5, "games": [first], "seconds_a_card": 3.1},
        "forms": {"Kim": {"cards": 2, "stacks": 1, "streak": 1, "times": [0.5]}, "Lee": {}},
    }
    seats = [
        {"name": one.name, "channel": None, "call_keys": one.call_keys, "formerly": formerly}
        for one, formerly in ((KIM, ["Kit"]), (LEE, []))
    ]
    kims = {"name": "Kim", "best_time": 0.75, "wins": 4, "streak": 2}
    party = {"party": True, "match": True, "practice": False, "off_tonight": []}
    record(tmp_path / "monday", "Kit", "Lee")
    for name, content in {
        "settings.json": {"format": 2, "players": seats, **party},
        "records.json": {"players": [kims, {"name": "Gran", "best_time": None, "wins": 1}]},
        "unfinished.json": {"games": [game]},
        "recordings.json": {"folders": [str(tmp_path / "monday")]},
    }.items():
        (oink_home / name).write_text(json.dumps({"format": 1} | content))
    return oink_home


def test_old_records_recordings_and_a_left_match_are_all_taken_in(old_home, tmp_path):
    settings = load_settings()
    kim, gran = settings.named("Kim"), settings.named("Gran")
    assert history.records()[kim.id] == Record(0.75, 4, 2)
    assert history.records()[gran.id] == Record(None, 1, 0)
    assert history.recordings_of(kim) == [tmp_path / "monday"]
    assert not any((old_home / name).exists() for name in OLD)

    dry = Dry.at_the_table()
    match = dry.view.party.match
    assert (dry.view.going_on, match.game, match.wins) == (True, 2, {"Kim": 1, "Lee": 0})
    assert (dry.scores, dry.view.stack) == ({"Kim": 2, "Lee": 0}, 1)
    dry.click(Command.RESUME)
    card = dry.next(Reveal)
    assert (card.player, str(card.card), str(card.under)) == ("Lee", "pig 7", "cat 1")
    dry.press("o", 0.7)
    assert dry.next(Over).scores == {"Kim": 4, "Lee": 0}
    assert history.records()[kim.id] == Record(0.5, 5, 2)


def test_a_migration_that_fails_leaves_the_old_files_and_can_be_run_again(old_home, monkeypatch):
    def disk_full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    before = files(old_home)
    with monkeypatch.context() as broken, pytest.raises(OinkError, match="disk is full"):
        broken.setattr(history, "_as_text", disk_full)
        history.players()
    assert before.items() <= files(old_home).items()
    assert history.records()[KIM.id].wins == 4


def test_an_old_file_that_comes_back_is_not_counted_twice(old_home):
    before = files(old_home)
    history.players()
    for path, content in before.items():
        path.write_bytes(content)
    assert history.records()[KIM.id].wins == 4


def test_a_history_from_a_later_release_is_refused_and_left_alone(oink_home):
    with closing(sqlite3.connect(history.history_path())) as db:
        db.execute("PRAGMA user_version = 4")
    before = files(oink_home)
    with pytest.raises(OinkError, match=r"format 4.*Update Voice Oink"):
        history.clear_records()
    assert files(oink_home) == before


def test_a_history_of_format_2_keeps_its_farm():
    history.name_resident(0, "Wilbur")
    with closing(sqlite3.connect(history.history_path())) as db:
        db.executescript("""ALTER TABLE parts DROP deck; PRAGMA user_version = 2;
            INSERT INTO harvests VALUES ('a game', 1, 'pig cow')""")
    (harvest,), names = history.harvests()
    assert (harvest.animals, names) == (("pig", "cow"), {0: "Wilbur"})


def test_a_history_of_format_1_keeps_its_games_and_gains_a_farm():
    def play():
        dry = Dry.at_the_table(KIM, LEE, deck="pig 7, pig 7", party=True)
        dry.click(Command.START)
        dry.next(Reveal)
        dry.press("o", after=0.8)
        dry.next(Over)

    play()
    with closing(sqlite3.connect(history.history_path())) as db:
        drops = (f"DROP TABLE {table};" for table in ("harvests", "adapted", "farm_names"))
        db.executescript(f"{''.join(drops)} ALTER TABLE parts DROP deck; PRAGMA user_version = 1")
    assert (history.records()[KIM.id].wins, history.harvests()) == (1, ([], {}))
    play()
    assert (history.records()[KIM.id].wins, len(history.harvests()[0])) == (2, 1)


def test_a_damaged_history_is_set_aside_and_the_game_goes_on(oink_home):
    history.history_path().write_text("not a database at all" * 9)
    notices = []
    load_settings(notices.append)
    assert "kept as history.sqlite.damaged" in notices[0]
    dry = Dry.at_the_table(KIM, LEE)
    dry.click(Command.START)
    dry.next(Reveal)
    assert history.left_by([KIM, LEE]) and not dry.notices


def test_a_delete_finds_a_game_that_was_recorded_with_json(command, tmp_path):
    game = ("--keys", "Ann", "--bots", 1, "--cards", 2, "--pace", 0.3, "--no-speech")
    assert command("play", "--json", *game, "--record", tmp_path / "game").returncode == 0
    assert command("players", "delete", "Ann", "--recordings").returncode == 0
    assert not (tmp_path / "game").exists()


def test_a_damaged_old_file_does_not_stop_a_delete_halfway(old_home, command, tmp_path):
    (old_home / "records.json").write_text("{")
    done = command("players", "delete", "Kim", "--recordings")
    assert done.returncode == 0 and "records.json.damaged" in done.stderr
    assert [one.name for one in load_settings().everybody] == ["Lee"]
    assert not (tmp_path / "monday").exists()


@pytest.mark.parametrize("step", ["a file", "the settings"])
def test_a_delete_that_fails_at_any_step_leaves_everything(
    oink_home, tmp_path, command, monkeypatch, step
):
    def refuse(*_):
        raise OinkError("Can't write there.")

    save_voice(Voice("Ann", {"oink": (hum(),) * 2}))
    save_settings(Settings((Entrant("Ann"), Entrant("Bo"))).with_values(**PARTY))
    record(tmp_path / "game", "Ann")
    history.note_recording(tmp_path / "game", [Entrant("Ann")])
    if step == "a file":
        (tmp_path / "game" / ".audio.wav.deleted" / "in the way").mkdir(parents=True)
    else:
        monkeypatch.setattr(settings_file, "save_json", refuse)
    before = files(oink_home) | files(tmp_path)
    assert command("players", "delete", "Ann", "--recordings").returncode == 2
    assert files(oink_home) | files(tmp_path) == before


def test_a_deleted_players_name_is_nowhere_and_the_others_keep_their_games(oink_home, command):
    dry = Dry.at_the_table(KIM, LEE, deck="pig 7, pig 7", party=True)
    dry.click(Command.START)
    dry.next(Reveal)
    dry.press("k", 0.5)
    dry.next(Over)
    assert command("players", "delete", "Kim").returncode == 0
    assert not any(b"Kim" in content for content in files(oink_home).values())
    assert history.records() == {LEE.id: Record(0.5, 1, 1)}
