"""The screens of a game together and of the farm, as changes to a view of a race."""

from dataclasses import replace

from voice_oink.game.cards import Animal
from voice_oink.game.farm import NAMES, Harvest, farm
from voice_oink.game.rules import Rules
from voice_oink.game.together import Chase, barn_for
from voice_oink.table.news import FarmView, Lesson

INSIDE = (Animal.COW, Animal.PIG, Animal.SHEEP, Animal.CHICK, Animal.DOG, Animal.DONKEY, Animal.CAT)


def after_games(games, names, **shown):
    harvests = [Harvest(won=True, animals=INSIDE)] * games
    return FarmView(farm(harvests, dict(enumerate(names)), Rules()), is_open=True, **shown)


def family_views(names):
    """By the screen's name: the phase that it is in, and the changes."""
    easy, gentle = Chase(barn_for(5)), Chase(barn_for(5, gentle=True), INSIDE[:2])
    chase = Chase(barn_for(1.8), INSIDE[:3], steps=2)
    won, lost = replace(chase, inside=(*INSIDE, Animal.COW)), replace(chase, steps=4)
    first = after_games(1, (), newcomer=0, answering=(0,))
    return {
        "together, ready": ("ready", {"chase": easy}),
        "lesson": ("playing", {"chase": easy, "lesson": Lesson("", "oink", "3 + 4 = 7")}),
        "together": ("playing", {"chase": chase}),
        "safe": ("won", {"chase": chase}),
        "together, paused": ("paused", {"chase": chase}),
        "gentle": ("playing", {"chase": gentle}),
        "barn full": ("over", {"chase": won, "farm": replace(first, is_open=False)}),
        "fox first": ("over", {"chase": lost}),
        "first animal": ("over", {"chase": won, "farm": first}),
        "half a farm": ("ready", {"chase": easy, "farm": after_games(53, names, newcomer=15)}),
        "full farm": ("ready", {"farm": after_games(5 * len(NAMES), names)}),
    }
