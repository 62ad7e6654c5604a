"""`oink play`'s flags, what is remembered of them, and the one line that refuses bad ones."""

import argparse
from dataclasses import replace

import pytest

from voice_oink.errors import OinkError
from voice_oink.game.rules import Penalty, Rules, Speed
from voice_oink.heard import OneSound
from voice_oink.settings import Entrant, Settings
from voice_oink.store.settings_file import load_settings, save_settings
from voice_oink.ui.commands import play
from voice_oink.ui.terminal.flags import flags_over


def settings(text):
    parser = argparse.ArgumentParser()
    play.arguments(parser)
    args = parser.parse_args(text.split() if isinstance(text, str) else text)
    found = flags_over(load_settings(), args)
    return replace(found, players=tuple(replace(one, id="") for one in found.players))


@pytest.mark.parametrize(
    ("text", "player"),
    [
        ("Ann", Entrant("Ann")),
        ("Ann@2", Entrant("Ann", None, 2)),
        ("Ann=USB Audio", Entrant("Ann", "USB Audio", 1)),
        ("Ann=3@12", Entrant("Ann", "3", 12)),
        ("Ann=a=b@c@2", Entrant("Ann", "a=b@c", 2)),
        ("a@2=hw@home", Entrant("a@2", "hw@home", 1)),
        ("小明=@2", Entrant("小明", None, 2)),
    ],
)
def test_a_player_is_split_at_the_first_equals_and_a_final_channel(text, player):
    assert settings(["--player", text]).players[0] == player


def test_nobody_plays_alone_and_no_bot_takes_a_players_name():
    assert [p.bot for p in settings("--player Ann").players] == [None, Speed.MEDIUM, Speed.MEDIUM]
    assert len(settings("--player Ann --player Bo@2").players) == 2
    players = settings("--player gizmo --bots 5 --bot-speed FAST").players
    assert len({player.name.lower() for player in players}) == 6
    assert {player.bot for player in players[1:]} == {Speed.FAST}


def test_each_player_can_have_their_own_way():
    found = settings(
        "--player Ann --player Bo --slap ann=A --slap Bo=l --keys Kit=1234567 --switch Zed=enter "
        "--player Sam@2 --one-sound Sam=any --call-length Sam=2,5 --penalty Sam=none "
        "--handicap Ann=0.8 --handicap auto --penalty classic --no-donkey --no-clock --pace 2 "
        "--no-party"
    )
    ann, bo, sam, kit, zed = found.players
    assert ann == Entrant("Ann", slap_key="a", handicap=0.8)
    assert bo.slap_key == "l"
    assert sam == Entrant(
        "Sam", channel=2, one_sound=OneSound.ANY, call_length=2.5, penalty=Penalty.NONE
    )
    assert (kit.channel, kit.call_keys["moo"], kit.call_keys["oink"]) == (None, "1", "7")
    assert zed == Entrant("Zed", channel=None, switch_key="enter")
    assert replace(found, players=()) == Settings(
        rules=Rules(Penalty.CLASSIC, pace=2, donkey=False, clock=False, auto_handicap=True)
    )


def test_what_is_left_out_is_as_it_was_last_time():
    sam = Entrant("Sam", call_length=2.0)
    before = Settings(
        (sam, Entrant("Tin", bot=Speed.SLOW)), Rules(pace=5, sums=False), practice=False
    )
    save_settings(before)
    assert settings("") == before
    assert settings("--sums") == before.with_values(sums=True)
    assert settings("--player sam@2").players[0] == replace(sam, name="sam", channel=2)
    assert not settings("--player Sam").practice
    assert settings("--player Sam --player Newcomer@2").practice


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--player A --player B@2 --bots 5", "7 players are too many"),
        (" ".join(f"--player P{n}@{n}" for n in range(1, 8)), "7 players are too many"),
        ("--player Ann --player ANN@2", "two players are named"),
        ("--player Ann --bots 0", "two players or more"),
        ("--player Ann --bots -1", "0 or more"),
        ("--player =pulse", "no name"),
        ("--player Ann@0", "channels count from 1"),
        ("--player Ann --cards 1", "deal 1 card: choose 3 to 90"),
        ("--player Ann --cards 2", "choose 3 to 90"),
        ("--player Ann --cards 80 --no-donkey", "choose 3 to 76"),
        ("--player Ann --pace 0", "the pace must be"),
        ("--player Ann --pace nan", "the pace must be"),
        ("--player Ann --pace quick", "--pace"),
        ("--player Ann --penalty monky", 'did you mean "monkey"'),
        ("--player Ann --handicap Anne=1", '"Anne", who isn\'t playing'),
        ("--player Ann --handicap Ann=soon", "a number of seconds"),
        ("--player Ann --call-length Ann=99", "0.3 to 10 seconds"),
        ("--slap Ann=a --slap Bo=A", 'the key "a" is used twice, by Ann and Bo'),
        ("--slap Ann=shift", "can't be used"),
        ("--switch Ann", "needs a key"),
        ("--keys Ann=abc", "7 keys"),
        ("--keys Ann --deck zoo", "choose from farm, bauernhof, words"),
        ("--keys Ann --deck bauernhof --animals Kuh,pig", '"pig" is not an animal'),
    ],
)
def test_bad_flags_get_one_clear_line(flags, complaint, capsys):
    parser = argparse.ArgumentParser(exit_on_error=False)
    play.arguments(parser)
    with pytest.raises((OinkError, argparse.ArgumentError)) as refusal:
        play.run(parser.parse_args(["--json", *flags.split()]))
    assert complaint in str(refusal.value)
    assert "\n" not in str(refusal.value)
    assert not capsys.readouterr().out


@pytest.mark.parametrize(
    ("flags", "env", "complaint"),
    [
        (["--player", "Ann=karaoke"], {}, '"pulse"'),
        (["--player", "Ann=pulse@40"], {}, "has no channel 40"),
        (["--player", "Ann", "--player", "Bo"], {}, "share channel 1"),
        (["--player", "Ann"], {"OINK_MODEL": "nowhere"}, "nowhere"),
    ],
)
def test_a_device_or_model_that_cannot_be_used_exits_with_2(
    sound_server, run_oink, flags, env, complaint
):
    done = run_oink("play", "--json", *flags, env=env)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    assert complaint in done.stderr


def test_the_animals_and_the_keys_are_those_of_the_deck():
    table = settings("--animals kühe,Schaf --keys Ann=1234567 --deck Bauernhof")
    assert table.rules.dealt == ("Kuh", "Schaf")
    assert table.players[0].call_keys["mäh"] == "2"
