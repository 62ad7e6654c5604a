"""Each rule is a row: what happened at the table, and the verdicts that it must get."""

from dataclasses import replace

import pytest
from game.scripted import ANN, BO, CY, excuses, of, play, told

from voice_oink.game.events import Excuse, Over, PhotoFinish, Reveal, Tie, Times, Won
from voice_oink.game.wire import to_json
from voice_oink.heard import Reason

DOGS = "1 dog 3; 4 dog 5;"
RULES = {
    "the first right call takes the stack": (DOGS + "4.7 Bo woof; 4.8 Ann woof", "Bo 2"),
    "a long call that began first beats a short one": (
        DOGS + "4.6 Ann woof 2; 4.7 Bo woof 0.2",
        "Ann 2",
    ),
    "a call that nobody makes is lost under the next card": (
        DOGS + "7 cat 1; 8 Ann woof",
        "Ann errs",
    ),
    "a lost call's cards stay in the stack": (DOGS + "7 pig; 8 Ann oink", "Ann 3"),
    "a call belongs to the card open at its onset": (
        DOGS + "6.999 Ann woof 2; 7 pig; 7.5 Bo oink 0.2",
        "Ann 2; Bo 1",
    ),
    "the card after a win starts a new stack": (
        DOGS + "6.9 Ann woof 2; 7 dog 2; 8 Bo woof",
        "Ann 2; Bo errs",
    ),
    "a wrong call is a mistake": (DOGS + "4.61 Bo oink; 4.72 Ann woof", "Bo errs; Ann 2"),
    "any call in a silence is a mistake": ("1 dog 3; 2 Ann woof", "Ann errs"),
    "a mistake loses that card": (DOGS + "4.5 Bo oink; 5 Bo woof; 6 Ann woof", "Bo errs; Ann 2"),
    "a mistake loses no other card": (DOGS + "2 Bo oink; 5 Bo woof", "Bo errs; Bo 2"),
    "only the first call on a card counts": ("1 dog 3; 2 Ann oink; 3 Ann moo", "Ann errs"),
    "talk and commands are no calls": (DOGS + "4.3 Ann talk; 5 Ann command; 6 Ann woof", "Ann 2"),
    "a faint right call wins": (DOGS + "5 Ann woof?", "Ann 2"),
    "the due call wins as a second guess": (DOGS + "5 Ann moo/woof?", "Ann 2"),
    "doubt never punishes": (DOGS + "2 Ann moo~; 3 Bo oink?; 5 Ann moo~", ""),
    "doubt is not the first call": (DOGS + "4.5 Ann moo~; 5 Ann woof", "Ann 2"),
    "a call at 199 ms is ignored": (DOGS + "4.199 Ann woof; 4.199 Bo moo", ""),
    "a call at 200 ms counts": (DOGS + "4.2 Ann woof; 4.2 Bo moo", "Bo errs; Ann 2"),
    "an early call is not the first call": (DOGS + "4.1 Ann moo; 5 Ann woof", "Ann 2"),
    "the last card's call at 599 ms is only late": (DOGS + "7 cat 1; 7.599 Ann woof", ""),
    "the last card's call at 600 ms is a mistake": (DOGS + "7 cat 1; 7.6 Ann woof", "Ann errs"),
    "another wrong call at 400 ms is a mistake": (DOGS + "7 cat 1; 7.4 Ann moo", "Ann errs"),
    "a late call is excused after a win too": (DOGS + "5 Bo woof; 7 cat 1; 7.4 Ann woof", "Bo 2"),
    "a late call is not the first call": (DOGS + "7 pig; 7.3 Ann woof; 8 Ann oink", "Ann 3"),
    "a call due on both cards wins": (DOGS + "7 dog 1; 7.3 Ann woof", "Ann 3"),
    "a wrong call after a right one is ignored": (DOGS + "5 Ann woof 2; 5.001 Bo moo 0.2", "Ann 2"),
    "a wrong call just before a right one is not": (
        DOGS + "5 Ann woof 0.2; 4.999 Bo moo 2",
        "Bo errs; Ann 2",
    ),
    "a right call that doesn't count shields nobody": (
        DOGS + "4.1 Ann woof; 5 Bo moo",
        "Bo errs",
    ),
    "15 ms is a dead heat": (DOGS + "5.015 Ann woof; 5 Bo woof", "Ann+Bo 1"),
    "16 ms is not": (DOGS + "5.016 Ann woof; 5 Bo woof", "Bo 2"),
    "times are whole milliseconds": (DOGS + "5.0154 Ann woof; 4.9996 Bo woof", "Ann+Bo 1"),
    "a dead heat is measured from the first": (
        DOGS + "5 Ann woof; 5.01 Bo woof; 5.02 Cy woof",
        "Ann+Bo 1",
    ),
    "odd cards go with the next stack": (
        DOGS + "7 dog 1; 8 Ann woof; 8 Cy woof; 10 dog 2; 13 pig; 14 Bo oink",
        "Ann+Cy 1; Bo 3",
    ),
    "one card cannot be shared": (
        "1 pig; 2 Ann oink; 2 Bo oink; 4 pig; 5 Cy oink",
        "Ann+Bo 0; Cy 2",
    ),
    "a dead heat ends the stack": (
        DOGS + "5 Ann woof; 5 Bo woof; 7 dog 1; 8 Cy woof",
        "Ann+Bo 1; Cy errs",
    ),
    "nothing counts before the first card": ("0.5 Ann moo; 2 dog 1", ""),
    "nothing counts on a closed card": (DOGS + "5 close; 5 Ann woof; 6 Bo moo", ""),
    "a call begun before the close counts": (DOGS + "5 close; 4.999 Ann woof 2", "Ann 2"),
    "nothing counts in a pause": (DOGS + "4.5 pause; 5 Ann woof; 6 resume; 7 Bo woof", "Bo 2"),
    "an unused channel is nobody": (DOGS + "4.5 6 woof; 5 Ann woof", "Ann 2"),
    "a key races voices on the same clock": (DOGS + "4.6 Bo woof 2; 4.7 Ann [woof]", "Bo 2"),
    "a wrong key is a mistake": (DOGS + "5 Ann [moo]", "Ann errs"),
    "a switch is whichever call is due": (DOGS + "5 Ann [switch]", "Ann 2"),
    "a switch in a silence is a mistake": ("1 dog 3; 2 Ann [switch]", "Ann errs"),
    "a late switch is not": (DOGS + "7 cat 1; 7.4 Ann [switch]", ""),
    "one sound is whichever call is due": (DOGS + "5 Ann one?", "Ann 2"),
    "one sound in a silence is punished if it is sure": (
        "1 dog 3; 2 Ann one; 2 Bo one~",
        "Ann errs",
    ),
}


@pytest.mark.parametrize(("script", "verdicts"), RULES.values(), ids=RULES)
def test_rule(script, verdicts):
    assert told(play(script)) == verdicts


HANDICAPS = {
    "a held call loses to one inside the handicap": (
        (1, 0, 0),
        "4.5 Ann woof; 4.9 Bo woof",
        "Bo 2",
    ),
    "a held call wins when the handicap ends": ((1, 0, 0), "4.5 Ann woof; 5.1 Bo woof", "Ann 2"),
    "a later call is not delayed": ((1, 0, 0), "5.2 Ann woof; 5.3 Bo woof", "Ann 2"),
    "a held call can be in a dead heat": ((1, 0, 0), "4.5 Ann woof; 5.01 Bo woof", "Ann+Bo 1"),
    "calls held together go by onset": ((1, 1, 0), "4.7 Ann woof; 4.5 Bo woof", "Bo 2"),
    "and tie by onset": ((1, 1, 0), "4.51 Ann woof; 4.5 Bo woof", "Ann+Bo 1"),
    "the shorter handicap wins": ((1, 0.8, 0), "4.3 Ann woof; 4.6 Bo woof", "Bo 2"),
    "a mistake is not held": ((1, 0, 0), "4.5 Ann moo; 4.9 Bo woof", "Ann errs; Bo 2"),
    "a held call shields later wrong ones": ((1, 0, 0), "4.5 Ann woof; 4.7 Bo moo", "Ann 2"),
    "and those are not first calls": ((2, 0, 0), "4.5 Ann woof; 4.7 Bo moo; 5.5 Bo woof", "Bo 2"),
    "an early call is early by its real onset": ((1, 0, 0), "4.1 Ann woof", ""),
    "everybody's lateness grows": ((1, 0, 0), "7 cat 1; 8.599 Bo woof; 8.6 Cy woof", "Cy errs"),
    "a call held past the card's end still wins": ((9, 0, 0), "5 Ann woof; 7 cat 1", "Ann 2"),
}


@pytest.mark.parametrize(("seconds", "script", "verdicts"), HANDICAPS.values(), ids=HANDICAPS)
def test_handicap(seconds, script, verdicts):
    players = [replace(p, handicap=s) for p, s in zip((ANN, BO, CY), seconds, strict=True)]
    assert told(play(DOGS + script, *players)) == verdicts


def decided(script, *players):
    return of(Won, play(DOGS + script, *players))[0].decided


def test_a_verdict_waits_only_for_sounds_that_could_win_or_tie():
    alone = decided("5 Ann woof")
    assert alone == pytest.approx(5.4, abs=0.033)
    assert decided("5 Ann woof; 5.016 Bo talk 2") == alone
    assert decided("5 Ann woof; 4.9 6 talk 2") == alone
    assert decided("5 Ann woof; 5.015 Bo talk 2") == pytest.approx(7.015, abs=0.033)


def test_a_held_call_is_decided_when_its_handicap_ends_and_keeps_its_real_onset():
    (won,) = of(Won, play(DOGS + "4.5 Ann woof", replace(ANN, handicap=2), BO))
    assert won.onset == 4.5
    assert 6.015 < won.decided < 6.1


def test_a_card_is_printed_only_after_the_one_before_is_settled():
    events = play(DOGS + "6.9 Ann woof 2; 7 cat 1")
    assert [type(e) for e in of(Reveal | Won, events)] == [Reveal, Reveal, Won, Reveal]


def test_the_json_has_the_promised_fields():
    events = play(DOGS + "4.61 Bo oink; 4.72 Ann woof; 8 pig; 8.71 Ann oink; 8.7 Bo oink")
    printed = {data["event"]: data for data in map(to_json, events)}
    for promised in (
        {"event": "reveal", "at": 8.0, "card": "pig 7"},
        {"event": "mistake", "player": "Bo", "call": "oink", "onset": 4.61},
        {
            "event": "won",
            "player": "Ann",
            "call": "woof",
            "onset": 4.72,
            "decided": 5.12,
            "cards": 2,
        },
        {"event": "tie", "players": ["Ann", "Bo"], "call": "oink", "onset": 8.7, "cards": 0},
        {"event": "over", "scores": {"Ann": 2, "Bo": 0, "Cy": 0}, "winners": ["Ann"]},
    ):
        assert promised.items() <= printed[promised["event"]].items()


def test_equal_scores_share_the_win_and_untaken_cards_count_for_nobody():
    events = play(DOGS + "5 Ann woof; 5 Cy woof; 7 cat 1; 10 cow 2")
    assert (events[-1].scores, events[-1].winners) == ({"Ann": 1, "Bo": 0, "Cy": 1}, ("Ann", "Cy"))
    assert of(Tie, events)[0].why == "two dogs"


def test_the_photo_finish_grows_as_slower_callers_are_heard():
    first, *_, last = of(PhotoFinish, play(DOGS + "4.5 Cy moo; 4.7 Bo woof; 4.76 Ann woof 1"))
    assert first.margin_ms is None
    assert last.margin_ms == 60
    assert [(p.player, p.call, p.right, p.time, p.gap_ms) for p in last.places] == [
        ("Cy", "moo", False, 0.5, -200),
        ("Bo", "woof", True, 0.7, 0),
        ("Ann", "woof", True, 0.76, 60),
    ]


def test_the_result_has_each_players_fastest_and_usual_time_but_none_across_a_pause():
    pigs = "1 pig; 1.5 Ann oink; 1.9 Bo oink; 4 pig; 4.8 Ann oink; 7 pig; 8.4 Ann oink;"
    (over,) = of(Over, play(pigs + "10 pig; 10.1 pause; 15 resume; 16 Cy oink"))
    assert over.times == {"Ann": Times(0.5, 0.8), "Bo": Times(0.9, 0.9)}


def test_every_ignored_sound_says_why():
    script = """0.2 Ann moo; 1 pig; 1.1 Ann oink; 1.5 Bo talk; 2 Bo command; 2.5 Bo moo~; 3 6 oink;
        4 cow 1; 4.3 Ann oink; 5 Ann moo; 5.5 Ann moo; 6 pause; 6.1 Bo moo; 6.9 resume;
        7 pig; 8 Bo oink; 8.5 Cy oink"""
    assert excuses(play(script)) == [
        Excuse.NO_CARD,
        Excuse.TOO_EARLY,
        Reason.TALK,
        Excuse.COMMAND,
        Reason.NOT_UNDERSTOOD,
        Excuse.NO_PLAYER,
        Excuse.CARD_BEFORE,
        Excuse.SECOND_CALL,
        Excuse.PAUSED,
        Excuse.TOO_LATE,
    ]
