"""Races between microphones whose clocks aren't sure, or which weren't heard."""

from dataclasses import replace

import pytest
from game.scripted import ANN, BO, CY, excuses, judge, of, parse, told

from voice_oink.game.events import Excuse, PhotoFinish, Uncertain, Unheard, Won
from voice_oink.game.rounds import rounds
from voice_oink.game.rules import Rules

PLAYERS = (ANN, BO, CY)


def play(script, *more, lag=None):
    cues, sounds = parse(script, PLAYERS)
    if lag:
        cues = [replace(cue, lag=lag) for cue in cues]
    return judge([*cues, *more], sounds, PLAYERS, Rules())


RACES = {
    "sure clocks": ("2 Ann oink; 2.016 Bo oink", {}, "Ann 2"),
    "the second may have been first": ("2 Ann oink; 2.115 Bo oink", {"Bo": 0.1}, "Ann+Bo 1"),
    "the first may have been second": ("2 Ann oink; 2.115 Bo oink", {"Ann": 0.1}, "Ann+Bo 1"),
    "further apart than is in doubt": ("2 Ann oink; 2.116 Bo oink", {"Bo": 0.1}, "Ann 2"),
    "both in doubt": ("2 Ann oink 0.1; 2.315 Bo oink", {"Ann": 0.15, "Bo": 0.15}, "Ann+Bo 1"),
    "a third's doubt is their own": ("2 Ann oink; 2.05 Bo oink", {"Cy": 0.15}, "Ann 2"),
    "a key needs no ear": ("2 Ann oink; 2.05 Bo [oink]", {"Bo": 0.15}, "Ann 2"),
}


@pytest.mark.parametrize(("calls", "doubts", "verdict"), RACES.values(), ids=RACES)
def test_the_dead_heat_grows_by_what_is_not_known(calls, doubts, verdict):
    cues = [Uncertain(1, name, seconds) for name, seconds in doubts.items()]
    assert told(play(f"0.5 cow 1; 1 pig; {calls}", *cues)) == verdict


def test_doubt_and_silence_are_for_one_card_and_its_verdict_says_so():
    cues = Uncertain(1.1, "Bo", 0.1), Unheard(1.5, "Cy")
    events = play("1 pig; 2 Ann oink; 2.2 Bo oink; 4 pig; 5 Ann oink; 5.05 Bo oink", *cues)
    assert [(won.player, won.unheard) for won in of(Won, events)] == [
        ("Ann", ("Cy",)),
        ("Ann", None),
    ]
    assert set(cues) <= set(rounds(events)[0].events)


def test_a_card_that_was_seen_late_gives_its_grace_from_then():
    script = "1 cow 1; 2 cow 2; 4 cat 1; 4.45 Bo woof; 4.8 Ann moo"
    assert told(play(script)) == "Bo errs; Ann errs"
    assert excuses(play(script, lag=0.3)) == [Excuse.TOO_EARLY, Excuse.CARD_BEFORE]


ONSETS = {
    "the second may have been first": ("2 Ann oink; 2.06 Bo oink 1", (0, 0.05), "Ann+Bo 1"),
    "the first may have been second": ("2 Ann oink; 2.06 Bo oink 1", (0.05, 0), "Ann+Bo 1"),
    "further apart than is in doubt": ("2 Ann oink; 2.07 Bo oink 1", (0.02, 0.03), "Ann 2"),
    "a doubtful wrong call shares nothing": ("2 Ann oink; 2.06 Bo moo 1", (0, 0.05), "Ann 2"),
}


@pytest.mark.parametrize(("calls", "doubts", "verdict"), ONSETS.values(), ids=ONSETS)
def test_the_dead_heat_grows_by_what_hearing_doubts_of_an_onset(calls, doubts, verdict):
    cues, sounds = parse(f"0.5 cow 1; 1 pig; {calls}", PLAYERS)
    sounds = [replace(one, uncertainty=doubt) for one, doubt in zip(sounds, doubts, strict=True)]
    events = judge(cues, sounds, PLAYERS, Rules())
    assert told(events) == verdict
    recorded = [place.uncertainty_ms or 0 for place in of(PhotoFinish, events)[-1].places]
    assert recorded == [1000 * doubt for doubt in doubts]
