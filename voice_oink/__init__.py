"""Voice Oink: the reaction card game Oink!, played by shouting at a laptop.

The names in `__all__` are the public API. Everything else is private, and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from voice_oink.errors import OinkError
from voice_oink.game.cards import Card
from voice_oink.game.events import Event, Ignored, Mistake, Over, Reveal, Tie, Unclaimed, Won
from voice_oink.game.rules import Penalty, Player, Rules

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
    from voice_oink.testing.replayer import Replayer
    from voice_oink.testing.scene import Scene
else:

    def __getattr__(name: str) -> object:
        """These two need numpy and all of hearing, which most commands start quicker without."""
        if name not in ("Replayer", "Scene"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"voice_oink.testing.{name.lower()}"), name)
