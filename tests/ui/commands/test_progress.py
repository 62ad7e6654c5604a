"""`oink progress`, after games whose every card is known."""

import csv
import json
from datetime import date

import pytest
from table.dry import LEE, Dry
from table.family.a_family import play_out, to_next_card, together

from voice_oink.game.events import Over, Reveal
from voice_oink.game.review import Ruled
from voice_oink.heard import Command, Reason
from voice_oink.settings import Entrant
from voice_oink.store import history
from voice_oink.store.settings_file import delete_player

ZOE = Entrant("=Zoë+1")


def rows(command, name):
    printed = command("progress", name, "--json").stdout.splitlines()
    return {row.pop("call"): list(row.values())[2:] for row in map(json.loads, printed)}


def on_pigs(*turns, pigs=None):
    """Each turn is what happens on one pig."""
    deck = "pig 7," * (pigs or 2 * len(turns))
    dry = Dry.at_the_table(ZOE, LEE, deck=deck, penalty="none", speech=False)
    dry.click(Command.START)
    dry.next(Reveal)
    for turn in turns:
        dry.wait(0.7)
        turn(dry)
        to_next_card(dry)
    dry.machine.close()
    dry.wait()
    return dry


def mumble(dry):
    dry.hear(reason=Reason.NOT_UNDERSTOOD)


def right(dry):
    dry.shout("oink")


def then(first, second):
    return lambda dry: (first(dry), dry.wait(0.2), second(dry))


def given(dry):
    dry.machine.game.disputes.correct(Ruled(dry.all(Reveal)[-1].at), ZOE.name)


def undone(dry):
    dry.click(Command.UNDO)


def pressed(dry):
    dry.press("k")


def wrong(dry):
    dry.shout("moo")


def slow(dry):
    dry.next(Reveal)
    dry.wait(0.25)
    right(dry)


@pytest.mark.parametrize(
    ("turn", "due_tried_understood_right_time"),
    [
        (lambda dry: None, [1, 0, 0, 0, None]),
        (pressed, [1, 0, 0, 0, None]),
        (lambda dry: dry.hear(reason=Reason.NOISE), [1, 0, 0, 0, None]),
        (mumble, [1, 1, 0, 0, None]),
        (wrong, [1, 1, 1, 0, None]),
        (then(wrong, undone), [1, 1, 0, 0, None]),
        (right, [1, 1, 1, 1, 0.7]),
        (then(mumble, right), [1, 1, 1, 1, 1.25]),
        (then(pressed, right), [1, 1, 1, 1, 0.95]),
        (then(mumble, given), [1, 1, 0, 1, None]),
        (then(right, undone), [1, 0, 0, 0, None]),
    ],
)
def test_what_a_card_counts_as(command, turn, due_tried_understood_right_time):
    on_pigs(turn)
    assert rows(command, ZOE.name) == {"oink": due_tried_understood_right_time}


def test_a_slow_call_counts_for_the_card_that_it_was_meant_for(command):
    dry = Dry.at_the_table(ZOE, LEE, deck="pig 7, cow 1", speech=False)
    dry.click(Command.START)
    dry.next(Reveal)
    slow(dry)
    dry.next(Over)
    assert rows(command, ZOE.name) == {"oink": [1, 1, 1, 1, 3.25]}


def test_the_spreadsheet_has_a_row_for_each_day_and_call_and_keeps_a_name_as_text(
    command, tmp_path
):
    on_pigs(right, mumble, then(mumble, right), then(pressed, right))
    with history._opened(write=True) as db:
        db.execute("UPDATE parts SET began = '2020-02-03 12:00:00', left = 0")
    on_pigs(wrong)
    delete_player(LEE)
    done = command("progress", "=zoë+1", "--csv", tmp_path / "z.csv", "--plot", tmp_path / "z.png")
    with (tmp_path / "z.csv").open(encoding="utf-8", newline="") as file:
        assert list(csv.reader(file)) == [
            ["\ufeffplayer", "day", "call", "due", "tried", "understood", "right", "median_ms"],
            ["'=Zoë+1", "2020-02-03", "oink", "4", "4", "3", "3", "950"],
            ["'=Zoë+1", str(date.today()), "oink", "1", "1", "1", "0", ""],
        ]
    assert done.stdout.splitlines()[1].split() == ["2020-02-03", "oink", *"4433", "0.95", "s"]
    assert "the game's hearing" in done.stderr and "clinical measure" in done.stderr
    assert (tmp_path / "z.png").read_bytes().startswith(b"\x89PNG")


def test_nobody_is_credited_with_a_shared_microphones_calls_in_a_game_together(command):
    play_out(together(Entrant("Ann"), Entrant("Bo"), Entrant("Cy", "Karaoke"), cards=8))
    assert (rows(command, "Ann"), rows(command, "Bo")) == ({}, {})
    assert sum(due for due, *_ in rows(command, "Cy").values()) == 2
    assert "No call has been due for Ann" in command("progress", "Ann").stderr
    assert "remembers Ann, Bo and Cy" in command("progress", "Di").stderr
