"""A player's progress as rows, as a spreadsheet and as a plot, for the terminal and the page."""

import csv
from collections.abc import Sequence
from dataclasses import asdict, astuple
from io import StringIO
from pathlib import Path
from typing import Any, BinaryIO

from voice_oink.game.progress import Chance, chances, tallies
from voice_oink.settings import Entrant
from voice_oink.store.history import played_by
from voice_oink.ui import plot

CAVEAT = (
    '"Not understood" is about the game\'s hearing: such a try may have been said well. '
    "None of this is a clinical measure."
)
COUNTS = {"due": "#c9c2b8", "tried": "#e69f00", "understood": plot.UNSURE, "right": plot.WON}
"""Each with its colour."""
MOST_LABELS = 12
"""Along the plot's days."""

_FORMULA = tuple("=+-@")


def chances_of(player: Entrant) -> list[Chance]:
    return [one for played in played_by(player) for one in chances(*played)]


def rows(found: Sequence[Chance]) -> list[dict[str, Any]]:
    """One for each day and call."""
    by_both = tallies(found, lambda one: (one.day, one.call))
    return [{"day": day, "call": call, **asdict(its)} for (day, call), its in by_both.items()]


def spreadsheet(name: str, found: Sequence[Chance]) -> bytes:
    """The byte-order mark tells Excel that it is UTF-8.

    Times are whole milliseconds, because a German Excel reads 1.25 as a date.
    """
    if name.lstrip().startswith(_FORMULA):  # A call can't be one: it begins with a letter.
        name = f"'{name}"
    writer = csv.writer(text := StringIO())
    writer.writerow(["player", "day", "call", *COUNTS, "median_ms"])
    for row in rows(found):
        *cells, time = row.values()
        writer.writerow([name, *cells, time and round(time * 1000)])
    return text.getvalue().encode("utf-8-sig")


def draw(name: str, found: Sequence[Chance], to: Path | BinaryIO) -> None:
    """A path's ending says what kind of picture it is. Otherwise it is a PNG."""
    by_day, by_call = tallies(found, lambda one: one.day), tallies(found, lambda one: one.call)
    with plot.figure(to, (10, 5.6), dpi=130, layout="constrained") as figure:
        figure.suptitle(f"{name[:40]}'s progress", fontsize=14)
        figure.supxlabel(CAVEAT, fontsize=9)
        columns = figure.subplots(2, 2, sharex="col", height_ratios=(2, 1)).T
        for (counts, times), tally in zip(columns, (by_day, by_call), strict=True):
            places, width = range(len(tally)), 0.8 / len(COUNTS)
            *numbers, medians = zip(*map(astuple, tally.values()), strict=True)
            for at, (what, colour) in enumerate(COUNTS.items()):
                lefts = [place - 0.4 + at * width for place in places]
                counts.bar(lefts, numbers[at], width, align="edge", color=colour, label=what)
            counts.set(title="By day" if tally is by_day else "By call", ylabel="cards")
            counts.yaxis.get_major_locator().set_params(integer=True)
            times.plot(places, medians, "o-" if tally is by_day else "o", color=plot.INK)
            times.set(ylabel="median time (s)", ylim=(0, 1.2 * max(filter(None, [1, *medians]))))
            step = -(-len(tally) // MOST_LABELS) if tally is by_day else 1
            times.set_xticks(places[::step], [*tally][::step], rotation=30, ha="right")
        figure.legend(*columns[0][0].get_legend_handles_labels(), loc="outside right upper")
