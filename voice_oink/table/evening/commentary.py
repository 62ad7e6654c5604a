"""Gives each of a game's events its words or its sound. At a party, the host knows the game."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from voice_oink.game import events, together
from voice_oink.game.cards import Card, Due, full_deck
from voice_oink.game.history import Chronicle
from voice_oink.game.live import VERDICT, Game
from voice_oink.game.rules import Level
from voice_oink.heard import Reason
from voice_oink.settings import Settings
from voice_oink.sound.speech.chimes import Chime
from voice_oink.sound.speech.effects import robotic
from voice_oink.table.evening import phrases
from voice_oink.table.evening.announcer import Announcer, Line
from voice_oink.table.evening.party import characters
from voice_oink.wording import capital, count

FIRST_CARDS = 8
"""Cards whose clips are made before any cheer's, because the speech engine races the first game."""
PHOTO_FINISH = 100
"""Milliseconds within which the table can't tell by ear who was first. A guess."""
STREAK, FAR_BEHIND, BIG_STACK = 3, 5, 6
"""Stacks, cards and cards. Guesses: each comes up about once in a short game."""
AFTER_CHIME = 0.45
"""Seconds. The host's words wait for the chime, and meanwhile a close second caller is heard."""

# By occasion. Only the winner is ever named, so that no line is at another player's cost.
LINES = {
    "record": ("{}'s best streak!",),
    "photo finish": ("{} by a whisker!", "{} by a nose!"),
    "first stack": ("{}'s first stack!", "{} is off!"),
    "comeback": ("{} catches up!", "Here comes {}!"),
    "streak": ("{} is on fire!", "{} is on a roll!", "{} yet again!"),
    "big stack": ("A big one for {}!", "{} hits the jackpot!"),
    "any": ("{} gets it!", "Nice one {}!", "That's {}'s!", "Well done {}!", "Yes {}!"),
}
NAME_ALONE = "{}!"
OOPS = "Uh uh! Silly me!"
IN_THE_BARN = ("Safe in the barn!", "In it goes!", "Another one is in!")
FOX_STEPS = "The fox takes a step."

_line = partial(Line, of_event=True)


class Commentary:
    def __init__(
        self, announcer: Announcer, script: phrases.Script, settings: Settings, game: Chronicle
    ) -> None:
        self.to_beat: int | None = None
        """The record streak of somebody who plays alone."""
        self._announcer, self._script, self._settings = announcer, script, settings
        self._game, self._deck, self._gentle = game, settings.rules.deck, False
        self._bots = characters(settings)
        self._little = [one.name for one in settings.people if one.level is Level.LITTLE]
        # Whoever plays by ear has no other way to know who won, so the card waits for the words.
        self._by_ear = settings.listening or not settings.speech
        self._used = Counter[str]()
        self._won: events.Won | None = None
        self._margin: int | None = None
        self._unheard: tuple[str, ...] | None = None
        self._back_in: list[str] = []
        self._puzzled = self._mistaken = False

    def card(self, card: Card, *, under: bool = False) -> str:
        return phrases.card(card, self._deck, under=under, gentle=self._gentle)

    def prepare(self, dealt: Iterable[Card]) -> None:
        cards = [self.card(card) for card in dict.fromkeys(dealt)]
        texts = [*cards[:FIRST_CARDS], *self._script.likely(), *cards[FIRST_CARDS:]]
        if self._settings.say_both:
            texts += (self.card(card, under=True) for card in dict.fromkeys(full_deck(self._deck)))
        if self._settings.party:
            texts += [OOPS, *map(_call, self._deck.calls.values())] if self._bots else []
            for line in [NAME_ALONE, *(one for lines in reversed(LINES.values()) for one in lines)]:
                texts += map(line.format, self._script.names.values())
        self._announcer.prepare([phrases.FIRST_CARD, *texts])

    def report(self, event: events.Event) -> None:
        announcer, script = self._announcer, self._script
        if isinstance(event, events.Reveal | events.Paused | events.Corrected | events.Over):
            self._won = None
        match event:
            case events.Reveal():
                self._announce_card(event)
            case events.Won() | events.Tie() | events.Unclaimed():
                self._announce_verdict(event)
            case events.PhotoFinish():
                self._margin = event.margin_ms
            case events.Mistake() if event.player not in (*self._bots, *self._little):
                self._mistaken = True
                announcer.say(_line(script.mistake(event), Chime.MISTAKE, holds=False))
            case events.BackIn():
                self._back_in.append(event.player)
            case events.Ignored(reason=Reason.NOT_UNDERSTOOD):
                if not self._puzzled and not announcer.busy:  # Once a card, so as not to nag.
                    self._puzzled = True
                    announcer.sound(Chime.NOT_UNDERSTOOD)
            case events.Corrected():
                announcer.interrupt(_line(script.correction(event)))
            case events.Paced(automatic=False):
                announcer.say(_line(phrases.pace(event.pace)))
            case events.Over():
                announcer.drop_asides()
                announcer.say(_line(script.result(event), Chime.WON))

    def explain(self, mistakes: Sequence[events.Mistake], due: Due | None, *, taken: bool) -> None:
        """Only once the card is settled, or it would tell the others what to call."""
        bots = [one for one in mistakes if one.player in self._bots]
        if self._by_ear:
            self._announcer.say(*(_line(self._script.mistake(one)) for one in bots))
        if len(bots) < len(mistakes) or not bots:
            self._announcer.say(phrases.reason(due))
        elif not self._by_ear and not taken:
            self._announcer.say(self._as_bot(bots[0].player, OOPS))

    def tick(self, now: float, origin: float) -> None:
        """The host's word on a stack: the occasion's next line that fits, or the name alone."""
        if (won := self._won) and now >= won.decided + AFTER_CHIME:
            self._won, occasion = None, self._occasion(won)
            lines, name = LINES[occasion], self._script.names[won.player]
            turn = self._used[occasion] % len(lines)
            self._used[occasion] += 1
            texts = [line.format(name) for line in lines[turn:] + lines[:turn]]
            next_card = origin + won.decided + VERDICT / 1000
            aside = Line(NAME_ALONE.format(name), holds=False, longer=texts, over_by=next_card)
            self._announcer.say(texts[0] if self._by_ear else aside)

    def _announce_card(self, reveal: events.Reveal) -> None:
        """Nothing here may depend on whether a call is due."""
        chime, late = None if reveal.under else Chime.NEW_STACK, self._settings.listening
        lines = [_line(self.card(reveal.card), chime, holds=False, late_caption=late)]
        if self._settings.say_both and reveal.under:
            lines.append(_line(self.card(reveal.under, under=True), holds=False))
        if self._back_in:
            back = f"Back in: {self._script.who(self._back_in)}."
            lines.append(_line(back, Chime.BACK_IN, holds=False))
        self._announcer.interrupt(*lines)
        self._back_in, self._puzzled, self._mistaken = [], False, False

    def _announce_verdict(self, verdict: events.Taken | events.Unclaimed) -> None:
        announcer = self._announcer
        if self._mistaken:
            announcer.drop_asides()  # The monkey who is being named is still named.
        else:
            announcer.interrupt()
        if not (self._settings.party and isinstance(verdict, events.Won)):
            chime = Chime.WON if isinstance(verdict, events.Taken) else Chime.NOT_UNDERSTOOD
            announcer.say(_line(self._script.verdict(verdict, self._used["plain"]), chime))
            self._used["plain"] += 1
        elif verdict.player in self._bots and not self._by_ear:
            # A bot is heard only now, when it can no longer hide a person's call or prompt one.
            announcer.say(replace(self._as_bot(verdict.player, _call(verdict.call)), holds=False))
        else:
            announcer.sound(Chime.WON)
        if self._settings.party and isinstance(verdict, events.Won):
            self._won = verdict
        if self._settings.listening and isinstance(verdict, events.Taken):
            announcer.say(_line(f"{capital(verdict.why)}. {count(verdict.cards, 'card')}."))
        if verdict.unheard and verdict.unheard != self._unheard:
            announcer.say(_line(f"I couldn't hear {self._script.who(verdict.unheard)}."))
        self._unheard = verdict.unheard

    def _as_bot(self, name: str, text: str) -> Line:
        bot = self._bots[name]
        return _line(text, effect=partial(robotic, pitch=bot.pitch, buzz=bot.buzz))

    def _occasion(self, won: events.Won) -> str:
        name = won.player
        run, leads = self._game.runs(name)[-1], self._game.leads(name)
        level_at = max((at for at, lead in enumerate(leads[:-1]) if lead >= 0), default=0)
        true = {
            "record": name not in self._bots and self.to_beat and run == self.to_beat + 1,
            "photo finish": self._margin is not None and self._margin <= PHOTO_FINISH,
            "first stack": self._game.stats(name).stacks == 1,
            "comeback": leads[-1] >= 0 and min(leads[level_at:]) <= -FAR_BEHIND,
            "streak": run >= STREAK,
            "big stack": won.cards >= BIG_STACK,
        }
        return next((occasion for occasion, so in true.items() if so), "any")


class BarnCommentary(Commentary):
    """For a game together. It names nobody, because it doesn't matter who called."""

    def __init__(
        self, announcer: Announcer, script: phrases.Script, settings: Settings, game: Game
    ) -> None:
        super().__init__(announcer, script, replace(settings, party=False), game.chronicle)
        self._live, self._gentle = game, bool(game.chase and game.chase.gentle)

    def prepare(self, dealt: Iterable[Card]) -> None:
        cards = dict.fromkeys(map(self.card, self._live.rules.all_cards))
        self._announcer.prepare([phrases.FIRST_CARD, *cards, *IN_THE_BARN, FOX_STEPS])

    def report(self, event: events.Event) -> None:
        announcer, chase = self._announcer, self._live.chase
        assert chase
        match event:
            case events.Won() | events.Tie() | events.Corrected(to=str()):
                announcer.interrupt(
                    Line(IN_THE_BARN[len(chase.inside) % len(IN_THE_BARN)], Chime.WON)
                )
                if together.is_slow(chase.barn, self._game.turns[-1]):
                    announcer.say(f"But that was slow. {FOX_STEPS}")
                if self._by_ear:
                    announcer.say(*phrases.chase(chase))
            case events.Corrected():
                announcer.interrupt("That is changed.", *phrases.chase(chase))
            case events.Over() if not event.unfinished:
                announcer.drop_asides()
                announcer.say(Line(phrases.ending(chase), Chime.WON if chase.won else None))
            case events.Over():
                announcer.say(self._script.result(event))
            case events.Mistake():
                pass  # It is explained once the card is over.
            case _:
                super().report(event)

    def explain(self, mistakes: Sequence[events.Mistake], due: Due | None, *, taken: bool) -> None:
        chase, turn = self._live.chase, self._game.turns[-1]
        assert chase
        if chase.gentle or turn.excused:
            self._announcer.say(*[phrases.reason(due)] * bool(due and not taken))
        elif not together.is_slow(chase.barn, turn):
            why = "There was a wrong call too." if taken else phrases.reason(due)
            self._announcer.say(Line(why, Chime.MISTAKE), FOX_STEPS)
            self._announcer.say(*phrases.chase(chase)[1:] * self._by_ear)


def _call(call: str) -> str:
    return f"{capital(call)}!"
