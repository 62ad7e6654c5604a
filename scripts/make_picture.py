"""Take the README's picture: the real page, showing a moment of a made-up game."""

from contextlib import closing
from functools import reduce
from pathlib import Path

from page_stage import Stage, chromium

from voice_oink.game import events
from voice_oink.game.cards import Animal, Card
from voice_oink.heard import Command
from voice_oink.hearing.commands import PHRASES
from voice_oink.settings import Entrant, Settings
from voice_oink.table.news import Levels, Overheard, Phase, SeatView, View
from voice_oink.ui.page.messages import passing, table_screen

PICTURE = Path(__file__).parents[1] / "docs/images/table.png"

SEATS = (
    SeatView("Ann", "voice", pile=14, score=9),
    SeatView("Bo", "voice", pile=15, score=12),
    SeatView("Cleo", "one sound", pile=15, score=4),
    SeatView("Gizmo", "slow bot", bot=True, pile=14, score=0),
)
CARDS = (Card(Animal.COW, 3), Card(Animal.CHICK, 4))
PLACES = (
    events.Place("Bo", "woof", right=True, time=0.71, gap_ms=0),
    events.Place("Ann", "woof", right=True, time=0.75, gap_ms=38),
    events.Place("Gizmo", "woof", right=True, time=1.62, gap_ms=912),
)
HISTORY: tuple[events.Event, ...] = (
    events.Won("Bo", "woof", cards=5),
    events.PhotoFinish("woof", "two dogs", PLACES),
    events.Reveal(1, CARDS[1], under=CARDS[0]),
)


def main() -> None:
    commands = {one: PHRASES[one][0] for one in (Command.PAUSE, Command.SAVE, Command.UNDO)}
    view = View(Phase.PLAYING, SEATS, (), 5, "Bo", caption="Chick, four.", commands=commands)
    view = reduce(View.after, HISTORY, view)
    people = Settings(tuple(Entrant(seat.name) for seat in SEATS if not seat.bot))
    levels = Levels({"Ann": 0.85, "Bo": 0.3, "Cleo": 0.2})
    with closing(Stage()) as stage, chromium() as browser:
        page = browser.new_page(viewport={"width": 1600, "height": 900}, reduced_motion="reduce")
        page.goto(stage.url)
        stage.visited.wait()
        shout = Overheard(("Ann",), "oink", understood=True)
        stage.show(table_screen(view, people), passing(levels), passing(shout))
        page.locator(".bubble").wait_for()
        page.wait_for_load_state("networkidle")
        page.screenshot(path=PICTURE)


if __name__ == "__main__":
    main()
