"""The practice round's first part: each rule is taught, and one player is asked for its call."""

from collections.abc import Sequence

from voice_oink.heard import Utterance
from voice_oink.sound.speech.chimes import Chime
from voice_oink.table.announcer import phrases
from voice_oink.table.announcer.announcer import Line
from voice_oink.table.news import Lesson
from voice_oink.table.play.drill import Answer, Drill
from voice_oink.table.play.exercises import Exercise, rules_taught
from voice_oink.table.play.host import Host
from voice_oink.table.play.practised import Practised

REMINDER = 15.0
"""Seconds of silence after which a player is asked again. A guess, for a shy child."""

PRAISE = ("That's it!", "Perfect!", "Just right!", "Very good!")


class RuleDrill(Drill):
    def __init__(
        self, host: Host, exercises: Sequence[Exercise], step: int, practised: Practised
    ) -> None:
        super().__init__(host, exercises[step], practised)
        self._player = self.exercise.players[0]
        self._step, self._steps = step, rules_taught(exercises)

    def lesson(self) -> Lesson:
        due = self.exercise.due
        return Lesson(self._player.name, due.call, due.why, self._step + 1, self._steps)

    def teach(self) -> None:
        exercise = self.exercise
        cards = " ".join(phrases.card(card) for card in exercise.cards)
        lead = [cards, exercise.rule] if exercise.rule else [f"{exercise.due.why.capitalize()}."]
        self._host.announcer.say(*lead, self._prompt())

    def _prompt(self) -> str:
        player, call = self._player, self.exercise.call
        name = self._host.script.names[player.name]
        if self._host.has_one_sound(player.name):
            return f"{name}, make your sound!"
        shout = "shout" if self._host.equipment.recogniser.hears_words else "make your sound for"
        if player.slap_key:
            return f"{name}, slap {player.slap_key.capitalize()}, and {shout} {call}!"
        if player.switch_key:
            return f"{name}, press your switch!"
        if call in player.call_keys:
            return f"{name}, press {player.call_keys[call].capitalize()} for {call}!"
        return f"{name}, {shout} {call}!"

    def _wait(self, quiet: float) -> None:
        if quiet > REMINDER:
            self._miss(self._answers[self._player.name], "I didn't hear anything.")

    def _cut_in(self, answer: Answer, said: Utterance) -> None:
        """The prompt says the call, so a sound made over it may be only its echo."""

    def _heard_elsewhere(self, said: Utterance) -> None:
        others = [player.name for player in self._host.players_on(said.channel)]
        self._practised.swapped |= {*others, self._player.name}
        why = f"That came through {self._host.script.who(others)}'s microphone."
        self._miss(self._answers[self._player.name], why)

    def _owes_slap(self, answer: Answer) -> bool:
        return bool(answer.player.slap_key) and not answer.slapped

    def _pass(self, answer: Answer) -> None:
        super()._pass(answer)
        self._practised.swapped.discard(answer.player.name)
        self._host.announcer.interrupt(Line(PRAISE[self._step % len(PRAISE)], Chime.WON))
        self.done = True
