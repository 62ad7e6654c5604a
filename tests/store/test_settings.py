"""The settings file, as the game writes it and as a person may type it."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from voice_oink.errors import OinkError
from voice_oink.game.rules import Penalty, Rules, Speed
from voice_oink.settings import Entrant, Settings
from voice_oink.store.settings_file import (
    change_settings,
    forget_player,
    load_settings,
    save_settings,
    settings_path,
)

TYPED = """{
  "format": 1,

  "Pace": 4,
  "players": [
    {"name": " Zoë ", "Slap Key": "A", "call_keys": {"Hee haw": "H"}},
    {"name": "Tin",
     "bot": "FAST"}
  ],
  "penalty": "Discard"
}"""


def test_everything_comes_back_as_it_was_saved():
    sam = Entrant("Σαμ", "USB", 2, None, True, "a", {"moo": "m"}, "z", None, 2.0, Penalty.NONE, 1)
    saved = Settings((sam, Entrant("Tin", channel=None, bot=Speed.SLOW)), Rules(pace=1.5), cards=20)
    assert load_settings() is None
    save_settings(saved)
    assert load_settings() == saved


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_typed_on_any_system_is_read(encoding):
    settings_path().write_bytes(TYPED.replace("\n", "\r\n").encode(encoding))
    players = (
        Entrant("Zoë", slap_key="a", call_keys={"hee-haw": "h"}),
        Entrant("Tin", bot=Speed.FAST),
    )
    assert load_settings() == Settings(players, Rules(pace=4, penalty=Penalty.DISCARD))


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ('"Pace"', '"pase"', 'line 4: "pase" .* did you mean "pace"'),
        (": 4", ': "4,5"', 'line 4: "pace" must be a number'),
        (": 4", ": NaN", 'line 4: "pace" must be a number'),
        (": 4", ": 0", "line 4: the pace must be"),
        ('"A"', '"Shift"', "line 6: Zoë's key 'shift' can't be used"),
        ('"bot"', '"bott"', 'line 8: "bott" .* did you mean "bot"'),
        ("FAST", "warp", 'line 8: "warp" .* slow, medium, fast'),
        ("Hee haw", "quack", 'line 6: "quack" is not a call'),
        ("Discard", "dis", 'line 10: "dis"'),
        ('"format": 1', '"format": 3', "Update Voice Oink"),
        ('"format": 1', '"Format": 3.0', "Update Voice Oink"),
        ('"format": 1', '"format": "1"', '"format" must be a whole number'),
        ('"format": 1,', "", '"format" is missing: add'),
        ('"format": 1', '"format": 1, "FORMAT": 1', '"format" is there twice'),
        ('"Pace": 4', '"Pace": 4, "Pace": 5', '"Pace" is there twice'),
        ('"Pace": 4', '"Pace": 4, "pace": 5', '"pace" is there twice'),
        ('"bot": "FAST"', '"bot": "FAST", "bot": "slow"', '"bot" is there twice'),
        ('"H"', '"H", "hee-haw": "j"', '"hee-haw" is there twice'),
    ],
)
def test_a_slip_is_named_with_its_line_and_the_file_stays(right, wrong, complaint):
    typed = TYPED.replace(right, wrong)
    settings_path().write_text(typed, encoding="utf-8")
    for use in (load_settings, lambda: save_settings(Settings())):
        with pytest.raises(OinkError, match=complaint):
            use()
    assert settings_path().read_text(encoding="utf-8") == typed


@pytest.mark.parametrize("version", ['"Format": 1', '" FORMAT ": 1', '"format": 1.0'])
def test_the_format_may_be_typed_as_in_a_game_file(version):
    settings_path().write_text(TYPED.replace('"format": 1', version), encoding="utf-8")
    assert load_settings().rules == Rules(pace=4, penalty=Penalty.DISCARD)


def test_a_damaged_file_is_kept_and_named(oink_home):
    settings_path().write_text(TYPED[:30])
    notices = []
    assert load_settings(notices.append) is None
    assert "settings.json.damaged" in notices[0]
    assert (oink_home / "settings.json.damaged").read_text() == TYPED[:30]


def test_changes_made_at_once_are_all_kept():
    def slow_down(_):
        change_settings(lambda settings: settings.with_values(pace=settings.rules.pace + 1))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(slow_down, range(8)))
    assert json.loads(settings_path().read_bytes())["pace"] == 11


def test_a_forgotten_player_leaves_the_others_as_they_were():
    save_settings(Settings((Entrant("Ann"), Entrant("Bo")), Rules(pace=2)))
    assert forget_player("ANN")
    assert not forget_player("Ann")
    assert load_settings() == Settings((Entrant("Bo"),), Rules(pace=2))
