"""One exercise of the practice round being asked, with no clock, and the answers weighed.

A call that is clearly understood passes. Any other is asked for once more, and learnt if the two
are alike, which a cough or a remark never is.
"""

from abc import ABC, abstractmethod
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from voice_oink.block import Samples
from voice_oink.game.events import SLAP, SWITCH, Press
from voice_oink.heard import Certainty, Utterance
from voice_oink.hearing.voices.screening import ONE_BREATH, is_sentence
from voice_oink.settings import Entrant
from voice_oink.sound.speech.chimes import Chime
from voice_oink.table.announcer.announcer import Line
from voice_oink.table.enroll.learning import Learnt, as_take, is_unclear, twin_of
from voice_oink.table.feedback import STRAYS
from voice_oink.table.news import Lesson, Notice
from voice_oink.table.play.exercises import Exercise
from voice_oink.table.play.host import Host
from voice_oink.table.play.practised import Practised

TRIES = 3
"""Then it moves on, so that a player who can't be heard doesn't hold up the table."""

ALL_IN = 0.3
"""Seconds after the last answer before the next question, for the others' to end. A guess."""

ONCE_MORE = "Once more!"


@dataclass
class Answer:
    """How far one player has come with one exercise."""

    player: Entrant
    tries: int = 0
    takes: list[Samples] = field(default_factory=list)
    mistaken_for: set[str] = field(default_factory=set)
    """Other calls that those takes were surely heard as."""
    ended: float = 0.0
    """When the last of them did."""
    slapped: bool = False
    comparing: bool = False
    owed: bool = False
    """They are to be asked once more."""


class Drill(ABC):
    """What the rules' lesson and the warm-up have in common."""

    def __init__(self, host: Host, exercise: Exercise, practised: Practised) -> None:
        self.exercise = exercise
        self.done = False
        self._host = host
        self._practised = practised
        self._answers = {player.name: Answer(player) for player in exercise.players}
        """Of those who have still to get through."""
        self._quiet_since = host.equipment.source.now()
        self._silences = 0

    @abstractmethod
    def lesson(self) -> Lesson: ...

    @abstractmethod
    def teach(self) -> None:
        """Say all of it, from the beginning."""

    def tick(self, now: float, *, paused: bool) -> None:
        answers, quiet = self._answers.values(), now - self._quiet_since
        if paused or self._host.announcer.busy or any(answer.comparing for answer in answers):
            self._quiet_since = now
        elif not all(answer.owed for answer in answers):
            self._wait(quiet)
        elif quiet >= ALL_IN * (len(self.exercise.players) > 1):
            self._next_question()

    def hear(self, said: Utterance, sound: Samples | None, *, over_announcer: bool) -> None:
        named = bool(said.one_sound) or self.exercise.call in (c.call for c in said.candidates)
        columns = self._host.equipment.columns
        answer = next((a for n, a in self._answers.items() if columns.get(n) == said.channel), None)
        if answer and answer.takes and said.onset - answer.ended < ONE_BREATH:
            if said.reason not in STRAYS:
                self._go_on(answer, said, as_take(sound))
        elif over_announcer or self._host.announcer.holding:
            if answer:
                self._cut_in(answer, said)
        elif answer and not answer.comparing and (said.candidates or named or is_unclear(said)):
            self._quiet_since, self._silences = self._host.equipment.source.now(), 0
            self._weigh(answer, said, as_take(sound), named=named)
        elif not answer and named and self._answers:
            self._heard_elsewhere(said)

    def press(self, pressed: Press) -> None:
        if not (answer := self._answers.get(pressed.player)):
            return
        if pressed.key == SLAP:
            answer.slapped = True
        elif pressed.key in (SWITCH, self.exercise.call):
            self._pass(answer)
        else:
            self._miss(answer, f"That key is {pressed.key}.")

    @abstractmethod
    def _prompt(self) -> str: ...

    @abstractmethod
    def _wait(self, quiet: float) -> None:
        """Nobody has answered for this many seconds."""

    @abstractmethod
    def _cut_in(self, answer: Answer, said: Utterance) -> None:
        """A sound was made while the announcer spoke."""

    @abstractmethod
    def _heard_elsewhere(self, said: Utterance) -> None:
        """The call came through a microphone at which nobody was asked."""

    @abstractmethod
    def _owes_slap(self, answer: Answer) -> bool: ...

    def _pass(self, answer: Answer) -> None:
        del self._answers[answer.player.name]

    def _is_clear(self, answer: Answer, said: Utterance) -> bool:
        """Whether it would win even if it came out a good deal worse in the game."""
        voice, call = self._practised.voices.get(answer.player.name), self.exercise.call
        enough = Certainty.LIKELY if voice and voice.knows(call) else Certainty.SURE
        return any(one.call == call and one.certainty >= enough for one in said.candidates[:1])

    def _weigh(self, answer: Answer, said: Utterance, take: Samples | None, *, named: bool) -> None:
        player, call = answer.player, self.exercise.call
        sharers = self._host.players_on(said.channel)
        told_apart = all(sharer.name in self._practised.voices for sharer in sharers)
        if told_apart and said.voice not in (None, player.name):
            self._miss(answer, f"Only {self._host.script.names[player.name]}, please.")
        elif named and self._owes_slap(answer):
            self._miss(answer, "Slap your key first.")
        elif said.one_sound or (not answer.takes and self._is_clear(answer, said)):
            if take is not None and not said.one_sound:
                self._practised.understood.append(Learnt(player.name, call, (take,)))
            self._pass(answer)
        elif take is None or self._host.has_one_sound(player.name):
            if named:
                self._pass(answer)
            else:
                self._miss(answer, "I heard you, but not the call.")
        else:
            sure = (one.call for one in said.candidates if one.certainty is Certainty.SURE)
            answer.mistaken_for |= set(sure) - {call}
            answer.ended = said.end
            self._compare(answer, take, named=named)

    def _go_on(self, answer: Answer, said: Utterance, rest: Samples | None) -> None:
        """The last try had more to it. If the whole is a sentence, its beginning is no take."""
        first, answer.ended = answer.takes[-1], said.end

        def weighed(sentence: Future[bool]) -> None:
            if sentence.result():
                answer.takes = [take for take in answer.takes if take is not first]

        if rest is not None:
            whole, network = np.concatenate([first, rest]), self._host.equipment.recogniser.network
            self._host.learning.do(partial(is_sentence, whole, network), weighed)

    def _compare(self, answer: Answer, take: Samples, *, named: bool) -> None:
        earlier, network = tuple(answer.takes), self._host.equipment.recogniser.network

        def compared(found: Future[Samples | None]) -> None:
            answer.comparing, twin = False, found.result()
            if twin is not None:
                learnt = Learnt(answer.player.name, self.exercise.call, (twin, take))
                self._practised.learnt.append((learnt, answer.mistaken_for))
            if self.done or answer.player.name not in self._answers:
                return
            if twin is not None or (named and earlier):
                self._pass(answer)
            elif answer.tries < TRIES:
                answer.owed = True
            else:
                self._give_up(answer)

        answer.takes.append(take)
        answer.tries, answer.comparing, answer.owed = answer.tries + 1, True, False
        self._host.learning.do(partial(twin_of, take, earlier, network), compared)

    def _next_question(self) -> None:
        self.done = not self._answers
        for answer in self._answers.values():
            answer.owed = False
        if self._answers:
            several = len(self.exercise.players) > len(self._answers)
            who = f"{self._host.script.who(list(self._answers))}, once more!"
            self._host.announcer.say(who if several else ONCE_MORE)

    def _miss(self, answer: Answer, why: str) -> None:
        answer.tries += 1
        self._host.announcer.interrupt(Line(why, Chime.NOT_UNDERSTOOD))
        if answer.tries < TRIES:
            self._host.announcer.say(self._prompt())
        else:
            self._give_up(answer)

    def _give_up(self, answer: Answer) -> None:
        name = answer.player.name
        del self._answers[name]
        if answer.player.listened_to:
            cure = "Set-up shows whether a microphone works, and can learn any sound for a call."
            self._host.tell(Notice(f"{name}'s {self.exercise.call} wasn't understood. {cure}"))
        if not self._answers:
            self._host.announcer.say("Never mind.")
            self.done = True
