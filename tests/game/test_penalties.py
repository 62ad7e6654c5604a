from dataclasses import replace

import pytest
from game.scripted import ANN, BO, CY, of, play, told

from voice_oink.game.events import BackIn, Corrected, Handicaps, Mistake, Over, Reveal, Won
from voice_oink.game.rules import Penalty


def cards(*calls):
    """A pig every two seconds, each with its calls, like "Ann moo, Bo oink"."""
    steps = []
    for number, said in enumerate(calls):
        steps.append(f"{2 * number + 1} pig")
        steps += [f"{2 * number + 1.7 + n / 2} {c}" for n, c in enumerate(said.split(",")) if c]
    return ";".join(steps)


ERR, WIN = "Ann moo", "Ann oink"
SIT_OUTS = {
    "none for the first mistake": ([ERR, WIN], "Ann errs; Ann 2"),
    "one card for the second": ([ERR, ERR, WIN, WIN], "Ann errs; Ann errs out 1; Ann 4"),
    "two for the third": (
        [ERR, ERR, "", ERR, WIN, WIN, WIN],
        "Ann errs; Ann errs out 1; Ann errs out 2; Ann 7",
    ),
    "mistakes while out are ignored": ([ERR, ERR, ERR, WIN], "Ann errs; Ann errs out 1; Ann 4"),
    "across rounds": (
        [f"{ERR}, Bo oink", f"{ERR}, Bo oink", WIN, WIN],
        "Ann errs; Bo 1; Ann errs out 1; Bo 1; Ann 2",
    ),
    "two clean cards clear nothing": ([ERR, "", "", ERR], "Ann errs; Ann errs out 1"),
    "three clear the count": ([ERR, "", "", "", ERR], "Ann errs; Ann errs"),
    "a card that is sat out is not played": (
        [ERR, ERR, "", "", "", ERR],
        "Ann errs; Ann errs out 1; Ann errs out 2",
    ),
    "all counts clear when everybody would sit out": (
        ["Ann moo, Bo moo", "Ann moo, Bo moo", "Ann moo, Bo oink"],
        "Ann errs; Bo errs; Ann errs out 1; Bo errs; Ann errs; Bo 3",
    ),
}


@pytest.mark.parametrize(("calls", "verdicts"), SIT_OUTS.values(), ids=SIT_OUTS)
def test_sitting_out(calls, verdicts):
    assert told(play(cards(*calls), ANN, BO)) == verdicts


def test_the_table_is_told_who_sits_out_and_when_they_are_back():
    events = of(Reveal | BackIn, play(cards(ERR, ERR, "", "")))
    assert [getattr(e, "sitting_out", e) for e in events] == [(), (), ("Ann",), BackIn("Ann"), ()]


@pytest.mark.parametrize(
    ("penalty", "costs", "score"),
    [
        (Penalty.CLASSIC, ["monkey", "monkey", "monkey"], 5),
        (Penalty.DISCARD, ["discard", "monkey", "monkey"], 4),
        (Penalty.NONE, ["none", "none", "none"], 5),
    ],
)
@pytest.mark.parametrize("whose", ["the table's", "the player's"])
def test_other_penalties_never_sit_a_player_out(penalty, costs, score, whose):
    script = cards(WIN, ERR, ERR, f"{ERR}, {WIN}", WIN)
    if whose == "the table's":
        events = play(script, penalty=penalty)
    else:
        events = play(script, replace(ANN, penalty=penalty), BO)
    assert [mistake.penalty for mistake in of(Mistake, events)] == costs
    assert [won.cards for won in of(Won, events)] == [1, 4]
    assert events[-1].scores["Ann"] == score


def test_a_team_never_sits_out_and_wins_after_its_own_wrong_call():
    events = play(cards(ERR, f"{ERR}, {ERR}", f"{ERR}, {WIN}"), replace(ANN, team=True), BO)
    assert told(events) == "Ann errs; Ann errs; Ann errs; Ann 3"


def test_a_teams_two_right_voices_are_no_dead_heat():
    assert told(play("1 pig; 2 Ann oink; 2.005 Ann [oink]", replace(ANN, team=True))) == "Ann 1"


DOGS = "1 dog 3; 4 dog 5; 5 Ann woof;"
CORRECTIONS = {
    "a stack that is taken back lies as it did": (DOGS + "6 undo; 7 dog 1; 8 Bo woof", (0, 3, 0)),
    "once another card is up it goes with that": (DOGS + "7 pig; 7.1 undo; 8 Bo oink", (0, 3, 0)),
    "a stack can be given to another": (DOGS + "6 give Bo", (0, 2, 0)),
    "and to yet another": (DOGS + "6 give Bo; 7 cat 1; 8 give Cy; 10 pig; 11 Ann oink", (2, 0, 2)),
    "a dead heat is given whole": ("1 pig; 2 Ann oink; 2 Bo oink; 3 give Cy", (0, 0, 1)),
    "a pardon gives the card back": ("1 pig; 2 Ann moo; 3 undo; 4 Ann oink", (1, 0, 0)),
    "a pardon ends the sit-out at once": (
        cards(ERR, ERR, "") + "; 5.1 undo; 6 Ann oink",
        (3, 0, 0),
    ),
    "a pardoned mistake isn't counted": (cards(ERR, ERR, WIN) + "; 2.5 undo", (3, 0, 0)),
    "giving passes over a mistake": (DOGS + "7 cat 1; 8 Cy moo; 9 give Bo", (0, 2, 0)),
    "a second undo goes further back": (DOGS + "7 cat 1; 8 Bo moo; 9 undo; 9.5 undo", (0, 0, 0)),
}


@pytest.mark.parametrize(("script", "scores"), CORRECTIONS.values(), ids=CORRECTIONS)
def test_correction(script, scores):
    assert tuple(play(script, ANN, BO, CY)[-1].scores.values()) == scores


def test_a_pardon_returns_the_discarded_card():
    events = play(DOGS + "7 cat 1; 8 Ann moo; 9 undo", ANN, penalty=Penalty.DISCARD)
    assert of(Corrected, events) == [Corrected(9, None, "mistake", ("Ann",), 1, {"Ann": 2})]


def test_with_nothing_to_correct_nothing_happens():
    assert [type(event) for event in play("1 dog 3; 2 undo; 3 give Bo")] == [Reveal, Over]


def test_the_automatic_handicap_follows_the_stacks_and_their_corrections():
    events = play(
        cards(WIN, WIN, "Bo oink", "Bo oink") + "; 11 undo", ANN, BO, auto_handicap=True, pace=9
    )
    assert [moved.seconds["Ann"] for moved in of(Handicaps, events)] == [1.0, 1.3, 1.0, 1.3]
