"""The host's word on each stack. It knows the game, and gives way to the next card."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import partial

from voice_oink.game.cards import CALLS
from voice_oink.game.events import Event, Mistake, PhotoFinish, Won
from voice_oink.game.form import Chronicle
from voice_oink.game.live import VERDICT
from voice_oink.settings import Settings
from voice_oink.sound.speech.chimes import Chime
from voice_oink.sound.speech.effects import robotic
from voice_oink.table.announcer.announcer import Announcer, Line
from voice_oink.table.announcer.phrases import Script
from voice_oink.table.characters import characters

PHOTO_FINISH = 100
"""Milliseconds within which the table can't tell by ear who was first. A guess."""
STREAK, FAR_BEHIND, BIG_STACK = 3, 5, 6
"""Stacks, cards and cards. Guesses: each comes up about once in a short game."""
AFTER_CHIME = 0.45
"""Seconds. The words wait for the chime, and meanwhile a close second caller is heard."""


class Occasion(Enum):
    RECORD = auto()
    PHOTO_FINISH = auto()
    FIRST_STACK = auto()
    COMEBACK = auto()
    STREAK = auto()
    BIG_STACK = auto()
    ANY = auto()


# Only the winner is ever named, so that no line is at another player's cost.
LINES: Mapping[Occasion, tuple[str, ...]] = {
    Occasion.RECORD: ("{}'s best streak!",),
    Occasion.PHOTO_FINISH: ("{} by a whisker!", "{} by a nose!"),
    Occasion.FIRST_STACK: ("{}'s first stack!", "{} is off!"),
    Occasion.COMEBACK: ("{} catches up!", "Here comes {}!"),
    Occasion.STREAK: ("{} is on fire!", "{} is on a roll!", "{} yet again!"),
    Occasion.BIG_STACK: ("A big one for {}!", "{} hits the jackpot!"),
    Occasion.ANY: ("{} gets it!", "Nice one {}!", "That's {}'s!", "Well done {}!", "Yes {}!"),
}
NAME_ALONE = "{}!"
OOPS = "Uh uh! Silly me!"


class Banter:
    def __init__(
        self, announcer: Announcer, script: Script, settings: Settings, chronicle: Chronicle
    ) -> None:
        self.to_beat: int | None = None
        """The record streak of somebody who plays alone."""
        self._announcer, self._script, self._chronicle = announcer, script, chronicle
        self._bots = characters(settings)
        # Whoever plays by ear has no other way to know who won.
        self._holds = settings.listening or not settings.speech
        self._used: Counter[Occasion] = Counter()
        self._won: Won | None = None
        self._margin: int | None = None

    def prepare(self) -> None:
        wordings = [NAME_ALONE, *(line for lines in [*LINES.values()][::-1] for line in lines)]
        calls = [OOPS, *map(_call, CALLS.values())] if self._bots else []
        names = self._script.names.values()
        self._announcer.prepare([*calls, *(line.format(n) for line in wordings for n in names)])

    def note(self, event: Event) -> None:
        if isinstance(event, Won):
            self._won, self._margin = event, None
            self._sound_of(event)
        elif isinstance(event, PhotoFinish):
            self._margin = event.margin_ms

    def own_up(self, mistakes: Sequence[Mistake]) -> bool:
        """Once the card is settled. True if only bots erred, who need not be told why."""
        bots = [one for one in mistakes if one.player in self._bots]
        if bots and self._holds:
            self._announcer.say(*(Line(self._script.mistake(one), of_event=True) for one in bots))
        elif len(bots) == len(mistakes) > 0 and not self._chronicle.is_taken:
            self._announcer.say(self._as_bot(bots[0].player, OOPS))
        return len(bots) == len(mistakes) > 0

    def hush(self) -> None:
        self._won = None

    def tick(self, now: float) -> None:
        """`now` is on the game's clock."""
        if (won := self._won) and now >= won.decided + AFTER_CHIME:
            self._won = None
            left = won.decided + VERDICT / 1000 - now
            self._announcer.say(Line(self._words(won, left), holds=self._holds))

    def _sound_of(self, won: Won) -> None:
        """A bot is heard only now, when it can no longer hide a person's call or prompt one."""
        if won.player in self._bots and not self._holds:
            self._announcer.say(replace(self._as_bot(won.player, _call(won.call)), holds=False))
        else:
            self._announcer.sound(Chime.WON)

    def _as_bot(self, name: str, text: str) -> Line:
        bot = self._bots[name]
        return Line(text, of_event=True, effect=partial(robotic, pitch=bot.pitch, buzz=bot.buzz))

    def _words(self, won: Won, seconds: float) -> str:
        """The occasion's next line that is over in time, or else the name alone."""
        occasion, name = self._occasion(won), self._script.names[won.player]
        lines, turn = LINES[occasion], self._used[occasion]
        self._used[occasion] += 1
        texts = (lines[(turn + on) % len(lines)].format(name) for on in range(len(lines)))
        fitting = (text for text in texts if self._holds or self._announcer.fits(text, seconds))
        return next(fitting, NAME_ALONE.format(name))

    def _occasion(self, won: Won) -> Occasion:
        name, chronicle = won.player, self._chronicle
        run, gaps = chronicle.run(name), chronicle.gaps(name)
        level_at = max((at for at, gap in enumerate(gaps[:-1]) if gap >= 0), default=0)
        true = {
            Occasion.RECORD: name not in self._bots and self.to_beat and run == self.to_beat + 1,
            Occasion.PHOTO_FINISH: self._margin is not None and self._margin <= PHOTO_FINISH,
            Occasion.FIRST_STACK: chronicle.form(name).stacks == 1,
            Occasion.COMEBACK: gaps[-1] >= 0 and min(gaps[level_at:]) <= -FAR_BEHIND,
            Occasion.STREAK: run >= STREAK,
            Occasion.BIG_STACK: won.cards >= BIG_STACK,
        }
        return next((occasion for occasion, so in true.items() if so), Occasion.ANY)


def _call(call: str) -> str:
    return f"{call.capitalize()}!"
