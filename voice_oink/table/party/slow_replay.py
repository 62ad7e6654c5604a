"""The slow replay: the first two shouts for a stack, slowed down on one line of time."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from voice_oink.block import RATE, Samples
from voice_oink.game.events import Event, PhotoFinish, Reveal, ms
from voice_oink.game.form import Chronicle
from voice_oink.heard import Utterance
from voice_oink.hearing.detect.isolation import LEAD_IN
from voice_oink.sound.speech.effects import SLOWED, slow_motion
from voice_oink.table.announcer.announcer import Announcer, Line
from voice_oink.table.announcer.phrases import Script
from voice_oink.table.party_view import Lane, SlowReplayView
from voice_oink.wording import count

CLOSE = 500
"""Milliseconds. Everybody has heard who was first when the gap is longer."""
BEFORE, SHOUT = 0.1, 0.45
"""Seconds played before the first shout, and of each. Its beginning is what is in dispute."""
STEPS = 120
"""Of an outline: a step is then about 5 ms."""
RECENT = 24
"""Sounds kept for a verdict that is still to come: four from each seat."""


@dataclass(frozen=True)
class _Race:
    card: float
    players: tuple[str, ...]
    gap_ms: int
    shouts: tuple[Samples, ...]
    held: bool
    """Whether a handicap held the first of them back."""


class SlowReplay:
    """The shouts are only ever in memory, and go with the game."""

    def __init__(self, announcer: Announcer, script: Script, columns: Mapping[str, int]) -> None:
        self._announcer, self._script, self._columns = announcer, script, columns
        self._sounds: deque[tuple[Utterance, Samples]] = deque(maxlen=RECENT)
        self._card = 0.0
        self._races: dict[float, _Race] = {}
        self._lines: tuple[Line, ...] = ()
        self._view: SlowReplayView | None = None

    @property
    def possible(self) -> bool:
        return bool(self._races)

    def view(self) -> SlowReplayView | None:
        saying = self._announcer.saying
        if self._view and saying and any(saying is line for line in self._lines):
            return replace(self._view, playing=saying.sound is not None)
        return None

    def hear(self, said: Utterance, sound: Samples | None) -> None:
        if sound is not None:
            self._sounds.append((said, sound[LEAD_IN : LEAD_IN + round(SHOUT * RATE)].copy()))

    def note(self, event: Event) -> None:
        if isinstance(event, Reveal):
            self._card = event.at
        elif isinstance(event, PhotoFinish):
            right = sorted((p.time, p.player, p.held) for p in event.places if p.right and p.player)
            if len(right) > 1:
                (first, one, held), (second, other, _) = right[:2]
                shouts = (self._shout(one, first), self._shout(other, second))
                self._races[self._card] = _Race(
                    self._card, (one, other), ms(second - first), shouts, held
                )

    def play_last(self) -> None:
        self._announcer.interrupt()
        self._play(self._races[max(self._races)], "The slow replay!")

    def play_closest(self, chronicle: Chronicle) -> None:
        """Of those that had a shout in them, and that nobody has corrected."""
        races = [race for race in self._races.values() if any(map(len, race.shouts))]
        races = [race for race in races if race.gap_ms <= CLOSE and chronicle.stands(race.card)]
        if races:
            self._play(min(races, key=lambda race: race.gap_ms), "Here is the closest finish!")

    def _shout(self, player: str, time: float) -> Samples:
        for said, sound in self._sounds:
            theirs = said.channel == self._columns.get(player)
            if theirs and abs(ms(said.onset) - ms(self._card + time)) <= 1:
                return sound
        return np.zeros(0, np.float32)

    def _play(self, race: _Race, title: str) -> None:
        # A long gap is shortened to the ear and the eye. The words give it in full.
        onsets = (BEFORE, BEFORE + min(race.gap_ms, CLOSE) / 1000)
        seconds = onsets[1] + SHOUT
        lanes = tuple(
            Lane(player, onset, outline(shout, onset, seconds))
            for player, onset, shout in zip(race.players, onsets, race.shouts, strict=True)
        )
        self._view = SlowReplayView(lanes, race.gap_ms, seconds, SLOWED)
        first, who = self._script.names[race.players[0]], self._script.who(race.players)
        outcome = f"{first} was first, by {count(race.gap_ms, 'millisecond')}"
        outcome += ", but gave a head start." if race.held else "."
        self._lines = (
            Line(title),
            Line(
                f"{who}, slowed down.", sound=slow_motion([*zip(onsets, race.shouts, strict=True)])
            ),
            Line(outcome if race.gap_ms else f"{who} began at the very same moment."),
        )
        self._announcer.say(*self._lines)


def outline(shout: Samples, onset: float, seconds: float) -> tuple[float, ...]:
    if not shout.any():
        return ()
    line = np.zeros(round(seconds * RATE) + 1, np.float32)
    line[round(onset * RATE) :][: len(shout)] = np.abs(shout) / np.abs(shout).max()
    return tuple(round(float(step.max()), 2) for step in np.array_split(line, STEPS))
