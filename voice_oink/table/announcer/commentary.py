"""Giving each of a game's events its words or its sound."""

from functools import partial

from voice_oink.game import events
from voice_oink.game.cards import Card, Due, full_deck
from voice_oink.heard import Reason
from voice_oink.settings import Settings
from voice_oink.sound.speech.chimes import Chime
from voice_oink.table.announcer import phrases
from voice_oink.table.announcer.announcer import Announcer, Line
from voice_oink.table.characters import characters
from voice_oink.wording import count

_line = partial(Line, of_event=True)

FIRST_CARDS = 8
"""Cards whose clips are made before any cheer's: on a first evening the engine races the game. A
guess at how many come before the first stack is won."""


class Commentary:
    def __init__(
        self, announcer: Announcer, script: phrases.Script, settings: Settings, deck: list[Card]
    ) -> None:
        self._announcer, self._script, self._settings = announcer, script, settings
        self._stacks = 0
        self._unheard: tuple[str, ...] | None = None
        self._puzzled = False
        self._mistaken = False
        self._back_in: list[str] = []
        cards = [phrases.card(card) for card in dict.fromkeys(deck)]
        under = map(phrases.card_under, dict.fromkeys(full_deck())) if settings.say_both else ()
        announcer.prepare([*cards[:FIRST_CARDS], *script.likely(), *cards[FIRST_CARDS:], *under])

    def report(self, event: events.Event) -> None:
        announcer, script = self._announcer, self._script
        match event:
            case events.Reveal():
                self._announce_card(event)
            case events.Won() | events.Tie() | events.Unclaimed():
                self._announce_verdict(event)
            case events.Mistake() if event.player not in characters(self._settings):
                self._mistaken = True
                announcer.say(_line(script.mistake(event), Chime.MISTAKE, holds=False))
            case events.BackIn():
                self._back_in.append(event.player)
            case events.Ignored(reason=Reason.NOT_UNDERSTOOD):
                self._puzzle()
            case events.Corrected():
                announcer.interrupt(_line(script.correction(event)))
            case events.Paced(automatic=False):
                announcer.say(_line(phrases.pace(event.pace)))
            case events.Over():
                announcer.drop_asides()
                announcer.say(_line(script.result(event), Chime.WON))

    def explain(self, due: Due | None) -> None:
        """Only once the card is settled, or it would tell the others what to call."""
        self._announcer.say(Line(phrases.reason(due)))

    def _announce_card(self, reveal: events.Reveal) -> None:
        """Nothing here may depend on whether a call is due."""
        settings, announcer = self._settings, self._announcer
        chime = None if reveal.under else Chime.NEW_STACK
        late = settings.listening
        lines = [_line(phrases.card(reveal.card), chime, holds=False, late_caption=late)]
        if settings.say_both and reveal.under:
            lines.append(_line(phrases.card_under(reveal.under), holds=False))
        if self._back_in:
            back = f"Back in: {self._script.who(self._back_in)}."
            lines.append(_line(back, Chime.BACK_IN, holds=False))
        announcer.interrupt(*lines)
        self._back_in, self._puzzled, self._mistaken = [], False, False

    def _announce_verdict(self, verdict: events.Won | events.Tie | events.Unclaimed) -> None:
        announcer = self._announcer
        if self._mistaken:
            announcer.drop_asides()  # The monkey who is being named is still named.
        else:
            announcer.interrupt()
        taken = not isinstance(verdict, events.Unclaimed)
        chime = Chime.WON if taken else Chime.NOT_UNDERSTOOD
        if not (self._settings.party and isinstance(verdict, events.Won)):  # `Banter` has those.
            announcer.say(_line(self._script.verdict(verdict, self._stacks), chime))
        if self._settings.listening and not isinstance(verdict, events.Unclaimed):
            announcer.say(_line(f"{verdict.why.capitalize()}. {count(verdict.cards, 'card')}."))
        if verdict.unheard and verdict.unheard != self._unheard:
            announcer.say(_line(f"I couldn't hear {self._script.who(verdict.unheard)}."))
        self._stacks, self._unheard = self._stacks + 1, verdict.unheard

    def _puzzle(self) -> None:
        """Once a card at most, so that a chatty table isn't nagged."""
        if not self._puzzled and not self._announcer.busy:
            self._puzzled = True
            self._announcer.sound(Chime.NOT_UNDERSTOOD)
