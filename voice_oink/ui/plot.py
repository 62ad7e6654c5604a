"""A replay as a picture: each channel's waveform under the cards, with every sound's fate."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from voice_oink.block import RATE
from voice_oink.errors import OinkError
from voice_oink.game import events
from voice_oink.game.events import Event, ms
from voice_oink.game.scoreboard import names
from voice_oink.table.recording.replay import SAMPLES_A_POINT, ChannelTrace
from voice_oink.wording import count, listed

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

KINDS = (".png", ".svg", ".pdf")
STRIP = 15.0
"""Seconds across the picture, which then goes on below."""
MOST_LANES = 320
"""In all strips together. A longer game gets longer strips, and a clip of it a closer look."""
WIDTH, LANE = 16.0, 0.95
"""Inches."""
MOST_POINTS = 4000
"""Along one strip's waveform: over two to a pixel, so more would only make the file larger."""
# Matplotlib's own font comes first. The rest, where installed, have the scripts that it lacks.
FONTS = (
    "DejaVu Sans",
    "Noto Sans CJK JP",
    "Arial Unicode MS",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Nirmala UI",
)

# These stay apart for the colour-blind, and each mark says in words what its colour does.
WON, MISTAKE, UNSURE, QUIET, INK = "#007a5a", "#c2410c", "#0072b2", "#6b6b6b", "#1f2933"


@dataclass(frozen=True)
class Mark:
    lane: int
    """Lane 0 holds the cards, and the others a channel each."""
    at: float
    text: str
    colour: str


def check_path(path: Path) -> None:
    """Fail before a long replay, and never draw over a game file or its audio."""
    if path.suffix.lower() not in KINDS:
        raise OinkError(f"can't draw in {path}: end its name with {listed(KINDS, 'or')}")
    if not path.absolute().parent.is_dir():
        raise OinkError(f"can't draw in {path}: its folder isn't there. Make it first")


def draw(
    waveforms: Sequence[ChannelTrace], game: Sequence[Event], seconds: float, path: Path
) -> None:
    lanes = len(waveforms) + 1
    strips = max(1, min(ceil(seconds / STRIP), MOST_LANES // lanes))
    span = max(seconds, 0.1) / strips
    marks = list(_marks(waveforms, game))
    height = lanes * LANE + 0.6
    with figure(path, (WIDTH, strips * height), dpi=100) as picture:
        for strip in range(strips):
            bottom = (strips - 1 - strip + 0.5 / height) / strips
            axes = picture.add_axes((0.09, bottom, 0.895, lanes * LANE / height / strips))
            _frame(axes, waveforms, strip * span, (strip + 1) * span)
            _cards(axes, game, seconds)
            for lane, waveform in enumerate(waveforms, 1):
                _waveform(axes, lane, waveform)
            _write(axes, marks)


@contextmanager
def figure(to: Path | BinaryIO, inches: tuple[float, float], **how: Any) -> Iterator["Figure"]:
    """One in which a name stays text, whatever its script. It is saved when the block ends."""
    from matplotlib import font_manager, rc_context
    from matplotlib.figure import Figure

    fonts = [font for font in FONTS if font in font_manager.get_font_names()]
    with (
        rc_context({"text.parse_math": False, "font.size": 9, "font.family": fonts}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The rest still shows.
        yield (drawn := Figure(inches, **how))
        drawn.savefig(to)


def _frame(axes: "Axes", waveforms: Sequence[ChannelTrace], start: float, end: float) -> None:
    axes.set_xlim(start, end)
    axes.set_ylim(len(waveforms) + 1, 0)
    axes.set_yticks(np.arange(len(waveforms) + 1) + 0.5, ["cards", *map(_title, waveforms)])
    axes.tick_params(axis="y", length=0)
    axes.xaxis.set_major_formatter("{x:g} s")
    for lane in range(1, len(waveforms) + 1):
        axes.axhline(lane, color="#d0d0d0", linewidth=0.6)


def _title(waveform: ChannelTrace) -> str:
    whose = ["the game's voice"] if waveform.speaker else [name[:18] for name in waveform.players]
    return "\n".join([*whose[:4], f"channel {waveform.channel}"])


def _cards(axes: "Axes", game: Sequence[Event], seconds: float) -> None:
    """Shade each card's open time."""
    edges = sorted(
        (event for event in game if isinstance(event, events.Reveal | events.Closed)),
        key=lambda edge: (edge.at, isinstance(edge, events.Reveal)),
    )
    start, end = axes.get_xlim()
    for edge, closes in zip(edges, [*(edge.at for edge in edges[1:]), seconds], strict=False):
        if isinstance(edge, events.Reveal) and edge.at < end and closes > start:
            axes.axvspan(edge.at, closes, color="#fdf6e3", zorder=0)
            axes.axvline(edge.at, color=INK, linewidth=0.8)


def _waveform(axes: "Axes", lane: int, waveform: ChannelTrace) -> None:
    """Each channel is drawn to its own loudest moment, below two lines of words."""
    start, end = axes.get_xlim()
    first, last = int(start * RATE / SAMPLES_A_POINT), ceil(end * RATE / SAMPLES_A_POINT)
    envelope = waveform.envelope[first:last]
    if not len(envelope):
        return
    starts = np.arange(0, len(envelope), ceil(len(envelope) / MOST_POINTS))
    times = (first + starts + 0.5) * SAMPLES_A_POINT / RATE
    middle = waveform.envelope.mean()
    scale = 0.3 / max(float(np.abs(waveform.envelope - middle).max()), 1e-9)
    low = lane + 0.68 - (np.minimum.reduceat(envelope[:, 0], starts) - middle) * scale
    high = lane + 0.68 - (np.maximum.reduceat(envelope[:, 1], starts) - middle) * scale
    axes.fill_between(times, low, high, color="#52606d", linewidth=0.3)
    for sound in waveform.sounds:
        if sound.onset < end and sound.end > start:
            axes.plot([sound.onset, sound.end], [lane + 0.98] * 2, color=UNSURE, linewidth=2)


def _write(axes: "Axes", marks: Sequence[Mark]) -> None:
    """Put each mark on the first of its lane's rows that has room."""
    start, end = axes.get_xlim()
    letter = (end - start) / (WIDTH * 0.895) * 0.068
    free: dict[int, list[float]] = {}
    for mark in sorted((mark for mark in marks if start <= mark.at < end), key=lambda m: m.at):
        rows = free.setdefault(mark.lane, [start - 1] * (5 if mark.lane == 0 else 3))
        width = (len(mark.text) + 2) * letter
        left = min(mark.at, end - width)
        row = next((row for row, edge in enumerate(rows) if edge <= left), rows.index(min(rows)))
        rows[row] = left + width
        top = mark.lane + 0.04 + row * 0.17
        axes.plot([mark.at] * 2, [top, mark.lane + 1], color=mark.colour, linewidth=1.1)
        backing = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 0.5}
        axes.text(left + letter / 2, top, mark.text, color=mark.colour, va="top", bbox=backing)


def _marks(waveforms: Sequence[ChannelTrace], game: Sequence[Event]) -> Iterator[Mark]:
    lanes = {name: lane for lane, waveform in enumerate(waveforms, 1) for name in waveform.players}
    channels = {waveform.channel: lane for lane, waveform in enumerate(waveforms, 1)}
    gaps = _gaps(game)
    for event in game:
        match event:
            case events.Reveal():
                under = f" on {event.under}" if event.under else ""
                yield Mark(0, event.at, f"{event.card}{under}", INK)
            case events.Won() | events.Tie():
                for name in names(event):
                    text = f"{name[:18]}: {event.call} at {event.onset:.3f} s"
                    yield Mark(lanes.get(name, 0), event.onset, text, WON)
                yield Mark(0, event.decided, _taken(event), WON)
            case events.Mistake():
                text = f"{event.player[:18]}: {event.call} is a mistake"
                yield Mark(lanes.get(event.player, 0), event.onset, text, MISTAKE)
            case events.Unclaimed():
                text = f"{event.call} is unclaimed"
                yield Mark(channels.get(event.channel or 0, 0), event.onset, text, UNSURE)
            case events.Ignored():
                lane = channels.get(event.channel or 0) or lanes.get(event.player or "", 0)
                yield _ignored(event, lane, gaps.get((event.player, ms(event.onset))))
            case events.Corrected():
                fate = f"given to {event.to[:18]}" if event.to else "taken back"
                yield Mark(0, event.at, f"corrected: {fate}", MISTAKE)
            case events.Paused() | events.Resumed():
                text = "paused" if isinstance(event, events.Paused) else "resumed"
                yield Mark(0, event.at, text, QUIET)


def _taken(verdict: events.Won | events.Tie) -> str:
    cards = count(verdict.cards, "card")
    if isinstance(verdict, events.Tie):
        return f"dead heat, {cards} each ({verdict.why})"
    return f"{verdict.player[:18]} takes {cards} ({verdict.why})"


def _ignored(event: events.Ignored, lane: int, gap: int | None) -> Mark:
    whose = f"{event.player[:18]}: " if event.player and not lane else ""
    if gap is not None:
        return Mark(lane, event.onset, f"{whose}{event.call}, {gap:+d} ms", UNSURE)
    heard = f"{event.call}, " if event.call else ""
    return Mark(lane, event.onset, f"{whose}{heard}{events.WHY_IGNORED[event.reason]}", QUIET)


def _gaps(game: Sequence[Event]) -> dict[tuple[str | None, int], int]:
    """How far behind the winner each call was, by its player and onset."""
    gaps: dict[tuple[str | None, int], int] = {}
    opened = 0.0
    for event in game:
        if isinstance(event, events.Reveal):
            opened = event.at
        elif isinstance(event, events.PhotoFinish):
            gaps |= {(p.player, ms(opened + p.time)): p.gap_ms for p in event.places}
    return gaps
