"""The space beside the cards: the menu, a lesson, the photo finish, the monkey or the cup."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from textwrap import wrap

from rich.text import Text

from voice_oink.game import events
from voice_oink.game.rules import Penalty
from voice_oink.heard import Command
from voice_oink.settings import Settings
from voice_oink.table import news
from voice_oink.table.evening.phrases import ending
from voice_oink.table.news import Levels, News, Notice, Overheard, Phase, View
from voice_oink.ui.console import plain
from voice_oink.ui.terminal import art
from voice_oink.ui.terminal.lines import line, result
from voice_oink.wording import a, capital, count, listed

WIDTH = 27
"""Columns: what two cards leave of 80."""
HEARD_FOR, NOTICE_FOR = 2.5, 12.0
"""Seconds on the screen. Guesses: a glance at a word, and time to read a cause and its cure."""
METER_FALL = 0.8
"""Of its height, at each reading. A meter that only showed the moment would flicker."""

Row = tuple[str, str]


@dataclass
class Moments:
    """What the terminal keeps of the news: the view, and what is shown only for a moment."""

    settings: Settings
    view: View = field(default_factory=View)
    loudness: dict[str, float] = field(default_factory=dict)
    clipping: dict[str, float] = field(default_factory=dict)
    """When each microphone last clipped."""
    heard: dict[str, tuple[Overheard, float]] = field(default_factory=dict)
    notices: list[tuple[str, float]] = field(default_factory=list)

    def take(self, one: News, now: float) -> None:
        match one:
            case View():
                self.view = one
            case Levels():
                for name, level in one.loudness.items():
                    self.loudness[name] = max(level, self.loudness.get(name, 0) * METER_FALL)
                self.clipping |= dict.fromkeys(one.clipping, now)
            case Overheard():
                self.heard |= dict.fromkeys(one.players, (one, now))
            case Notice():
                self.notices.append((one.text, now))

    def just_heard(self, name: str, now: float) -> Overheard | None:
        heard, when = self.heard.get(name, (None, now))
        return heard if now - when < HEARD_FOR else None

    def just_clipped(self, name: str, now: float) -> bool:
        return name in self.clipping and now - self.clipping[name] < HEARD_FOR

    def warnings(self, now: float) -> list[str]:
        """Fresh notices, newest first, then the faults that still stand."""
        fresh = [text for text, when in reversed(self.notices) if now - when < NOTICE_FOR]
        return list(dict.fromkeys([*fresh, *self.view.faults]))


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
    elif view.question:
        yield from _question(view.question, moments.settings.keys)
    elif view.going_on:
        yield from (("", ""), ("Your last game is waiting", "bold"))
    elif replay := view.party.replay:
        yield from _slow_replay(replay)
    elif view.party.match and view.party.match.awards:
        yield from _awards(view.party.match)
    elif view.farm and view.farm.is_open:
        yield "Your farm", "bold"
        yield from ((f"{one.name} the {one.animal}", "") for one in view.farm.farm.residents[::-1])
    elif view.phase is Phase.OVER and view.chase:
        yield from ((part, "bold") for part in wrap(ending(view.chase), WIDTH))
    elif view.phase is Phase.OVER and view.result:
        yield from _celebration(view.result, view.tally)
    elif view.phase is Phase.PAUSED:
        yield from (("", ""), (" PAUSED ", "bold reverse"))
    elif view.lesson:
        yield from (_warm_up if view.lesson.warm_up else _lesson)(view.lesson)
    elif view.chase and view.cards:
        yield from [(" In the barn! ", "bold reverse green")] * isinstance(
            view.verdict, events.Taken
        )
    elif view.verdict:
        yield from _verdict(view.verdict, view.finish)
    elif view.mistakes:
        yield from _monkey(view.mistakes, now)
    elif not view.cards:
        pig, oink = capital(a(view.deck.pig or "pig")), view.deck.main_call
        every = ("Two alike: their noise", f"{pig} on top: {oink}", f"Adding up to 7: {oink}")
        rules = [*compress(every, view.examples), "Anything else: hush!"]
        yield from (("", ""), ("How to play", "bold"), *((rule, "") for rule in rules))
        if not any(player.listened_to for player in moments.settings.players):
            yield from (("", ""), ("No microphone is in use.", "yellow"))


def _menu(menu: news.Menu, height: int) -> Iterator[Row]:
    yield from (title := [(part, "bold") for part in wrap(menu.title, WIDTH)[:3]])
    first = max(0, menu.current - height + len(title) + 1)
    for index, item in list(enumerate(menu.items))[first:]:
        yield (f"> {item} ", "bold reverse") if index == menu.current else (f"  {item}", "")


def _question(question: news.Menu, keys: Mapping[Command, str]) -> Iterator[Row]:
    keys = {**keys, Command.CHOOSE: "enter", Command.RESUME: keys[Command.PAUSE]}
    yield from (("", ""), *((part, "bold") for part in wrap(question.title, WIDTH)), ("", ""))
    for text, command in zip(question.items, question.commands, strict=True):
        if command and command is not Command.PAUSE:
            yield f"{keys[command].capitalize()}: {text}", ""


def _lesson(lesson: news.Lesson) -> Iterator[Row]:
    yield f"Practice {lesson.step} of {lesson.steps}" if lesson.steps else "Something new", "dim"
    yield "", ""
    yield capital(lesson.why), ""
    yield "", ""
    yield lesson.player or "Everybody", "bold"
    yield f" {(lesson.call or 'hush').upper()}! ", "bold reverse green"


def _warm_up(lesson: news.Lesson) -> Iterator[Row]:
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


def _slow_replay(replay: news.SlowReplayView) -> Iterator[Row]:
    yield " SLOW REPLAY ", "bold reverse"
    notes = ["dead heat"] * 2 if replay.dead_heat else ["first", f"+{replay.gap_ms} ms"]
    for lane, note in zip(replay.lanes, notes, strict=True):
        start = round(WIDTH * lane.onset / replay.seconds)
        yield from (("", ""), (f"{note}: {lane.player}", "bold"))
        yield "." * start + "|" + "=" * (WIDTH - start - 1), "green"


def _awards(match: news.MatchView) -> Iterator[Row]:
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
