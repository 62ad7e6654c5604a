"""The game's last verdicts as a spoken menu, from which any can be corrected or saved."""

from collections.abc import Callable
from functools import partial

from voice_oink.game.review import Review
from voice_oink.table.announcer.phrases import Script
from voice_oink.table.menu import BACK, Item, Listing
from voice_oink.table.play.live_game import LiveGame

Then = Callable[[Callable[[], object]], None]
"""Closes the menu, and does this."""


def verdict_menu(game: LiveGame, script: Script, then: Then) -> Listing:
    def about(review: Review) -> Listing:
        ruled, jobs = review.ruled, dict[str, Callable[[], None]]()
        if review.undo:
            jobs[script.undoing(review)] = partial(game.correct, None, ruled)
        if review.redo:
            jobs[script.redoing(review)] = partial(game.correct, None, ruled, redo=True)
        for name in review.give_to:
            jobs[f"Give it to {script.names[name]}"] = partial(game.correct, name, ruled)
        if ruled.of in game.view().savable:
            jobs["Save the round"] = partial(game.save, ruled.of)
        items = [Item(text, partial(then, job)) for text, job in jobs.items()]
        back = Item(BACK, partial(verdict_menu, game, script, then))
        return Listing(f"{script.review(review)}.", [*items, back])

    items = [
        Item(f"{number}. {script.review(review)}", partial(about, review))
        for number, review in enumerate(game.view().reviews, 1)
    ]
    return Listing(
        "The last verdicts.", [*items, Item("None of these", partial(then, lambda: None))]
    )
