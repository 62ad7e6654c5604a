"""The terminal table's picture, and its plain lines."""

import io
from dataclasses import replace

import pytest
from rich.cells import cell_len
from rich.console import Console

from voice_oink.game.cards import Card, full_deck, parse_card
from voice_oink.game.events import (
    WHY_IGNORED,
    Event,
    Excuse,
    Ignored,
    Mistake,
    Over,
    Paced,
    PhotoFinish,
    Place,
    Reveal,
    Tie,
    Won,
)
from voice_oink.game.rules import Penalty
from voice_oink.game.together import Chase, barn_for
from voice_oink.game.wire import to_json
from voice_oink.heard import Command, Reason, Utterance
from voice_oink.hearing.commands import PHRASES
from voice_oink.settings import Entrant, Settings
from voice_oink.table.evening.phrases import MENU_ITEMS
from voice_oink.table.feedback import overheard
from voice_oink.table.news import (
    Levels,
    MatchView,
    Menu,
    Notice,
    Overheard,
    PartyView,
    Phase,
    SeatView,
    Streak,
    View,
)
from voice_oink.ui.terminal.drawing import Drawing
from voice_oink.ui.terminal.lines import line
from voice_oink.ui.terminal.screens import plain_lines
from voice_oink.ui.terminal.side_panel import Moments

SEATS = (SeatView("Ann", "voice", pile=7, score=12), SeatView("Bo", "voice", pile=8))
VIEW = View(Phase.PLAYING, SEATS, (parse_card("cat 3"), parse_card("cow 4")), 5, "Bo")
WON = Won("Ann", "oink", cards=5, why="3 + 4 = 7")
PLACES = (Place("Ann", "oink", True, 0.71, 0), Place("Bo", "oink", True, 0.753, 43))
FINISH = PhotoFinish("oink", "3 + 4 = 7", PLACES, 43)


def drawn(*news, players=()):
    moments = Moments(Settings(players))
    for one in news:
        moments.take(moments.view.after(one) if isinstance(one, Event) else one, 0)
    console = Console(file=io.StringIO(), width=80, height=24)
    console.print(Drawing(moments, 0, ascii_only=False).whole())
    return console.file.getvalue()


def test_space_is_not_offered_to_the_table_when_it_is_a_players_switch():
    assert "Space:" in drawn(VIEW)
    assert "Space:" not in drawn(VIEW, players=(Entrant("Bo", switch_key="space"),))


def test_it_shows_the_cards_the_turn_the_scores_the_levels_and_what_was_heard():
    picture = drawn(VIEW, Levels({"Ann": 0.5, "Bo": 0.0}), Overheard(("Ann",), "moo", True))
    assert picture.index("CAT 3") < picture.index("COW 4")
    ann, bo = (next(row for row in picture.splitlines() if name in row) for name in ("Ann", "Bo"))
    assert ann.split() == ["Ann", "12", "cards", "7", "left", "■■■■■■······", "MOO!"]
    assert bo.startswith("▶ Bo")


def test_a_game_together_shows_the_barn_and_the_fox_and_a_gentle_one_no_numbers():
    chase = Chase(barn_for(1.8), ("cow",), steps=1)
    picture = drawn(replace(VIEW, chase=chase), WON)
    assert "The barn has 1 of 8 animals. The fox is 3 steps away. Call within 1.8 s." in picture
    assert "takes" not in picture and "12" not in picture
    gentle = drawn(replace(VIEW, chase=Chase(barn_for(1.8, gentle=True))))
    assert "COW" in gentle and not any(sign in gentle for sign in ("4", "●", "fox"))


def test_a_party_leaves_room_for_the_streak_the_twist_and_the_sign_that_it_is_recorded():
    party = PartyView(MatchView(2, 3), "Cows and cats swap noises", streak=Streak(10, 12))
    view = replace(VIEW, stack=12, pace=2.55, commands={Command.SLOWER: ""}, recording="monday")
    picture = drawn(replace(view, party=party))
    assert all(part in picture for part in ("RECORDING", "best 12", party.twist, "game 2 of 3"))


def test_a_pace_of_one_second_is_not_in_the_plural():
    assert line(Paced(0, 1.0)) == "Each card now has 1 second"


def test_a_verdict_says_who_won_why_and_by_how_many_milliseconds():
    picture = drawn(VIEW, WON, FINISH)
    assert all(part in picture for part in ("3 + 4 = 7", "takes 5 cards, by 43 ms", "+43 ms Bo"))
    assert "takes 5" not in drawn(VIEW, WON, FINISH, Reveal(9, parse_card("dog 1")))


def test_nothing_but_the_cards_shows_that_a_call_is_due():
    quiet = replace(VIEW, cards=(VIEW.cards[0], Card(VIEW.cards[1].animal, 5)))
    beside_the_cards = [[row[52:] for row in drawn(v).splitlines()] for v in (VIEW, quiet)]
    assert beside_the_cards[0] == beside_the_cards[1]


@pytest.mark.parametrize("moment", ["menu", "won", "monkeys", "over"])
def test_six_long_names_fit_80_by_24_and_stay_text(moment):
    names = [f"[bold red]{n}\x1b[2J 小明小明 " + "x" * 70 for n in range(6)]
    view = replace(
        VIEW,
        seats=tuple(SeatView(name, "slap key A", handicap=1.5) for name in names),
        commands={command: PHRASES[command][0] for command in list(Command)[:9]},
        by_voice=True,
        recording="/a/folder" * 20,
    )
    news = {
        "menu": [
            replace(view, menu=Menu(names[0], tuple(MENU_ITEMS.values()), len(MENU_ITEMS) - 1))
        ],
        "won": [view, Tie(tuple(names), "oink", cards=1), FINISH],
        "monkeys": [view, *(Mistake(name, "moo", 0, Penalty.MONKEY, 2) for name in names)],
        "over": [replace(view, phase=Phase.OVER), Over(dict.fromkeys(names, 1), tuple(names))],
    }[moment]
    picture = drawn(*news, Notice("A microphone is gone."))
    rows = picture.splitlines()
    assert len(rows) <= 24
    assert max(map(cell_len, rows)) <= 80
    assert "\x1b" not in picture
    assert all(f"[bold red]{n}" in picture for n in range(6))
    assert "┏━━━━━━━━ COW 4 ━━━━━━━━┓" in picture
    assert moment != "menu" or "> Quit" in picture


def test_every_card_can_be_drawn_in_ascii():
    for card in set(full_deck()):
        moments = Moments(Settings(), view=replace(VIEW, cards=(card,)))
        console = Console(file=io.TextIOWrapper(io.BytesIO(), "ascii"), width=80)
        with console.capture() as capture:
            console.print(Drawing(moments, 0, ascii_only=True).whole())
        assert capture.get().isascii()
        assert str(card).upper() in capture.get()


@pytest.mark.parametrize(
    ("event", "text"),
    [
        (WON, "Ann takes 5 cards with oink (3 + 4 = 7)"),
        (FINISH, "Photo finish: Ann oink, Bo oink +43 ms"),
        (Tie(("A", "B"), "moo", cards=1), "Dead heat: A and B take 1 card each with moo"),
        (
            Mistake("Bo", "moo", 0, Penalty.MONKEY, 2),
            "Bo's moo is a mistake: do the monkey, and sit out 2 cards",
        ),
        (Over({"A": 2, "B": 2}, ("A", "B")), "Game over. A 2, B 2. A and B share the win!"),
        (Reveal(0, parse_card("pig"), "\x1b[2J"), r"\x1b[2J turns up pig 7"),
    ],
)
def test_an_event_as_a_plain_line(event, text):
    assert line(event) == text


def test_rewording_a_reason_changes_what_is_shown_and_nothing_else(monkeypatch, capsys):
    assert set(WHY_IGNORED) == {*Reason, *Excuse}
    monkeypatch.setitem(WHY_IGNORED, Reason.TALK, "Gerede")
    monkeypatch.setitem(WHY_IGNORED, Reason.TOO_LONG, "talk")
    sounds = [Utterance(0, 1, 0, 1, 1, reason=why) for why in (Reason.TALK, Reason.TOO_LONG)]
    with plain_lines(Settings()) as show:
        show([overheard(sound, ["Ann"]) for sound in sounds])
    assert capsys.readouterr().out == "  Ann: talk\n"
    assert to_json(Ignored(0, Reason.TOO_LONG))["reason"] == "too long"
