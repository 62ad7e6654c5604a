"""The space beside the cards: the menu, a lesson, the photo finish, the monkey or the cup."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import wrap

from rich.text import Text

from voice_oink.game import events
from voice_oink.game.rules import Penalty
from voice_oink.heard import Command
from voice_oink.table.news import Lesson, Menu, Phase
from voice_oink.table.party_view import MatchView, SlowReplayView
from voice_oink.ui.console import plain
from voice_oink.ui.terminal import art
from voice_oink.ui.terminal.lines import line, result
from voice_oink.ui.terminal.moments import Moments
from voice_oink.wording import count, listed

WIDTH = 27
"""Columns: what two cards leave of 80."""
Row = tuple[str, str]


def side_panel(moments: Moments, now: float, height: int) -> Text:
    rows = list(_rows(moments, now, height))[:height]
    lines = (Text(plain(text), style) for text, style in rows)
    return Text("\n", no_wrap=True, overflow="ellipsis").join(lines)


def _rows(moments: Moments, now: float, height: int) -> Iterator[Row]:
    view = moments.view
    if view.menu:
        yield from _menu(view.menu, height)
    elif view.help:
        yield from ((part, "") for rule in view.help for part in wrap(rule, WIDTH))
    elif view.going_on:
        yield from (("", ""), ("Your last game is waiting", "bold"))
    elif view.question:
        yield from (("", ""), *((part, "bold") for part in wrap(view.question, WIDTH)), ("", ""))
        yes, no = (moments.settings.keys[one].capitalize() for one in (Command.SAVE, Command.PAUSE))
        yield from ((f"Yes: {yes}, save that", ""), (f"No: {no}, carry on", ""))
    elif replay := view.party.replay:
        yield from _slow_replay(replay)
    elif view.party.match and view.party.match.awards:
        yield from _awards(view.party.match)
    elif view.phase is Phase.OVER and view.result:
        yield from _celebration(view.result, view.tally)
    elif view.phase is Phase.PAUSED:
        yield from (("", ""), (" PAUSED ", "bold reverse"))
    elif view.lesson:
        yield from (_warm_up if view.lesson.warm_up else _lesson)(view.lesson)
    elif view.verdict:
        yield from _verdict(view.verdict, view.finish)
    elif view.mistakes:
        yield from _monkey(view.mistakes, now)
    elif not view.cards:
        sums = ["Adding up to 7: oink"] if moments.settings.rules.sums else []
        rules = ["Two alike: their noise", "A pig on top: oink", *sums, "Anything else: hush!"]
        yield from (("", ""), ("How to play", "bold"), *((rule, "") for rule in rules))
        if not any(player.listened_to for player in moments.settings.players):
            yield from (("", ""), ("No microphone is in use.", "yellow"))


def _menu(menu: Menu, height: int) -> Iterator[Row]:
    yield menu.title, "bold"
    first = max(0, menu.current - height + 2)
    for index, item in list(enumerate(menu.items))[first:]:
        yield (f"> {item} ", "bold reverse") if index == menu.current else (f"  {item}", "")


def _lesson(lesson: Lesson) -> Iterator[Row]:
    yield f"Practice {lesson.step} of {lesson.steps}", "dim"
    yield "", ""
    yield lesson.why.capitalize(), ""
    yield "", ""
    yield lesson.player or "Everybody", "bold"
    yield f" {(lesson.call or 'hush').upper()}! ", "bold reverse green"


def _warm_up(lesson: Lesson) -> Iterator[Row]:
    yield f"Warm-up {lesson.step} of {lesson.steps}", "dim"
    yield "", ""
    yield lesson.why, "bold reverse green"
    yield "", ""
    for name in lesson.waiting:
        yield f"{name}, once more!" if name in lesson.again else name, "bold"


def _verdict(verdict: events.Event, finish: events.PhotoFinish | None) -> Iterator[Row]:
    if not isinstance(verdict, events.Won | events.Tie):
        yield from ((part, "yellow") for part in wrap(line(verdict) or "", WIDTH))
        return
    yield f" {verdict.call.upper()}!  {verdict.why} ", "bold reverse green"
    if isinstance(verdict, events.Won):
        yield verdict.player, "bold green"
        margin = f", by {finish.margin_ms} ms" if finish and finish.margin_ms else ""
        yield f"takes {count(verdict.cards, 'card')}{margin}", "green"
    else:
        yield listed(verdict.players), "bold green"
        yield f"Dead heat: {count(verdict.cards, 'card')} each", "green"
    yield "", ""
    for place in finish.places if finish else ():
        gap = f"{place.gap_ms:+d} ms" if place.gap_ms else f"{place.time:.2f} s"
        name = place.player or "somebody"
        yield (f"{gap:>8} {name}", "") if place.right else (f"{gap:>8} x {name}", "red")


def _monkey(mistakes: Sequence[events.Mistake], now: float) -> Iterator[Row]:
    scratching = any(mistake.penalty is Penalty.MONKEY for mistake in mistakes)
    yield from ((row, "bold yellow") for row in art.MONKEY[int(now * 2) % 2] if scratching)
    yield " Uh uh! " if scratching else " Not this time ", "bold reverse yellow"
    for mistake in mistakes:
        yield f"{mistake.player}: {mistake.call}", "yellow"
        if mistake.sits_out:
            yield f"  sits out {count(mistake.sits_out, 'card')}", ""
        elif mistake.penalty is Penalty.DISCARD:
            yield "  loses a card", ""


def _slow_replay(replay: SlowReplayView) -> Iterator[Row]:
    yield " SLOW REPLAY ", "bold reverse"
    for lane, note in zip(replay.lanes, ("first", f"+{replay.gap_ms} ms"), strict=True):
        start = round(WIDTH * lane.onset / replay.seconds)
        yield from (("", ""), (f"{note}: {lane.player}", "bold"))
        yield "." * start + "|" + "=" * (WIDTH - start - 1), "green"


def _awards(match: MatchView) -> Iterator[Row]:
    yield f"Match: {listed(match.champions) or 'nobody'}", "bold green"
    yield "", ""
    yield from ((f"{award.title}: {award.player}", "yellow") for award in match.awards)


def _celebration(over: events.Over, tally: Mapping[str, int]) -> Iterator[Row]:
    yield from ((row, "bold yellow") for row in art.CUP)
    yield from ((part, "bold green") for part in wrap(result(over), WIDTH)[:3])
    if over.times:
        name = min(over.times, key=lambda name: over.times[name].fastest)
        yield f"Fastest: {over.times[name].fastest:.2f} s, {name}", ""
    if sum(tally.values()) > 1:
        won = ", ".join(f"{name} {games}" for name, games in tally.items())
        yield from ((part, "") for part in wrap(f"Games won: {won}", WIDTH))
