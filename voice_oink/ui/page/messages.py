"""News as the JSON that the page draws."""

from dataclasses import replace

from voice_oink.game import events
from voice_oink.game.cards import CALLS
from voice_oink.game.ledger import Ledger
from voice_oink.game.wire import plain, to_json
from voice_oink.settings import Settings
from voice_oink.table.characters import faces
from voice_oink.table.news import Levels, Overheard, View
from voice_oink.table.setup.view import SetupView
from voice_oink.ui.page.pages import Message


def table_screen(view: View, settings: Settings, *, demo: bool = False) -> Message:
    """All that a page needs, even one that has only just opened."""
    players = settings.players
    return {
        "kind": "table",
        "view": plain(replace(view, ledger=Ledger())),  # Sent whole, it would grow all game.
        "verdict": view.verdict and to_json(view.verdict),
        "correctable": _correctable(view.ledger),
        "demo": demo,
        "faces": faces(settings),
        "sums": settings.rules.sums,
        "listened_to": [player.name for player in players if player.listened_to],
        "call_keys": [
            {animal: player.call_keys[c] for animal, c in CALLS.items() if c in player.call_keys}
            for player in players
        ],
        "keys": [key for player in players for key, _ in player.keys],
    }


def setup_screen(view: SetupView, *, record: bool, hears_words: bool = True) -> Message:
    return {
        "kind": "setup",
        **plain(view),
        "record": record,
        "hears_words": hears_words,
        "faces": faces(view.settings),
        "keys": [player.switch_key for player in view.settings.players if player.switch_key],
        "command_keys": plain(view.settings.keys),
    }


def passing(news: events.Event | Levels | Overheard) -> Message:
    """News that is shown for a moment, and that a page opened later needn't have."""
    if isinstance(news, Levels):
        return {"kind": "levels", "loudness": dict(news.loudness), "clipping": [*news.clipping]}
    if isinstance(news, Overheard):
        return {"kind": "overheard", **plain(news)}
    return {"kind": "event", **to_json(news)}


def _correctable(ledger: Ledger) -> Message | None:
    """So that the buttons can say what they would do."""
    if not ledger.cases:
        return None
    number = ledger.latest()
    return {
        "undo": number is not None,
        "mistake_by": None if number is None else ledger.cases[number].mistake,
        "stack": ledger.last_stack,
    }
