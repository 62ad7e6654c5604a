"""A game's events as plain lines, for a pipe, a screen reader or a replay."""

from collections.abc import Mapping

from voice_oink.game import events
from voice_oink.game.rules import Penalty
from voice_oink.settings import Entrant, Settings
from voice_oink.table.evening.phrases import pace
from voice_oink.ui.console import plain
from voice_oink.wording import count, listed

GIVE_KEYS = tuple("567890")
"""By seat, the key that gives a player the stack on which their call was not understood."""


def line(event: events.Event) -> str | None:
    """The event in one line that is safe to print, or None if it isn't worth one."""
    text = _verdict(event) or _course(event)
    if isinstance(event, events.Won | events.Tie | events.Unclaimed) and event.unheard:
        text = f"{text}. Not heard: {listed(event.unheard)}"
    return plain(text) if text else None


def _verdict(event: events.Event) -> str | None:
    match event:
        case events.Won():
            return f"{event.player} takes {count(event.cards, 'card')} with {_right(event)}"
        case events.Tie():
            each = count(event.cards, "card")
            return f"Dead heat: {listed(event.players)} take {each} each with {_right(event)}"
        case events.Unclaimed():
            return f"Somebody called {_right(event)}, but it isn't known who: the stack stays"
        case events.Mistake():
            return f"{event.player}'s {event.call} is a mistake{_cost(event)}"
        case events.PhotoFinish() if len(event.places) > 1:
            return "Photo finish: " + ", ".join(_place(place) for place in event.places)
        case events.Corrected():
            whose = f"{listed(event.players)}'s" if event.players else "the"
            what = "mistake" if event.pardon or event.mistake else "stack"
            fate = f"goes to {event.to}" if event.to else "is taken back"
            if event.back_to:
                fate = "counts again" if event.mistake else f"goes back to {listed(event.back_to)}"
            return f"Corrected: {whose} {what} {fate}. {_scores(event.scores)}"
    return None


def _course(event: events.Event) -> str | None:
    match event:
        case events.Reveal():
            shown = f"{event.card} on {event.under}" if event.under else str(event.card)
            return f"{event.player} turns up {shown}" if event.player else f"Card: {shown}"
        case events.Paused():
            return "Paused"
        case events.Resumed():
            return "Playing again"
        case events.Paced(automatic=False):
            return pace(event.pace).rstrip(".")
        case events.BackIn():
            return f"{event.player} is back in"
        case events.Handicaps():
            given = [f"{name} {wait:.1f} s" for name, wait in event.seconds.items() if wait]
            return f"Handicaps: {', '.join(given) or 'none'}"
        case events.Over() if not event.winners:
            return "Game over. It was played together."
        case events.Over():
            return f"Game over. {_scores(event.scores)}. {result(event)}"
    return None


def result(over: events.Over) -> str:
    if over.unfinished:
        return "It was not played to its end."
    if not any(over.scores.values()):
        return "Nobody took a card."
    winners = over.winners
    return f"{listed(winners)} {'wins' if len(winners) == 1 else 'share the win'}!"


def command_legend(settings: Settings) -> str:
    keys = (f"{key.capitalize()} {command}" for command, key in settings.keys.items())
    return f"{', '.join(keys)}, {GIVE_KEYS[0]} to {GIVE_KEYS[-1]} that seat's call was right"


def key_legend(player: Entrant) -> str:
    keys = (f"{key.capitalize()} {call}" for call, key in player.call_keys.items())
    return f"{player.name}: {', '.join(keys)}"


def _right(verdict: events.Won | events.Tie | events.Unclaimed) -> str:
    return f"{verdict.call} ({verdict.why})" if verdict.why else verdict.call


def _cost(mistake: events.Mistake) -> str:
    if mistake.penalty is Penalty.DISCARD:
        return ": one score card goes"
    if mistake.penalty is Penalty.NONE:
        return ""
    sits_out = f", and sit out {count(mistake.sits_out, 'card')}" if mistake.sits_out else ""
    return f": do the monkey{sits_out}"


def _place(place: events.Place) -> str:
    gap = f" {place.gap_ms:+d} ms" if place.gap_ms else ""
    return f"{place.player or 'somebody'} {place.call}{gap}{'' if place.right else ' (wrong)'}"


def _scores(scores: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {score}" for name, score in scores.items())
