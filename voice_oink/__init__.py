"""Voice Oink: the reaction card game Oink!, played by shouting at a laptop.

The names in `__all__` are the public API. Everything else is private, and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Card",
    "Event",
    "Ignored",
    "Mistake",
    "OinkError",
    "Over",
    "Penalty",
    "Player",
    "Replayer",
    "Reveal",
    "Rules",
    "Scene",
    "Tie",
    "Unclaimed",
    "Won",
]

if TYPE_CHECKING:
    from voice_oink.errors import OinkError
    from voice_oink.game.cards import Card
    from voice_oink.game.events import Event, Ignored, Mistake, Over, Reveal, Tie, Unclaimed, Won
    from voice_oink.game.rules import Penalty, Player, Rules
    from voice_oink.testing.replayer import Replayer
    from voice_oink.testing.scene import Scene
else:
    _MODULES = (
        "errors",
        "game.cards",
        "game.rules",
        "game.events",
        "testing.scene",
        "testing.replayer",
    )

    def __getattr__(name: str) -> object:
        """Each name is imported when it is asked for, so that the command starts at once."""
        for module in _MODULES if name in __all__ else ():
            if found := getattr(import_module(f"{__name__}.{module}"), name, None):
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
