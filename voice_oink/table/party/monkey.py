"""The monkey, who dances until "uh uh" is heard. Times are on the game's clock."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from voice_oink.game.events import Corrected, Event, Mistake, Over, Paused, Press
from voice_oink.game.rules import Penalty
from voice_oink.heard import Utterance
from voice_oink.settings import Settings, UhUh
from voice_oink.sound.speech.music import cheer
from voice_oink.table.announcer.announcer import Announcer, Line
from voice_oink.table.audio.equipment import Equipment
from voice_oink.table.feedback import STRAYS

PATIENCE = 4.5
"""Seconds from a mistake: time to hear who the monkey is, and to answer. The rest of the card
takes a part of them."""
CHEERED_FOR = 1.0
"""Seconds: as long as the cheer."""
MOST_UNANSWERED = 2
"""Dances in a row, after which a player is excused for the evening without having to ask."""

LESSON = "Monkeys say uh uh!"
_BRAVO = "What a monkey!"


@dataclass(frozen=True)
class _Dance:
    since: float
    until: float


class Monkey:
    def __init__(self, announcer: Announcer, settings: Settings, equipment: Equipment) -> None:
        self._announcer = announcer
        self._columns = equipment.columns
        self._ways: Mapping[str, UhUh] = {
            p.name: p.uh_uh if equipment.recogniser.hears_words else UhUh.ANY_SOUND
            for p in settings.players
            if p.uh_uh is not UhUh.EXCUSED and p.listened_to
        }
        self._unanswered: Counter[str] = Counter()
        self._lesson: Line | None = None
        self._dances: dict[str, _Dance] = {}
        self._cheered: dict[str, float] = {}
        self._now = 0.0

    @property
    def dancing(self) -> tuple[str, ...]:
        return tuple(self._dances)

    @property
    def cheered(self) -> tuple[str, ...]:
        return tuple(self._cheered)

    def note(self, event: Event) -> None:
        match event:
            case Mistake(penalty=Penalty.MONKEY) if self._is_asked(event.player):
                self._dances[event.player] = _Dance(self._now, self._now + PATIENCE)
                if not self._lesson and self._ways[event.player] is UhUh.SAID:
                    self._lesson = Line(LESSON, holds=False)
                    self._announcer.say(self._lesson)
            case Press() if event.player in self._dances:
                self._answered(event.player)
            case Corrected() | Paused() | Over():
                self._dances, self._cheered = {}, {}

    def hear(self, said: Utterance, origin: float) -> None:
        """`origin` is the source's time at the game's zero."""
        if said.reason in STRAYS or self._announcer.was_saying(self._lesson, origin + said.onset):
            return
        for name, dance in list(self._dances.items()):
            theirs = self._columns[name] == said.channel and said.onset >= dance.since
            own_sound = said.one_sound and said.voice == name
            if theirs and (said.uh_uh or own_sound or self._ways[name] is UhUh.ANY_SOUND):
                self._answered(name)

    def tick(self, now: float) -> None:
        self._now = now
        self._unanswered.update(name for name, dance in self._dances.items() if now >= dance.until)
        self._dances = {name: dance for name, dance in self._dances.items() if now < dance.until}
        self._cheered = {name: until for name, until in self._cheered.items() if now < until}

    def _is_asked(self, name: str) -> bool:
        return name in self._ways and self._unanswered[name] < MOST_UNANSWERED

    def _answered(self, name: str) -> None:
        del self._dances[name], self._unanswered[name]
        self._cheered[name] = self._now + CHEERED_FOR
        self._announcer.drop_asides()
        self._announcer.say(Line(_BRAVO, holds=False, sound=cheer()))
