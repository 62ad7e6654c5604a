"""Names in the players' own voices, for those who have agreed that the game may keep one."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from voice_oink.block import RATE, Samples
from voice_oink.heard import Certainty, Utterance
from voice_oink.hearing.voices.takes import MARGIN, Flaw, trim
from voice_oink.settings import Settings
from voice_oink.sound.speech.chimes import Chime
from voice_oink.sound.speech.effects import levelled
from voice_oink.sound.waveform import Waveform
from voice_oink.store.spoken_names import delete_spoken_name, load_spoken_name, save_spoken_name
from voice_oink.table.announcer.announcer import Announcer, Line
from voice_oink.table.announcer.phrases import Script
from voice_oink.table.audio.equipment import Equipment
from voice_oink.table.feedback import STRAYS

PATIENCE = 6.0
"""Seconds of silence after which the game goes on, and asks again another evening. A guess."""
LONGEST = 2.0
"""Seconds. More is a sentence, and would not fit between two cards."""
_CUT = MARGIN - RATE // 30  # Samples of a take's margins that would be a gap in a line.


class OwnNames:
    def __init__(
        self,
        announcer: Announcer,
        script: Script,
        equipment: Equipment,
        store: Callable[[Callable[[], None]], None],
    ) -> None:
        self._announcer, self._script, self._equipment = announcer, script, equipment
        self._store = store
        self._unasked: list[str] = []
        self._asked: str | None = None
        self._quiet_since = math.inf

    @property
    def asking(self) -> bool:
        return self._asked is not None

    def load(self, settings: Settings, notice: Callable[[str], None]) -> None:
        """Whoever no longer agrees has theirs deleted."""
        for player in settings.players:
            if not player.own_name:
                self._store(partial(delete_spoken_name, player.name))
            elif (take := load_spoken_name(player.name, notice)) is not None:
                self._use(player.name, take)
            elif player.listened_to:
                self._unasked.append(player.name)

    def ask(self) -> bool:
        """The next player who has none yet. False if there is none."""
        self._asked = self._unasked.pop(0) if self._unasked else None
        self._quiet_since = self._equipment.source.now()
        if self._asked:
            question = f"{self._script.names[self._asked]}, say your name for me to keep."
            self._announcer.say(Line(question, Chime.YOUR_TURN))
        return self.asking

    def hear(self, said: Utterance, sound: Samples | None, origin: float) -> None:
        name = self._asked
        if not name or sound is None or said.channel != self._equipment.columns[name]:
            return
        if said.reason in STRAYS or self._announcer.was_speaking(origin + said.onset):
            return
        take = trim(np.pad(sound, MARGIN))
        if said.command or any(one.certainty is Certainty.SURE for one in said.candidates):
            self._announcer.say("That could be taken for a call, so I'll say it my way.")
        elif isinstance(take, Flaw) or len(take) > LONGEST * RATE:
            self._announcer.say("I didn't catch that, so I'll say it my way.")
        else:
            self._use(name, take)
            self._store(partial(save_spoken_name, name, take))
            self._announcer.say(f"Hello, {self._script.names[name]}!")
        self.ask()

    def tick(self) -> None:
        now = self._equipment.source.now()
        if self._announcer.busy:
            self._quiet_since = now
        elif self._asked and now - self._quiet_since > PATIENCE:
            self.ask()

    def _use(self, name: str, take: Samples) -> None:
        self._announcer.voicing.names[self._script.names[name]] = Waveform(
            levelled(take[_CUT:-_CUT]), RATE
        )
