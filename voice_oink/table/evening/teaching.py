"""Taking a player's voice at a microphone: their takes of each sound, and their spoken name."""

from collections.abc import Sequence

import numpy as np

from voice_oink.block import RATE, Samples
from voice_oink.heard import Certainty, Heard, Utterance
from voice_oink.hearing.voices.takes import MARGIN
from voice_oink.hearing.voices.voice import TAKES_NEEDED, Voice
from voice_oink.settings import Entrant
from voice_oink.sound.live.trouble import OUT_OF_PLAY, Fault, Trouble
from voice_oink.sound.speech.chimes import Chime
from voice_oink.table.enroll.enrollment import Enrollment, Feedback, Save
from voice_oink.table.enroll.learning import as_take
from voice_oink.table.enroll.take_catcher import Spoiled
from voice_oink.table.evening.announcer import Line
from voice_oink.table.evening.effects import SaveName
from voice_oink.table.evening.stage import BaseStage, StageContext
from voice_oink.table.feedback import STRAYS
from voice_oink.table.news import Phase, Teaching, View

ROOM_FOR_MORE = 0.5
"""Seconds that an answer waits to be spoken, so as not to spoil a quick next take. A guess."""
NAME_WAIT = 6.0
"""Seconds of silence after which the host does without a spoken name."""
LONGEST_NAME = 2.0
"""Seconds. More is a sentence, and would not fit between two cards."""


class Teacher:
    """Answers are shown at once, and spoken when the player has stopped."""

    def __init__(
        self,
        context: StageContext,
        player: Entrant,
        labels: Sequence[str],
        voice: Voice | None,
        save: Save,
    ) -> None:
        """It listens at this player's microphone, for what the `voice` lacks."""
        self.player, self._world, self._announcer = player, context.world, context.announcer
        self.enrollment = Enrollment(voice, labels, self._world.network, save)
        self._unsaid: str | None = self.enrollment.prompt
        self._says_at, self._sounding = 0.0, False
        self._asked_for = self.enrollment.label

    def view(self, *, listening: bool) -> Teaching:
        now, told = self.enrollment, self.enrollment.feedback
        takes = now.label or "", now.have, TAKES_NEEDED
        return Teaching(self.player.name, *takes, now.prompt, told.text, told.odd, listening)

    def hear(self, found: Sequence[Samples | Spoiled], *, sounding: bool) -> None:
        """What has just ended, and whether another sound is being made."""
        enrollment = self.enrollment
        self._sounding = sounding
        for one in found:
            if enrollment.label != self._asked_for or enrollment.done:
                # An extra take must not count for the next sound, which hasn't been asked for yet.
                enrollment.feedback = Feedback("I have enough of that one.")
            elif not isinstance(one, Spoiled):
                self._announcer.interrupt()
                answer = enrollment.offer(one)
                self._answer(f"{answer.text} {enrollment.prompt}" if answer.kept else answer.text)
            elif enrollment.feedback.text != one:  # Repeating it could answer our own echo.
                enrollment.feedback = Feedback(one)
                self._answer(one)

    def skip(self, *, keep: bool) -> None:
        """Keep the take that was held back, or else go on to the next sound."""
        (self.enrollment.keep if keep else self.enrollment.skip)()
        self._answer(self.enrollment.prompt)

    def trouble(self, trouble: Trouble) -> None:
        if trouble.kind in (*OUT_OF_PLAY, Fault.BACK):
            self.enrollment.feedback = Feedback(trouble.message)

    def tick(self, *, listening: bool) -> bool:
        """True when all has been taught and said."""
        if self._unsaid and listening and not self._sounding and self._world.now >= self._says_at:
            self._announcer.interrupt(self._unsaid)
            self._unsaid, self._asked_for = None, self.enrollment.label
        return self.enrollment.done and not self._unsaid and not self._announcer.holding

    def _answer(self, text: str) -> None:
        self._unsaid, self._says_at = text, self._world.now + ROOM_FOR_MORE
        self._announcer.prepare([text])


class Naming(BaseStage):
    """One player, who has agreed that the game may keep it, says their name for the host to use."""

    def __init__(self, context: StageContext, player: Entrant) -> None:
        super().__init__(context, View(Phase.READY, context.family.seating.seats()))
        self._player, self._name = player, self.seating.script.names[player.name]
        self._quiet_since = self._asked_at = self.world.now
        self._answered = False
        self.announcer.say(Line(f"{self._name}, say your name for me to keep.", Chime.YOUR_TURN))

    def tick(self) -> None:
        if self.announcer.busy:
            self._quiet_since = self.world.now
        self.done = self.world.now - self._quiet_since > (0 if self._answered else NAME_WAIT)

    def hear(self, heard: Heard, sound: Samples | None, *, is_command: bool) -> None:
        if not isinstance(heard, Utterance) or sound is None or heard.reason in STRAYS:
            return
        onset, theirs = self.world.origin + heard.onset, self.seating.columns[self._player.name]
        ours = self.announcer.was_read_out(onset) or self.announcer.may_have_echoed(
            onset, [self._name.casefold()]
        )
        if heard.channel != theirs or onset < self._asked_at or ours or self._answered:
            return
        if self.announcer.busy:  # Our own voice would be in the take.
            self.announcer.interrupt("Once more!")
            return
        take, self._answered = as_take(np.pad(sound, MARGIN)), True
        if heard.command or any(one.certainty is Certainty.SURE for one in heard.candidates):
            self.announcer.interrupt("That could be taken for a call, so I'll say it my way.")
        elif take is None or len(take) > LONGEST_NAME * RATE:
            self.announcer.interrupt("I didn't catch that, so I'll say it my way.")
        else:
            self.family.past.spoken_names[self._player.id] = take
            self.out.ask(SaveName(self._player, take))
            self.announcer.interrupt(f"Hello, {self._name}!")
