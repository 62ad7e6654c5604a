"""Set-up's logic, with no screen."""

import os
from dataclasses import replace

import numpy as np
import pytest
from synthetic import hum, words

from voice_oink.block import RATE, Block
from voice_oink.errors import OinkError
from voice_oink.game.rules import Player, Rules, Speed
from voice_oink.heard import OneSound
from voice_oink.hearing.voices.voice import Voice
from voice_oink.settings import Entrant, Settings, check
from voice_oink.sound.live.devices import Device, Input
from voice_oink.store.recordings import note_folder
from voice_oink.store.settings_file import load_settings
from voice_oink.store.voices import load_voice, load_voices, save_voice, voice_path
from voice_oink.table.audio.check import State
from voice_oink.table.audio.claim import first_shout
from voice_oink.table.menu import BACK
from voice_oink.table.pipeline import GameConfig
from voice_oink.table.recording.recorder import RecordingFiles
from voice_oink.table.setup import draft
from voice_oink.table.setup.lineup import family
from voice_oink.table.setup.setting_up import SettingUp
from voice_oink.table.setup.setup_menu import SetupMenu
from voice_oink.table.setup.survey import KnownVoices, Survey
from voice_oink.table.setup.view import KeyStyle, Way

LAPTOP = Device(0, "Laptop", 1, 48000, default=True)
KARAOKE = Device(1, "Karaoke", 2, 48000)


@pytest.fixture
def survey():
    def of(settings, *plugged_in):
        return Survey(settings, plugged_in, KnownVoices(pytest.fail))

    return of


def people(count):
    return Settings(tuple(Entrant(f"Child {number}") for number in range(count)))


def test_a_second_person_turns_the_family_team_into_two_players():
    players = draft.with_player(Settings(family())).players
    assert [(p.name, p.team) for p in players[:2]] == [("Player 1", False), ("Player 2", False)]
    assert players[2:] == family()[1:]


@pytest.mark.parametrize("add", [draft.with_player, draft.with_bot])
def test_a_seventh_player_is_refused(add):
    with pytest.raises(OinkError, match="most 6"):
        add(people(6))


@pytest.mark.parametrize("count", [2, 6])
def test_each_way_offered_to_share_a_microphone_gives_a_game_that_can_start(survey, count):
    sharing = survey(people(count), LAPTOP).sharing
    assert (Way.TURNS in sharing.ways) == (count < 6), "turns need a seat for a bot"
    for way in set(sharing.ways) - {Way.VOICES}:
        assert survey(draft.shared(people(count), sharing.names, way), LAPTOP).problem is None


def test_players_with_a_channel_each_are_not_asked_to_share(survey):
    settings = Settings((Entrant("Ann", "Karaoke", 1), Entrant("Bo", "Karaoke", 2), Entrant("Cy")))
    view = survey(settings, LAPTOP, KARAOKE).view({Input(KARAOKE, 2): State.QUIET})
    assert (view.sharing, view.problem) == (None, None)
    labels = [view.inputs[seat.input].label for seat in view.seats]
    assert labels == ["Microphone 1 of Karaoke", "Microphone 2 of Karaoke", "Laptop"]
    assert [warning[:15] for warning in view.warnings] == ["Bo: Come closer"]


@pytest.mark.parametrize(
    ("player", "words"),
    [
        (Entrant("Bo", "Karaoke"), "Bo's microphone isn't there"),
        (Entrant("ann", channel=None, switch_key="a"), "Two players are named"),
        (Entrant("Bo", channel=None), "Bo has no way to call"),
        (Entrant("Bo", channel=None, slap_key="a"), "Bo slaps"),
        (Entrant("Bo", one_sound=OneSound.ENROLLED), "teach it, under Options"),
    ],
)
def test_what_stops_the_game_is_said(survey, player, words):
    assert words in survey(Settings((Entrant("Ann"), player)), LAPTOP).problem


@pytest.mark.parametrize("style", [KeyStyle.SLAP, KeyStyle.SWITCH, KeyStyle.CALLS])
def test_six_players_never_get_the_same_key(style):
    settings = people(6)
    for place in range(6):
        settings = draft.with_keys(settings, place, style)
    check(settings)
    assert {draft.key_style(player) for player in settings.players} == {style}


def test_with_no_microphone_a_one_sound_player_gets_a_switch(survey):
    settings = Settings((Entrant("Ann", slap_key="a"), Entrant("Bo", one_sound=OneSound.ANY)))
    setup = SettingUp(settings, pytest.fail, pytest.fail)
    setup.keys_for_all()
    keyed = setup.settings
    assert [draft.key_style(player) for player in keyed.players] == [
        KeyStyle.CALLS,
        KeyStyle.SWITCH,
    ]
    assert survey(keyed).problem is None


@pytest.mark.parametrize(
    "change",
    [lambda setup: setup.forget(0), lambda setup: setup.change_player(0, {"name": "Samuel"})],
    ids=["the voice is forgotten", "the name is changed"],
)
def test_any_sound_still_counts_after(change):
    save_voice(Voice("Sam", one_sound=OneSound.ANY))
    setup = SettingUp(Settings((Entrant("Sam"),)), pytest.fail, pytest.fail)
    change(setup)
    assert setup.view.seats[0].one_sound is OneSound.ANY


def editing(*players, **values):
    """Set-up on a laptop, which remembers."""
    setup = SettingUp(Settings(players, **values), pytest.fail, pytest.fail, remember=True)
    setup._devices = [LAPTOP, KARAOKE]
    setup._take_stock()
    return setup


def taught(name):
    save_voice(Voice(name, {"oink": (hum(), hum(0.4))}))


def stored():
    settings = load_settings()
    return [[player.name for player in some] for some in (settings.players, settings.resting)]


def test_a_team_and_keys_are_for_tonight_and_other_changes_last():
    ann, bo = Entrant("Ann", "Karaoke", 2, slap_key="a"), Entrant("Bo", "Karaoke", 2)
    team = editing(ann, bo)
    team.share(Way.TEAM)
    team.change_player(0, {"name": "Tigers"})
    assert (team.view.problem, team.settings.players[0].team) == (None, True)
    assert load_settings().players == (ann, bo)

    keyed = editing(ann, bo)
    keyed.keys_for_all()
    keyed.change_player(1, {"name": "Bob", "handicap": 1})
    assert not any(player.listened_to for player in keyed.settings.players)
    assert load_settings().players == (ann, replace(bo, name="Bob", handicap=1))


def test_a_length_from_a_flag_is_for_once_and_one_that_is_chosen_lasts():
    setup = editing(*family(), cards=12)
    setup.finish()
    assert load_settings().cards is None
    setup.change_rules({"cards": 24})
    assert load_settings().cards == 24


@pytest.mark.parametrize(("name", "team"), [("Ann", False), ("The Smiths", True)])
def test_the_family_under_one_persons_name_is_no_team(name, team):
    setup = editing(*family())
    setup.change_player(0, {"name": name})
    assert load_settings().players[0].team == team


def test_a_new_name_takes_the_voice_along_but_never_another_players(oink_home):
    for name in ("Ann", "Bo", "Cy"):
        taught(name)
    anns = voice_path("Ann", None)
    anns.with_name(f".{anns.name}.x.part").write_text("half a voice")
    (old := anns.with_name(".killed.part")).write_text("as the first release left one")
    os.utime(old, (0, 0))
    setup = editing(Entrant("Ann"), Entrant("Bo"))
    for taken in ("bo", "Cy"):
        with pytest.raises(OinkError, match="Choose another name"):
            setup.change_player(0, {"name": taken})
    setup.change_player(0, {"name": "Annie"})
    assert [voice.name for voice in load_voices()] == ["Annie", "Bo", "Cy"]
    assert not list(oink_home.rglob("*.part"))


def test_whoever_is_left_out_comes_back_as_they_were():
    sam = Entrant("Sam", "Karaoke", 2, handicap=1)
    setup = editing(Entrant("Player 1"), sam, Entrant("Robot", bot=Speed.SLOW))
    for _ in range(3):
        setup.remove(0)
    assert stored() == [[], ["Sam"]]
    setup.call_back("Sam")
    assert (load_settings().players, load_settings().resting) == ((sam,), ())


@pytest.mark.parametrize("too", [False, True])
def test_deleting_asks_first_and_finds_the_recordings_of_an_earlier_name(oink_home, tmp_path, too):
    places = {oink_home / "recordings/monday": "Bo", tmp_path / "game-2": "bo", tmp_path: "Cy"}
    for folder, name in places.items():
        RecordingFiles(folder, GameConfig([Player(name)], Rules(), [], speaker=False)).close()
    note_folder(tmp_path)
    taught("Bo")
    setup = editing(Entrant("Ann"), Entrant("Bo"))
    setup.change_player(1, {"name": "Bob"})
    setup.confirm_deletion(recordings=True)
    setup.ask_to_delete("Bob")
    assert load_voice("Bob") and set(setup.view.deletion.recordings) == set(map(str, [*places][:2]))
    setup.confirm_deletion(recordings=too)
    assert (stored(), load_voices()) == ([["Ann"], []], [])
    assert [folder.exists() for folder in places] == [not too, not too, True]


def test_a_switch_and_keys_need_no_share_in_the_microphone():
    setup = editing(Entrant("Ann"), Entrant("Bo"), Entrant("Cy"))
    setup.choose_keys(0, KeyStyle.SWITCH)
    setup.choose_keys(1, KeyStyle.CALLS)
    assert setup.view.problem is None
    setup.choose_keys(1, KeyStyle.NONE)
    assert setup.view.sharing.names == ("Bo", "Cy")


def leaves(listing, path=()):
    """The way to every choice that changes something."""
    for item in listing.items:
        if getattr(item.choose, "__name__", "") == "choose":
            yield (*path, item.text)
        elif item.text not in (BACK, "Start", "Find my microphone") and not item.text.startswith(
            "Keep"
        ):
            yield from leaves(item.choose(), (*path, item.text))


def test_nothing_that_the_spoken_menu_offers_is_refused():
    def menu():
        players = Entrant("Ann"), Entrant("Bo", "Karaoke"), Entrant("Robot", bot=Speed.SLOW)
        setup = editing(*players, resting=(Entrant("Cy", "Karaoke", 2),))
        setup._remember = False
        return setup, SetupMenu(setup, pytest.fail, list).main()

    paths = list(leaves(menu()[1]))
    assert {path[0] for path in paths} >= {"Players", "Bots", "Pace", "Rules", "Sounds"}
    for path in paths:
        setup, listing = menu()
        before = setup.view
        for text in path:
            listing = next(item for item in listing.items if item.text == text).choose()
        assert setup.view != before or text == "Close the menu", path
        assert not setup.view.problem or "share" in setup.view.problem, path


def claimed(sound, gains):
    inputs = [Input(Device(0, "Mixer", len(gains), RATE), n + 1) for n in range(len(gains))]
    room = np.random.default_rng(0).normal(0, 0.001, (3 * RATE, len(gains))).astype(np.float32)
    room[RATE : RATE + len(sound)] += np.outer(sound, gains)
    blocks = (Block(at, room[at : at + 333].clip(-1, 1)) for at in range(0, len(room), 333))
    found = first_shout(inputs, blocks)
    return found and (found[0].channel, found[1])


@pytest.mark.parametrize(
    ("gains", "found"),
    [
        ((0.3, 0.3, 1), (3, State.HEARD)),
        ((0.1, 0.9, 1), (2, State.HEARD)),
        ((0.5, 4, 0.5), (2, State.CLIPPING)),
        ((0, 0.016, 0), (2, State.QUIET)),
    ],
    ids=["with leaks", "a laptop's pair is one microphone", "clipping", "too quiet"],
)
def test_a_shout_claims_its_microphone(gains, found):
    assert claimed(words("oink"), gains) == found


def test_the_click_of_the_button_claims_nothing():
    click = np.random.default_rng(1).normal(0, 0.3, 400) * np.exp(-np.arange(400) / 60)
    assert claimed(click, (1, 0.2)) is None
