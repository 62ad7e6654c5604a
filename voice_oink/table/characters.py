"""Who each seat is at a party: a person's animal face, or a bot's face, voice and temper."""

from dataclasses import dataclass
from itertools import cycle

from voice_oink.game.bots import Temper
from voice_oink.game.cards import Animal
from voice_oink.settings import Settings

_BY_SEAT = (Animal.PIG, Animal.CAT, Animal.DOG, Animal.CHICK, Animal.SHEEP, Animal.COW)


@dataclass(frozen=True)
class Character:
    temper: Temper
    face: str
    pitch: float
    """Beside the host's own voice."""
    buzz: float
    """Hertz at which the voice trembles."""


_CHARACTERS = (
    Character(Temper.RASH, "robot-rash", 1.35, 70),
    Character(Temper.SLOW_AT_SUMS, "robot-sums", 0.85, 35),
    Character(Temper.DREAMY, "robot-dreamy", 1.1, 9),
)


def characters(settings: Settings) -> dict[str, Character]:
    """The bots', in seat order. Outside a party they have none."""
    bots = [player.name for player in settings.players if player.bot and settings.party]
    return dict(zip(bots, cycle(_CHARACTERS)))


def faces(settings: Settings) -> list[str]:
    """Each seat's picture. Whoever has picked none gets their seat's, or one that is spare."""
    bots, taken = characters(settings), {player.face for player in settings.players}
    found: list[str] = []
    for seat, player in enumerate(settings.players):
        if player.bot:
            found.append(bots[player.name].face if bots else "robot")
        else:
            liked = (*_BY_SEAT[seat:], *Animal)
            spare = (one for one in liked if one not in taken and one not in found)
            found.append(player.face or next(spare, Animal.PIG))
    return found
