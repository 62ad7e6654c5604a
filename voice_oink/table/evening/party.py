"""What a party adds to a game: faces, the bots' characters, the monkey and the slow replay.

They only speak and hold the next card back, so the referee never sees them. Times are the game's.
"""

from collections import Counter, deque
from collections.abc import Callable
from dataclasses import replace
from itertools import cycle
from typing import NamedTuple

import numpy as np

from voice_oink.block import RATE, Samples
from voice_oink.game import events
from voice_oink.game.bots import Temper
from voice_oink.game.cards import Animal
from voice_oink.game.rules import Penalty
from voice_oink.heard import Utterance
from voice_oink.hearing.detect.tape import LEAD_IN
from voice_oink.settings import Settings, UhUh
from voice_oink.sound.speech.effects import SLOWED, slow_motion
from voice_oink.sound.speech.music import cheer
from voice_oink.table.evening.announcer import Announcer, Line
from voice_oink.table.evening.seating import Seating
from voice_oink.table.feedback import STRAYS
from voice_oink.table.news import Lane, SlowReplayView
from voice_oink.wording import count

PATIENCE, CHEERED_FOR = 4.5, 1.0
"""Seconds from a mistake in which to hear who the monkey is and to answer, and of the cheer."""
MOST_UNANSWERED = 2
"""Dances in a row, after which a player is excused without having to ask."""
LESSON = "Monkeys say uh uh!"

CLOSE = 500
"""Milliseconds. Everybody has heard who was first when the gap is longer."""
BEFORE, SHOUT = 0.1, 0.45
"""Seconds played before the first shout, and of each. Its beginning is what is in dispute."""
STEPS = 120
"""Of a shout's outline: a step is then about 5 ms."""
RECENT = 24
"""Sounds kept for a verdict that is still to come: four from each seat."""

_BY_SEAT = (Animal.PIG, Animal.CAT, Animal.DOG, Animal.CHICK, Animal.SHEEP, Animal.COW)


class Character(NamedTuple):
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
    dealt, found = settings.rules.dealt, list[str]()
    for seat, player in enumerate(settings.players):
        spare = (one for one in (*_BY_SEAT[seat:], *dealt) if one in {*dealt} - {*taken, *found})
        robot = bots[player.name].face if player.name in bots else "robot"
        found.append(robot if player.bot else player.face or next(spare, dealt[-1]))
    return found


class Monkey:
    """A player who has made a mistake dances until "uh uh" is heard."""

    def __init__(self, announcer: Announcer, seating: Seating, *, hears_words: bool) -> None:
        self.dancing: dict[str, float] = {}
        self.cheered: dict[str, float] = {}
        """Both give the time at which it began, by player."""
        self._announcer, self._columns = announcer, seating.columns
        self._ways = {
            p.name: p.uh_uh if hears_words else UhUh.ANY_SOUND
            for p in seating.settings.players
            if p.uh_uh is not UhUh.EXCUSED and p.listened_to
        }
        self._unanswered = Counter[str]()
        self._taught = False
        self._now = 0.0

    def note(self, event: events.Event) -> None:
        match event:
            case events.Mistake(name, penalty=Penalty.MONKEY) if name in self._ways:
                if self._unanswered[name] < MOST_UNANSWERED:
                    self.dancing[name] = self._now
                if not self._taught and self._ways[name] is UhUh.SAID:
                    self._taught = True
                    self._announcer.say(Line(LESSON, holds=False))
            case events.Press() if event.player in self.dancing:
                self._answered(event.player)
            case events.Corrected() | events.Paused() | events.Over():
                self.dancing, self.cheered = {}, {}

    def hear(self, said: Utterance, origin: float) -> None:
        if said.reason in STRAYS or self._announcer.may_have_echoed(origin + said.onset, ["uh uh"]):
            return
        for name, since in list(self.dancing.items()):
            theirs = self._columns[name] == said.channel and said.onset >= since
            own_sound = said.one_sound and said.voice == name
            if theirs and (said.uh_uh or own_sound or self._ways[name] is UhUh.ANY_SOUND):
                self._answered(name)

    def tick(self, now: float) -> None:
        self._now = now
        self._unanswered.update(name for name, at in self.dancing.items() if now >= at + PATIENCE)
        self.dancing = {name: at for name, at in self.dancing.items() if now < at + PATIENCE}
        self.cheered = {name: at for name, at in self.cheered.items() if now < at + CHEERED_FOR}

    def _answered(self, name: str) -> None:
        del self.dancing[name], self._unanswered[name]
        self.cheered[name] = self._now
        self._announcer.drop_asides()
        self._announcer.say(Line("What a monkey!", holds=False, sound=cheer()))


class _Race(NamedTuple):
    first: events.Place
    second: events.Place
    shouts: tuple[Samples, Samples]
    dead_heat: bool

    @property
    def gap_ms(self) -> int:
        return events.ms(self.second.time - self.first.time)


class SlowReplay:
    """The first two shouts for a stack, slowed down. They are only ever in memory."""

    def __init__(self, announcer: Announcer, seating: Seating) -> None:
        self.races: dict[float, _Race] = {}
        """By their cards."""
        self._announcer, self._script, self._columns = announcer, seating.script, seating.columns
        self._sounds: deque[tuple[Utterance, Samples]] = deque(maxlen=RECENT)
        self._card = self._seen = self._last_stack = 0.0
        self._level: tuple[str, ...] = ()
        self._lines: tuple[Line, ...] = ()
        self._view = SlowReplayView((), 0, 0, SLOWED)

    def view(self) -> SlowReplayView | None:
        line = self._announcer.saying
        return (
            replace(self._view, playing=bool(line.sound)) if line and line in self._lines else None
        )

    def hear(self, said: Utterance, sound: Samples | None) -> None:
        if sound is not None:
            self._sounds.append((said, sound[LEAD_IN : LEAD_IN + round(SHOUT * RATE)].copy()))

    def note(self, event: events.Event) -> None:
        match event:
            case events.Reveal():
                self._card, self._seen, self._level = event.at, event.at + (event.lag or 0), ()
            case events.Tie():
                self._level = event.players
            case events.Corrected(to=str(), of=float(card)):
                self._last_stack = max(self._last_stack, card)
            case events.PhotoFinish():
                self._last_stack = self._card
                right = sorted((one for one in event.places if one.right), key=lambda p: p.time)
                if len(right) > 1 and right[0].player and right[1].player:
                    shouts = self._shout(right[0]), self._shout(right[1])
                    level = {right[0].player, right[1].player} <= set(self._level)
                    self.races[self._card] = _Race(right[0], right[1], shouts, level)

    def play_last(self) -> None:
        if race := self.races.get(self._last_stack):
            self._play(race, "The slow replay!")
        else:
            self._announcer.say("There was no race for the last stack.")

    def play_closest(self, stands: Callable[[float], bool]) -> None:
        """Of those that had a shout in them, and whose verdict nobody has corrected."""
        races = (race for card, race in self.races.items() if race.gap_ms <= CLOSE and stands(card))
        if heard := [race for race in races if any(map(len, race.shouts))]:
            self._play(min(heard, key=lambda race: race.gap_ms), "Here is the closest finish!")

    def _shout(self, place: events.Place) -> Samples:
        for said, sound in self._sounds:
            theirs = said.channel == self._columns.get(place.player or "")
            if theirs and abs(events.ms(said.onset - self._seen - place.time)) <= 1:
                return sound
        return np.zeros(0, np.float32)

    def _play(self, race: _Race, title: str) -> None:
        # A long gap is shortened to the ear and the eye. The words give it in full.
        onsets = (BEFORE, BEFORE + min(race.gap_ms, CLOSE) / 1000)
        seconds, players = onsets[1] + SHOUT, [str(race.first.player), str(race.second.player)]
        shouts = list(zip(onsets, race.shouts, strict=True))
        lanes = (
            Lane(p, at, outline(s, at, seconds)) for p, (at, s) in zip(players, shouts, strict=True)
        )
        self._view = SlowReplayView(tuple(lanes), race.gap_ms, seconds, SLOWED, race.dead_heat)
        who, gap = self._script.who(players), count(race.gap_ms, "millisecond")
        outcome = f"{self._script.names[players[0]]} was first, by {gap}"
        outcome += ", but gave a head start." if race.first.held else "."
        if race.dead_heat or not race.gap_ms:
            outcome = "A dead heat! It was too close to say who was first."
        slowed = Line(f"{who}, slowed down.", sound=slow_motion(shouts))
        self._lines = Line(title), slowed, Line(outcome)
        self._announcer.say(*self._lines)


def outline(shout: Samples, onset: float, seconds: float) -> tuple[float, ...]:
    if not shout.any():
        return ()
    line = np.zeros(round(seconds * RATE) + 1, np.float32)
    line[round(onset * RATE) :][: len(shout)] = np.abs(shout) / np.abs(shout).max()
    return tuple(round(float(step.max()), 2) for step in np.array_split(line, STEPS))
