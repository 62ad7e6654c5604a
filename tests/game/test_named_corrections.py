"""A correction that names its card."""

import pytest
from game.scripted import of, play

from voice_oink.game.events import Reveal, Won
from voice_oink.game.rounds import rounds
from voice_oink.game.rules import Penalty

BOS = "1 pig; 2 Bo oink; "
COWS = BOS + "3 cow 1; 5 cow 2; 6 Ann talk; "
TWO = "1 cow 1; 2 cow 2; 2.5 Ann moo; 4 pig; 4.5 Bo oink; "
HEAT = "1 cat 1; 2 cow 1; 3 cow 2; 3.5 Ann moo; 3.5 Bo moo; "
NEXT_TO_CY = "20 pig; 21 Cy oink"

GAMES = {
    "give after undo is of the same stack": (TWO + "6 undo 4; 7 give Cy 4", (2, 0, 1)),
    "undo after give returns it": (TWO + "6 give Cy 2; 7 undo 2", (2, 1, 0)),
    "a second undo takes it back": (TWO + "6 give Cy 2; 7 undo 2; 8 undo 2", (0, 1, 0)),
    "two gifts are undone in turn": (TWO + "6 give Cy 2; 7 give Bo 2; 8 undo 2", (0, 1, 2)),
    "one undo too many": (TWO + "6 undo 4; 7 undo 2; 8 redo 2", (2, 0, 0)),
    "redo under a later stack": (TWO + "6 undo 2; 7 redo 2", (2, 1, 0)),
    "a gift is redone": (TWO + "6 give Cy 2; 7 undo 2; 8 redo 2", (0, 1, 2)),
    "nothing to redo": (TWO + "6 redo 2", (2, 1, 0)),
    "no redo once the cards are won": (TWO + "6 undo 2; 7 pig; 8 Cy oink; 9 redo 2", (0, 1, 3)),
    "a dead heat is given with its odd card": (HEAT + "5 cat 1; 6 give Cy 3", (0, 0, 3)),
    "and not with the card that is up": (HEAT + "5 cat 1; 6 give Ann 3; " + NEXT_TO_CY, (3, 0, 2)),
    "both winners have it again": (HEAT + "5 give Cy 3; 6 undo 3; " + NEXT_TO_CY, (1, 1, 2)),
    "a dead heat is redone": (HEAT + "5 undo 3; 6 redo 3; " + NEXT_TO_CY, (1, 1, 2)),
    "a dead heat is given after an undo": (HEAT + "5 undo 3; 6 give Bo 3", (0, 3, 0)),
    "an odd card that was won stays": (HEAT + "5 pig; 6 Cy oink; 8 give Ann 3", (2, 0, 2)),
    "unless that is undone": (HEAT + "5 pig; 6 Cy oink; 7 undo 5; 8 give Ann 3", (3, 0, 0)),
    "a card that nobody won": (COWS + "8 cat 1; 9 give Ann 5; 10 pig; 11 Cy oink", (2, 1, 2)),
    "the card that is up is then over": (COWS + "7 give Ann 5; 7.5 Cy moo", (2, 1, 0)),
    "a card that another won": (COWS + "7 Cy moo; 9 pig; 10 Bo oink; 11 give Ann 5", (2, 2, 0)),
    "one that was taken back": (COWS + "7 Cy moo; 8 undo; 9 give Ann 5", (2, 1, 0)),
    "undo puts it back on the table": (COWS + "7 give Ann 5; 8 undo; 9 pig; 10 Cy oink", (0, 1, 3)),
    "undo of an earlier card": (COWS + "7 Cy moo; 8 undo 1", (0, 0, 2)),
    "cards that went with a later stack stay": (
        COWS + "8 pig; 9 Cy oink; 10 give Ann 5",
        (0, 1, 3),
    ),
    "no card came up then": (COWS + "7 give Ann 4; 8 undo 4", (0, 1, 0)),
}


@pytest.mark.parametrize(("script", "scores"), GAMES.values(), ids=GAMES)
def test_it_moves_that_cards_stack_and_no_other(script, scores):
    assert tuple(play(script)[-1].scores.values()) == scores


@pytest.mark.parametrize(
    ("corrections", "scores"),
    [
        ("", (1, 0, 0)),
        ("9 undo 6 Ann", (2, 0, 0)),
        ("9 undo 6 Ann; 10 undo 6 Ann", (2, 0, 0)),
        ("9 undo 6 Ann; 10 undo 6 Bo; 11 redo 6 Ann", (1, 1, 0)),
    ],
)
def test_each_mistake_on_a_card_has_its_own_name(corrections, scores):
    events = play(f"{TWO} 6 cat 1; 7 Ann baa; 7.2 Bo baa; {corrections}", penalty=Penalty.DISCARD)
    assert tuple(events[-1].scores.values()) == scores


def test_a_dead_heats_winners_get_back_what_each_had_after_a_discard():
    script = HEAT + "5 cat 1; 6 Ann baa; 7 give Cy 3; 8 undo 3"
    assert tuple(play(script, penalty=Penalty.DISCARD)[-1].scores.values()) == (0, 1, 0)


def test_a_saved_round_has_the_given_stack_as_a_win():
    events = play(COWS + "7 give Ann 5; 9 cat 5")
    assert of(Reveal, events)[-1].under is None
    _, given, _ = rounds(events)
    assert [(type(v), v.player, v.call, v.cards) for v in given.verdicts] == [
        (Won, "Ann", "moo", 2)
    ]
