"""Playing a dry evening's games as a family does."""

from table.dry import LAPTOP, Dry

from voice_oink.game.events import Reveal
from voice_oink.heard import Command
from voice_oink.settings import Entrant, GameKind, Settings, new_family
from voice_oink.store.settings_file import load_settings
from voice_oink.table.evening import roster
from voice_oink.table.news import Phase

FAMILY = Entrant("Family", team=True)


def first_evening():
    """The page has just opened, on a laptop that has never had the game."""
    dry = Dry(roster.family(new_family()), devices=(LAPTOP,))
    dry.machine.set_up()
    return dry


def together(*players, deck="", **values):
    """The first card is up. They know the rules."""
    settings = Settings(players or (FAMILY,), practice=False, game=GameKind.TOGETHER)
    dry = Dry(settings.with_values(**values), deck=deck)
    dry.machine.sit_down()
    dry.wait(0.1)
    dry.click(Command.START)
    dry.next(Reveal)
    return dry


def next_day():
    dry = Dry()
    dry.machine.sit_down()
    dry.wait(0.1)
    return dry


def to_next_card(dry):
    cards = len(dry.all(Reveal))
    dry.until(lambda: len(dry.all(Reveal)) > cards or dry.view.phase is Phase.OVER)


def play_out(dry, answer=lambda due: due, after=0.8):
    """From the card that is up, shout `answer(due)` at each, unless it is None."""
    while dry.view.phase is not Phase.OVER:
        cards = len(dry.all(Reveal))
        if call := answer(dry.due()):
            dry.wait(after)
            dry.shout(call)
        if len(dry.all(Reveal)) == cards:
            to_next_card(dry)
    dry.quiet()


def play_until_taught(dry, answer):
    """Game after game, six at most, until no lesson is left."""
    for _ in range(6):
        play_out(dry, answer)
        if not load_settings().practice:
            break
        dry.click(Command.AGAIN)
        dry.next(Reveal)
