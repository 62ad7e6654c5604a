"""What one phone shows. It holds no card, so it can never show one before the table does."""

from voice_oink.game import events
from voice_oink.game.cards import Animal
from voice_oink.game.rules import Penalty
from voice_oink.settings import Settings
from voice_oink.table.evening.party import faces
from voice_oink.table.evening.phrases import ending
from voice_oink.table.news import Phase, View
from voice_oink.ui.page.pages import Message
from voice_oink.ui.page.phones.guests import Guest
from voice_oink.ui.page.pictures import offer
from voice_oink.wording import count, listed

Status = tuple[str, str]
"""Words, and their tone: "good", "bad" or "plain"."""

_NO_SEAT_YET = "A game is on. The table knows that you are waiting."
_BETWEEN = {
    Phase.PRACTICE: "Warming up. Look at the table.",
    Phase.READY: "Get ready!",
    Phase.PAUSED: "Paused",
}


def phone_screen(guest: Guest, place: int | None, view: View | None, settings: Settings) -> Message:
    """`place` is None while they wait for a seat, and `view` while no game is on."""
    player = guest.player
    seat = next((s for s in view.seats if s.name == player.name), None) if view else None
    if place is None:
        text, tone = _NO_SEAT_YET if view else "Finding you a seat…", "plain"
    elif view and seat:
        text, tone = _status(player.name, view)
    else:
        then = "Tap twice for the menu." if player.switch_key else "Wait for the game to start."
        text, tone = f"You're in! {then}", "good"
    meanings = [meaning for _, meaning in player.keys] if place is not None else []
    deck, face = settings.rules.deck, Animal.PIG if place is None else faces(settings)[place]
    pictures = {kind.call: offer(deck, kind) for kind in deck.kinds}
    return {
        "name": player.name,
        "place": place,
        "face": pictures[deck.calls[face]] if face in deck.calls else f"{face}.svg",
        "listens": player.listened_to and place is not None if view else guest.listened_to,
        "buttons": [{"key": meaning, "picture": pictures.get(meaning)} for meaning in meanings],
        "score": seat.score if seat else 0,
        "text": text,
        "tone": tone,
    }


def _status(name: str, view: View) -> Status:
    if view.menu and view.menu.player == name and view.menu.current >= 0:
        return f"Menu: {view.menu.items[view.menu.current]}", "plain"
    if view.phase in _BETWEEN:
        return _BETWEEN[view.phase], "plain"
    if chase := view.chase:
        if view.phase is Phase.OVER:
            return ending(chase), "good" if chase.won else "plain"
        taken = isinstance(view.verdict, events.Taken)
        return ("In the barn!", "good") if taken else ("Watch the cards!", "plain")
    if view.phase is Phase.OVER:
        if name in view.winners:
            return "You win!", "good"
        return f"Game over. Well played, {listed(view.winners) or 'everybody'}!", "plain"
    if mistake := next((one for one in view.mistakes if one.player == name), None):
        monkey = mistake.penalty is Penalty.MONKEY
        return "Oops! Do the monkey." if monkey else "Oops! Not that one.", "bad"
    if view.verdict:
        return _verdict(name, view.verdict)
    if any(seat.name == name and (seat.sitting_out or seat.waiting) for seat in view.seats):
        return "Sit this one out.", "plain"
    return "Watch the cards!", "plain"


def _verdict(name: str, verdict: events.Event) -> Status:
    match verdict:
        case events.Won() if verdict.player == name:
            return f"You take {count(verdict.cards, 'card')}!", "good"
        case events.Won():
            return f"{verdict.player} was first.", "plain"
        case events.Tie() if name in verdict.players:
            return f"Dead heat! You take {count(verdict.cards, 'card')}.", "good"
        case events.Tie():
            return f"{listed(verdict.players)} were first.", "plain"
        case events.Corrected(to=str(to)):
            return ("The stack is yours!", "good") if to == name else (f"{to} gets it.", "plain")
        case events.Corrected():
            return "That was taken back.", "plain"
    return "Who was that? The stack stays.", "plain"
