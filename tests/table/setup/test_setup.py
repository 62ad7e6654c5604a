"""Set-up's logic, with no screen."""

from dataclasses import replace

import pytest
from synthetic import hum
from table.dry import KARAOKE, LAPTOP, Dry

from voice_oink.errors import OinkError
from voice_oink.game.rules import Player, Rules, Speed
from voice_oink.heard import Command, OneSound
from voice_oink.hearing.voices.voice import Voice
from voice_oink.settings import Entrant, Settings, check
from voice_oink.sound.live.devices import Input
from voice_oink.store.history import note_recording
from voice_oink.store.settings_file import load_settings, save_settings
from voice_oink.store.voices import load_voice, load_voices, save_voice, voice_path
from voice_oink.table.audio.check import State
from voice_oink.table.evening import effects, roster
from voice_oink.table.evening.menu import BACK
from voice_oink.table.evening.roster import Way
from voice_oink.table.evening.setup_menu import SetupMenu
from voice_oink.table.news import KeyStyle
from voice_oink.table.pipeline import GameConfig
from voice_oink.table.recording.recorder import RecordingFiles

FAMILY = roster.family(Settings()).players


def people(count):
    return tuple(Entrant(f"Child {number}") for number in range(count))


def editing(*players, **values):
    """Set-up for a table that is remembered."""
    save_settings(Settings(players).with_values(**values))
    return Dry.in_set_up()


def change(dry, who, **values):
    dry.setup.change_player(dry.named(who), values)
    dry.wait()


def taught(name):
    save_voice(Voice(name, {"oink": (hum(), hum(0.4))}))


def stored():
    settings = load_settings()
    return [[player.name for player in some] for some in (settings.players, settings.resting)]


def test_a_second_person_turns_a_new_family_team_into_two_players():
    dry = editing(*FAMILY)
    dry.setup.add_player()
    players = dry.setup.settings.players
    assert [(p.name, p.team) for p in players[:2]] == [("Player 1", False), ("Player 2", False)]
    assert players[2:] == FAMILY[1:]


def test_adding_a_player_to_a_team_keeps_the_sounds_that_it_has_taught():
    save_settings(Settings(FAMILY))
    taught("Family")
    dry = Dry.in_set_up()
    dry.setup.add_player()
    dry.wait()
    assert stored()[0][:2] == ["Family", "Player 2"]
    assert dry.view.seats[0].sounds == ("oink",) and load_voice("Family").knows("oink")


def test_a_seventh_player_is_refused():
    setup = editing(*people(6)).setup
    for add in (setup.add_player, lambda: roster.with_bots(setup.settings, 1)):
        with pytest.raises(OinkError, match="most 6"):
            add()


@pytest.mark.parametrize("count", [2, 6])
def test_each_way_offered_to_share_a_microphone_gives_a_game_that_can_start(count):
    ways = Dry.in_set_up(*people(count)).view.ways
    assert (Way.TURNS in ways) == (count < 6), "turns need a seat for a bot"
    for way in set(ways) - {Way.VOICES}:
        dry = Dry.in_set_up(*people(count))
        dry.setup.share(way)
        assert dry.view.problem is None


def test_players_with_a_channel_each_are_not_asked_to_share():
    dry = editing(Entrant("Ann", "Karaoke", 1), Entrant("Bo", "Karaoke", 2), Entrant("Cy"))
    dry.world.states[Input(KARAOKE, 2)] = State.QUIET
    view = dry.view
    assert (view.sharing, view.problem) == ((), None)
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
def test_what_stops_the_game_is_said(player, words):
    assert words in Dry.in_set_up(Entrant("Ann"), player, devices=[LAPTOP]).view.problem


@pytest.mark.parametrize("style", [KeyStyle.SLAP, KeyStyle.SWITCH, KeyStyle.CALLS])
def test_six_players_never_get_the_same_key(style):
    settings = Settings(people(6))
    for player in people(6):
        settings = roster.with_keys(settings, player, style)
    check(settings)
    assert {roster.key_style(player) for player in settings.players} == {style}


def test_with_no_microphone_a_one_sound_player_gets_a_switch():
    players = Entrant("Ann", slap_key="a"), Entrant("Bo", one_sound=OneSound.ANY)
    dry = Dry.in_set_up(*players, devices=[])
    dry.setup.keys_for_all()
    assert [seat.key_style for seat in dry.view.seats] == [KeyStyle.CALLS, KeyStyle.SWITCH]
    assert dry.view.problem is None


@pytest.mark.parametrize("how", ["the voice is forgotten", "the name is changed"])
def test_any_sound_still_counts_after(how):
    save_voice(Voice("Sam", one_sound=OneSound.ANY))
    dry = editing(Entrant("Sam"))
    if how == "the name is changed":
        change(dry, "Sam", name="Samuel")
    else:
        dry.machine.context.ask(dry.setup.forget_voice(dry.named("Sam")))
        dry.click(Command.CHOOSE)
    assert dry.view.seats[0].one_sound is Dry.in_set_up().view.seats[0].one_sound is OneSound.ANY


def test_a_one_sound_chosen_at_the_table_is_kept_in_the_voice_alone():
    dry = editing(Entrant("Ann"), Entrant("Bo"))
    change(dry, "Ann", one_sound=OneSound.ANY)
    assert load_settings() == Settings((Entrant("Ann"), Entrant("Bo")))
    assert (load_voice("Ann").one_sound, load_voice("Bo")) == (OneSound.ANY, None)
    change(dry, "Ann", one_sound=OneSound.OFF)
    assert load_voice("Ann").one_sound is OneSound.OFF


def test_a_team_and_keys_are_for_tonight_and_other_changes_last():
    ann, bo = Entrant("Ann", "Karaoke", 2, slap_key="a"), Entrant("Bo", "Karaoke", 2)
    team = editing(ann, bo)
    team.setup.share(Way.TEAM)
    change(team, "Family", name="Tigers")
    assert (team.view.problem, team.setup.settings.players[0].team) == (None, True)
    assert load_settings().players == (ann, bo)

    keyed = Dry.in_set_up()
    keyed.setup.keys_for_all()
    change(keyed, "Bo", name="Bob", handicap=1)
    assert not any(player.listened_to for player in keyed.setup.settings.players)
    assert load_settings().players == (ann, replace(bo, name="Bob", handicap=1))


def test_a_length_from_a_flag_is_for_once_and_one_that_is_chosen_lasts(command):
    command("play", "--keys", "Ann", "--cards", 3, "--pace", 0.3, "--no-party")
    assert (load_settings().rules.pace, load_settings().cards) == (0.3, None)
    dry = Dry.in_set_up()
    dry.setup.change_rules({"cards": 24})
    dry.wait()
    assert load_settings().cards == 24


@pytest.mark.parametrize(("name", "team"), [("Ann", False), ("The Smiths", True)])
def test_the_family_under_one_persons_name_is_no_team(name, team):
    change(editing(*FAMILY), "Family", name=name)
    assert load_settings().players[0].team == team


def test_a_new_name_takes_the_voice_along_but_never_another_players():
    for name in ("Ann", "Bo", "Cy"):
        taught(name)
    dry = editing(Entrant("Ann"), Entrant("Bo"))
    for taken in ("bo", "Cy"):
        with pytest.raises(OinkError, match="Choose another name"):
            change(dry, "Ann", name=taken)
    change(dry, "Ann", name="Annie")
    assert [bool(load_voice(name)) for name in ("Ann", "Annie", "Bo", "Cy")] == [0, 1, 1, 1]


def test_a_newcomer_who_takes_a_name_that_was_given_up_gets_nothing_with_it():
    taught("Ann")
    dry = editing(Entrant("Ann"))
    change(dry, "Ann", name="Annie")
    dry.setup.add_player()
    change(dry, "Player 2", name="Ann")
    assert [seat.sounds for seat in Dry.in_set_up().view.seats] == [("oink",), ()]


def test_whoever_is_left_out_comes_back_as_they_were_whatever_their_name():
    sam = Entrant("Sam", "Karaoke", 2, handicap=1)
    dry = editing(Entrant("Player 1"), sam, Entrant("Robot", bot=Speed.SLOW))
    for player in dry.setup.settings.players:
        dry.setup.remove(player)
    dry.wait()
    assert list(map(sorted, stored())) == [[], ["Player 1", "Sam"]]
    dry.click(Command.MENU)
    dry.choose("Players", "Sam, not playing", "Play today")
    assert load_settings().players == (sam,)


@pytest.mark.parametrize("making_way", [roster.kept_for_phones, roster.ready_for_phones])
def test_a_table_that_makes_way_for_phones_loses_nobody(making_way):
    dry = editing(*FAMILY)
    dry.setup.edit(making_way)
    dry.wait()
    assert stored() == [[], ["Family"]] and load_settings().resting == FAMILY[:1]


def test_two_games_on_one_home_keep_each_others_changes():
    one, other = editing(Entrant("Ann"), Entrant("Bo", "Karaoke")), Dry.in_set_up()
    change(one, "Ann", name="Annie")
    other.setup.change_rules({"sums": False})
    change(other, "Ann", handicap=1)
    for dry in (one, other):
        dry.setup.add_player()
        dry.wait()
    kept = load_settings()
    assert (kept.players[0].name, kept.players[0].handicap, kept.rules.sums) == ("Annie", 1, False)
    assert {one.named("Player 3").id, other.named("Player 3").id} < {p.id for p in kept.everybody}


@pytest.mark.parametrize("too", [False, True])
def test_deleting_asks_first_and_finds_the_recordings_of_an_earlier_name(oink_home, tmp_path, too):
    places = {oink_home / "recordings/monday": "Bo", tmp_path / "game-2": "bo", tmp_path: "Cy"}
    for folder, name in places.items():
        RecordingFiles(folder, GameConfig([Player(name)], Rules(), [], speaker=False)).close()
    note_recording(tmp_path / "game-2", [Entrant("bo")])
    note_recording(tmp_path, [Entrant("Cy")])
    taught("Bo")
    bos = voice_path("Bo")
    bos.with_name(f".{bos.name}.x.part").write_text("half a voice")
    dry = editing(Entrant("Ann"), Entrant("Bo"))
    change(dry, "Bo", name="Bob")
    dry.click(Command.CHOOSE)
    dry.setup.delete(dry.named("Bob"), dry.machine.context.ask)
    dry.wait()
    assert load_voice("Bob") and set(dry.view.question.notes[2:]) == set(map(str, [*places][:2]))
    dry.choose("Delete, and the recordings too" if too else "Yes, delete")
    assert (stored(), load_voices()) == ([["Ann"], ["Cy"]], {})
    assert [folder.exists() for folder in places] == [not too, not too, True]
    assert not list(oink_home.rglob("*.part"))


def test_a_switch_and_keys_need_no_share_in_the_microphone():
    dry = editing(Entrant("Ann"), Entrant("Bo"), Entrant("Cy"))
    dry.setup.choose_keys(dry.named("Ann"), KeyStyle.SWITCH)
    dry.setup.choose_keys(dry.named("Bo"), KeyStyle.CALLS)
    assert dry.view.problem is None
    dry.setup.choose_keys(dry.named("Bo"), KeyStyle.NONE)
    assert dry.view.sharing == ("Bo", "Cy")


def test_a_sound_with_one_take_is_not_shown_as_learnt():
    save_voice(Voice("Ann", {"oink": (hum(), hum(0.4)), "moo": (hum(),)}))
    assert editing(Entrant("Ann")).view.seats[0].sounds == ("oink",)


def test_lines_of_the_welcome_are_dropped_once_they_are_no_longer_true():
    dry = editing(Entrant("Ann"), Entrant("Bo"))
    problem = dry.view.problem
    assert problem in dry.setup.everything()
    change(dry, "Bo", name="Bob", device="Karaoke")
    dry.quiet()
    assert not [line for line in dry.said if line == problem or "Bo." in line]
    assert "To play with a switch, press it three times." in dry.said


def test_teaching_is_left_to_the_screen_reader_when_that_does_the_talking():
    dry, asked = editing(Entrant("Ann"), speech=False), []
    answer, dry.answer = dry.answer, lambda effect: asked.append(effect) or answer(effect)
    dry.setup.teach(dry.named("Ann"), ["oink"])
    dry.wait(1)
    assert dry.said[-1] == dry.view.teaching.prompt
    assert not dry.machine.announcer.speaking and effects.Prepare not in map(type, asked)


def leaves(listing, path=()):
    """The way to every choice that changes something."""
    for item in listing.items:
        if getattr(item.choose, "__name__", "") == "choose":
            yield (*path, item.text)
        elif item.text not in (BACK, "Start", "Find it by a shout", "Delete for good"):
            yield from leaves(item.choose(), (*path, item.text))


def test_nothing_that_the_spoken_menu_offers_is_refused(oink_home):
    def menu():
        (oink_home / "settings.json").unlink(missing_ok=True)  # Reading it takes most of the time.
        players = Entrant("Ann"), Entrant("Bo", "Karaoke"), Entrant("Robot", bot=Speed.SLOW)
        dry = Dry.in_set_up(*players, resting=(Entrant("Cy", "Karaoke", 2),))
        return dry, SetupMenu(dry.setup, ()).main()

    paths = list(leaves(menu()[1]))
    sections = {"The game", "Pace", "Rules", "Sounds", "Party"}
    assert {path[0] for path in paths} == {"Players", "Bots", *sections}
    for path in paths:
        dry, listing = menu()
        before = dry.setup.setup_view()
        for text in path:
            listing = next(item for item in listing.items if item.text == text).choose()
        dry.settle()
        after = dry.setup.setup_view()
        assert after != before, path
        assert not after.problem or "share" in after.problem, path
