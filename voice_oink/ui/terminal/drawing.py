"""The terminal table as one picture. It fits 80 by 24, and nothing is told by colour alone."""

import textwrap

from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from voice_oink.game.cards import Card
from voice_oink.heard import Command
from voice_oink.table.evening import phrases
from voice_oink.table.news import Phase, SeatView
from voice_oink.ui.console import plain
from voice_oink.ui.terminal import art
from voice_oink.ui.terminal.lines import GIVE_KEYS, key_legend
from voice_oink.ui.terminal.side_panel import Moments, side_panel
from voice_oink.wording import count

# In characters, so that six seats under two cards and the side panel fit 80 by 24.
CARD_WIDTH, CARD_HEIGHT = 25, 10
METER = 12
NAME_WIDTH = 18

_TO_ASCII = str.maketrans("█●▶·■", "#o>.#")
_PHASES = {
    Phase.PRACTICE: ("practice", "skip"),
    Phase.READY: ("ready", "start"),
    Phase.PLAYING: ("playing", "pause"),
    Phase.PAUSED: ("paused", "go on"),
    Phase.OVER: ("over", "play again"),
}
"""What each is called, and what the space bar does in it."""


class Drawing:
    def __init__(self, moments: Moments, now: float, *, ascii_only: bool) -> None:
        self._moments = moments
        self._view = moments.view
        self._phase, self._space = _PHASES.get(self._view.phase, ("", ""))
        self._space = "go on" if self._view.going_on else self._space
        self._space = "no" if self._view.question else self._space
        self._now = now
        self._ascii_only = ascii_only

    def whole(self) -> RenderableType:
        warnings = [_line(text, "yellow", wrap=True) for text in self._moments.warnings(self._now)]
        return Group(
            self._heading(),
            self._middle(),
            _line(f" {self._view.caption}", "italic"),
            _line(f" {self._goal()}", "bold yellow"),
            self._seats(),
            Text(),
            *warnings[:1],
            *self._hints(),
            *warnings[1:],
        )

    def _goal(self) -> str:
        if chase := self._view.chase:
            limit = f" Call within {chase.barn.limit:.1f} s." if chase.barn.limit else ""
            return " ".join(phrases.chase(chase)) + limit
        streak, twist = self._view.party.streak, self._view.party.twist
        best = f"Streak {streak.now}, best {streak.to_beat}. " if streak else ""
        return f"{best}Twist: {twist}" if twist else best

    def _signs(self, text: str) -> str:
        return text.translate(_TO_ASCII) if self._ascii_only else text

    def _heading(self) -> Text:
        view = self._view
        racing = view.phase in (Phase.PLAYING, Phase.PAUSED) and not view.chase
        facts = [f"stack of {view.stack}"] if racing else []
        if Command.SLOWER in view.commands:
            facts.append(f"{view.pace:g} s a card")
        if match := view.party.match:
            facts.insert(0, f"game {match.game} of {match.games}")
        heading = _line(" VOICE OINK ", "")
        heading.stylize("bold reverse bright_magenta")
        heading.append(self._signs(f"  {' · '.join([self._phase, *facts])}  "))
        if view.recording:
            heading.append(self._signs(f"● RECORDING {plain(view.recording)}"), "bold red")
        return heading

    def _middle(self) -> Table:
        under, top = (None, None, *self._view.cards)[-2:]
        row = Table.grid(padding=(0, 1))
        row.add_column(width=CARD_WIDTH, no_wrap=True)
        row.add_column(width=CARD_WIDTH, no_wrap=True)
        row.add_column(max_width=40)
        side = side_panel(self._moments, self._now, CARD_HEIGHT)
        row.add_row(self._card(under, on_top=False), self._card(top, on_top=True), side)
        return row

    def _card(self, card: Card | None, *, on_top: bool) -> Panel:
        if card is None:
            return Panel("", box.ROUNDED, border_style="dim", width=CARD_WIDTH, height=CARD_HEIGHT)
        kind, kinds = self._view.deck.kind(card.animal), self._view.deck.kinds
        colour = art.COLOURS[kinds.index(kind) % len(art.COLOURS)]
        in_letters = (
            "",
            "",
            *(row.center(13) for row in textwrap.wrap(kind.name.upper(), 13)),
            "",
            "",
            "",
        )
        picture = art.ANIMALS.get(kind.picture, in_letters)
        numbered = not (self._view.chase and self._view.chase.gentle)
        numeral = ("", *(row.replace("#", "█") * numbered for row in art.NUMERALS[card.value]))
        face = Text(no_wrap=True)
        for animal, digit in zip(picture, numeral, strict=False):
            face.append(f"{animal:<15}", f"bold {colour}").append(self._signs(f"{digit}\n"))
        face.append(self._signs(f"\n{' '.join('●' * card.value * numbered):^21}"), colour)
        return Panel(
            face,
            box.HEAVY if on_top else box.ROUNDED,
            title=Text(str(card if numbered else card.animal).upper(), "bold"),
            subtitle="on top" if on_top else "under",
            border_style=colour,
            width=CARD_WIDTH,
            height=CARD_HEIGHT,
        )

    def _seats(self) -> Table:
        seats = Table.grid(padding=(0, 1))
        seats.add_column(width=1)
        seats.add_column(max_width=NAME_WIDTH, no_wrap=True)
        seats.add_column(justify="right", no_wrap=True, min_width=8)
        seats.add_column(justify="right", no_wrap=True, min_width=8)
        seats.add_column(width=METER, no_wrap=True)
        seats.add_column(no_wrap=True, max_width=28)
        for seat in self._view.seats:
            turn = self._signs("▶") if seat.name == self._view.turn else ""
            name = _line(seat.name, "dim" if seat.sitting_out or seat.waiting else "bold")
            score, pile = Text(count(seat.score, "card"), "bold"), Text(f"{seat.pile} left", "dim")
            if self._view.chase:
                score, pile = Text(), Text()
            if (match := self._view.party.match) and match.played:
                score.append(f", {count(match.wins[seat.name], 'game')}", "not bold")
            seats.add_row(turn, name, score, pile, self._meter(seat), self._doing(seat))
        return seats

    def _meter(self, seat: SeatView) -> Text:
        if seat.name not in self._moments.loudness:
            return Text()
        if self._moments.just_clipped(seat.name, self._now):
            return Text("too loud!".center(METER), "bold reverse red")
        lit = round(self._moments.loudness[seat.name] * METER)
        meter = Text(self._signs("■" * lit), "green")
        return meter.append(self._signs("·" * (METER - lit)), "dim")

    def _doing(self, seat: SeatView) -> Text:
        heard = self._moments.just_heard(seat.name, self._now)
        if seat.sitting_out or seat.waiting:
            return Text("sitting out" if seat.sitting_out else "waiting for their round", "yellow")
        if heard and heard.understood:
            return _line(f"{heard.text.upper()}!", "bold cyan")
        if heard:
            return _line(f"({heard.text})", "")
        handicap = f", waits {seat.handicap:.1f} s" if seat.handicap else ""
        return _line(seat.how + handicap, "dim")

    def _hints(self) -> list[Text]:
        view = self._view
        taken = {key for player in self._moments.settings.players for key, _ in player.keys}
        keys, own = [], self._moments.settings.keys
        space, enter = own[Command.PAUSE], own[Command.NEXT]
        if self._space and space not in taken:
            keys.append(f"{space.capitalize()}: {self._space}")
        if view.going_on and not view.question:
            keys.append(f"{own[Command.MENU]}: menu, for a new game")
        if Command.NEXT in view.commands and enter not in taken:
            keys.append(f"{enter.capitalize()}: next")
        missed = {one.player for one in view.missed}
        for key, seat in zip(GIVE_KEYS, view.seats, strict=False):
            if seat.name in missed and key not in taken:
                keys.append(f"{key}: {seat.name} was right")
        hints = [self._signs(" · ".join([*keys, f"{own[Command.HELP]}: help", "Ctrl-C: stop"]))]
        if view.by_voice and view.commands:
            hints.insert(0, f"Say: {', '.join(view.commands.values())}")
        keyed = (player for player in self._moments.settings.players if player.call_keys)
        legends = [_line(key_legend(player), "") for player in keyed]
        return legends + [_line(hint, "dim", wrap=True) for hint in hints]


def _line(text: str, style: str, *, wrap: bool = False) -> Text:
    return Text(plain(text), style, no_wrap=not wrap, overflow="fold" if wrap else "ellipsis")
