"""The settings file, as the game writes it and as a person may type it."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from voice_oink.errors import OinkError
from voice_oink.game.cards import Animal
from voice_oink.game.rules import Level, Penalty, Rules, Speed
from voice_oink.settings import Entrant, Settings, new_family
from voice_oink.store.settings_file import (
    delete_player,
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
    sam = Entrant("Σαμ", "USB", 2, None, True, "a", {"moo": "m"}, "z", None, 2.0)
    sam = replace(sam, level=Level.CHILD, penalty=Penalty.NONE, handicap=1)
    saved = Settings((sam, Entrant("Tin", channel=None, bot=Speed.SLOW)), Rules(pace=1.5), cards=20)
    saved = saved.with_values(animals=(Animal.COW, Animal.PIG), gentle=True, taught=("cow", "sum"))
    assert load_settings() == new_family()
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
        ('"format": 1', '"format": 6', "Update Voice Oink"),
        ('"format": 1', '"Format": 6.0', "Update Voice Oink"),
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


def test_comments_and_trailing_commas_are_read_and_stay_until_something_changes():
    typed = TYPED.replace('"Discard"', '"Discard", // For Gran.').replace('"FAST"}', '"FAST",},')
    settings_path().write_text(f"/* Ours. */ {typed}", encoding="utf-8")
    settings = load_settings()
    assert (len(settings.players), settings.rules.penalty) == (2, Penalty.DISCARD)
    save_settings(settings)
    assert "For Gran" in settings_path().read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("typed", "line"),
    [(TYPED[:30], 4), (TYPED.replace('"Tin",', '"Tin"'), 8)],
    ids=["cut", "comma"],
)
def test_a_damaged_file_is_named_with_its_line_and_stays_as_it_is(oink_home, typed, line):
    settings_path().write_text(typed, encoding="utf-8")
    for use in (load_settings, lambda: save_settings(Settings())):
        with pytest.raises(OinkError, match=rf"settings.json is damaged \(line {line}:"):
            use()
    assert [path.read_text("utf-8") for path in oink_home.glob("settings*")] == [typed]


def test_changes_made_at_once_are_all_kept():
    save_settings(before := Settings(tuple(map(Entrant, "ABCDEF"))))

    def hold_back(player):
        save_settings(before.changed(player, handicap=1.0), before)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(hold_back, before.players))
    assert [one["handicap"] for one in json.loads(settings_path().read_bytes())["players"]] == [
        1
    ] * 6


def test_a_deleted_player_leaves_the_others_as_they_were():
    save_settings(Settings((Entrant("Ann"), Entrant("Bo")), Rules(pace=2)))
    delete_player(Entrant("Ann"))
    assert load_settings() == Settings((Entrant("Bo"),), Rules(pace=2))
