"""A first call that hearing only half caught, beside a clearer second one."""

from dataclasses import replace

import pytest
from game.scripted import ANN, BO, CY, judge, of, parse, told

from voice_oink.game.events import Won
from voice_oink.game.rules import Player, Rules

PLAYERS = (ANN, BO, CY)


def play(calls, resembles="oink", players=PLAYERS):
    """The first sound resembles a call. "talk" stands for any sound that got no name."""
    cues, (first, *rest) = parse(f"0.5 cow 1; 1 pig; {calls}", players)
    return judge(cues, [replace(first, resembles=(resembles,)), *rest], players, Rules())


RACES = {
    "the second caller confirms it": ("2 Ann talk; 2.1 Bo oink", "Ann 2"),
    "however late that call is named": ("2 Ann talk 0.2; 2.3 Bo oink 1.5", "Ann 2"),
    "however late it is named itself": ("2 Ann talk 1.5; 2.1 Bo oink", "Ann 2"),
    "a key confirms it too": ("2 Ann talk; 2.1 Bo [oink]", "Ann 2"),
    "it was taken for another call": ("2 Ann moo~; 2.1 Bo oink", "Ann 2"),
    "alone it is nothing": ("2 Ann talk", ""),
    "a call much later is no race": ("2 Ann talk; 2.301 Bo oink", "Bo 2"),
    "at the same moment it may be a leak": ("2 Ann talk; 2.01 Bo oink", "Bo 2"),
    "a wrong call confirms nothing": ("2 Ann talk; 2.1 Bo moo~", ""),
    "a sure wrong call stays wrong": ("2 Ann moo; 2.1 Bo oink", "Ann errs; Bo 2"),
    "it shares no dead heat": ("2.01 Ann talk; 2 Bo oink; 2.1 Cy oink", "Bo 2"),
    "it is too early all the same": ("1.15 Ann talk; 1.3 Bo oink", "Bo 2"),
}


@pytest.mark.parametrize(("calls", "verdict"), RACES.values(), ids=RACES)
def test_it_counts_only_just_before_another_players_right_call(calls, verdict):
    assert told(play(calls)) == verdict


def test_it_must_resemble_the_call_that_is_due():
    assert told(play("2 Ann talk; 2.1 Bo oink", resembles="moo")) == "Bo 2"


def test_a_player_who_must_slap_still_must():
    players = Player("Ann", 1, slap=True), BO
    assert told(play("2 Ann talk; 2.1 Bo oink", players=players)) == "Bo 2"


def test_its_verdict_waits_no_longer_than_the_second_callers_would():
    calls = "2 Ann talk 0.3; 2.05 Bo oink 0.2"
    (faint,), (plain,) = (of(Won, play(calls, word)) for word in ("oink", "moo"))
    assert (faint.player, faint.onset, faint.decided) == ("Ann", 2, plain.decided)
