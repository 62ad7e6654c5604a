"""Whose key was pressed, what it means, and whether a switch was pressed twice."""

import math
from collections.abc import Sequence

from voice_oink.game.events import SWITCH, Press
from voice_oink.settings import Entrant

REST = 0.25
"""Seconds that a key must have been left alone. Holding one down would otherwise win every race.
A guess, well above the time between a held key's repeats."""

SWITCH_REST = 0.1
"""Shorter, so that a quick double counts, though a shaking hand's bounce doesn't. A guess."""

DOUBLE_PRESS = 0.6
"""Seconds in which a second press makes a double. A held key repeats within this, so it is one."""


class Keyboard:
    def __init__(self, players: Sequence[Entrant]) -> None:
        self._keys = {key: (p.name, meaning) for p in players for key, meaning in p.keys}
        self._last: dict[str, float] = {}
        self._singles: dict[str, Press] = {}

    def owns(self, key: str) -> bool:
        return key in self._keys

    def press(self, key: str, at: float) -> Press | None:
        """A player's press, unless it only repeats the last one."""
        player, meaning = self._keys[key]
        rested = self.rested(key, at, SWITCH_REST if meaning == SWITCH else REST)
        return Press(at, player, meaning) if rested else None

    def rested(self, key: str, at: float, needed: float = REST) -> bool:
        """Note a press of any key, and say whether it had been left alone for long enough."""
        since, self._last[key] = at - self._last.get(key, -math.inf), at
        return since >= needed

    def doubles(self, switch: Press) -> bool:
        """Whether this press makes a double. If not, it is kept until that is known."""
        if self._singles.pop(switch.player, None):
            return True
        self._singles[switch.player] = switch
        return False

    def singles(self, now: float) -> list[Press]:
        """The switch presses that have stayed single. Each is given once."""
        ripe = [press for press in self._singles.values() if now - press.at > DOUBLE_PRESS]
        return [self._singles.pop(press.player) for press in ripe]

    @property
    def undecided_since(self) -> float:
        """The time of the earliest press that may yet be doubled."""
        return min((press.at for press in self._singles.values()), default=math.inf)
