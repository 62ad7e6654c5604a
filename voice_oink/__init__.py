"""Voice Oink: the reaction card game Oink!, played by shouting at a laptop.

The names in `__all__` are the public API. Everything else is private, and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Animal",
    "BackIn",
    "Barn",
    "Card",
    "CardKind",
    "Certainty",
    "Closed",
    "Corrected",
    "Deal",
    "Deck",
    "Event",
    "Excuse",
    "Handicaps",
    "Ignored",
    "Level",
    "Mistake",
    "OinkError",
    "Over",
    "Paced",
    "Paused",
    "Penalty",
    "PhotoFinish",
    "Place",
    "Player",
    "Press",
    "Reason",
    "Replayer",
    "Resumed",
    "Reveal",
    "Rules",
    "Scene",
    "Seat",
    "Speed",
    "Spotted",
    "Spotter",
    "Standing",
    "Tie",
    "Times",
    "Twist",
    "Uncertain",
    "Unclaimed",
    "Unheard",
    "Verdict",
    "Won",
    "example",
    "spot",
]

if TYPE_CHECKING:
    from voice_oink.errors import OinkError
    from voice_oink.game.cards import Animal, Card, CardKind, Deck, Twist
    from voice_oink.game.events import (
        BackIn,
        Closed,
        Corrected,
        Event,
        Excuse,
        Handicaps,
        Ignored,
        Mistake,
        Over,
        Paced,
        Paused,
        PhotoFinish,
        Place,
        Press,
        Resumed,
        Reveal,
        Tie,
        Times,
        Uncertain,
        Unclaimed,
        Unheard,
        Verdict,
        Won,
    )
    from voice_oink.game.rules import Barn, Deal, Level, Penalty, Player, Rules, Speed
    from voice_oink.game.standing import Seat, Standing
    from voice_oink.heard import Certainty, Reason
    from voice_oink.table.spot import Spotted
    from voice_oink.table.spotter import Spotter, spot
    from voice_oink.testing.examples import example
    from voice_oink.testing.replayer import Replayer
    from voice_oink.testing.scene import Scene
else:
    _MODULES = (
        "errors",
        "heard",
        "game.cards",
        "game.rules",
        "game.standing",
        "game.events",
        "table.spot",
        "table.spotter",
        "testing.examples",
        "testing.scene",
        "testing.replayer",
    )

    def __getattr__(name: str) -> object:
        """Each name is imported when it is asked for, so that the command starts at once."""
        for module in _MODULES if name in __all__ else ():
            if found := getattr(import_module(f"{__name__}.{module}"), name, None):
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
