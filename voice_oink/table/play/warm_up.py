"""The practice round's second part: one player at each microphone makes every call, in laps."""

from collections.abc import Sequence

from voice_oink.heard import Utterance
from voice_oink.sound.speech.chimes import Chime
from voice_oink.table.news import Lesson
from voice_oink.table.play.drill import Answer, Drill
from voice_oink.table.play.exercises import Exercise
from voice_oink.table.play.host import Host
from voice_oink.table.play.practised import Practised
from voice_oink.wording import listed

WARM_UP_WAIT = 4.0
"""Seconds of silence after which the question comes again. A second silence ends that player's
lap. A four-year-old takes 1.7 s to answer."""


class WarmUpDrill(Drill):
    def __init__(
        self, host: Host, exercises: Sequence[Exercise], step: int, practised: Practised
    ) -> None:
        super().__init__(host, exercises[step], practised)
        self._before = exercises[:step]
        self._lap = [one for one in exercises if one.lap == self.exercise.lap]

    def lesson(self) -> Lesson:
        exercise = self.exercise
        again = tuple(name for name, answer in self._answers.items() if answer.takes)
        name = listed([player.name for player in exercise.players])
        place = self._lap.index(exercise) + 1, len(self._lap)
        return Lesson(
            name, exercise.call, exercise.question, *place, True, tuple(self._answers), again
        )

    def teach(self) -> None:
        self._host.announcer.say(*self._call_up(), self.exercise.question)

    def _call_up(self) -> list[str]:
        """What begins a lap."""
        last_lap = self._before[-1].lap
        if last_lap == self.exercise.lap:
            return []
        players = [player for one in self._lap for player in one.players]
        who = self._host.script.who(list(dict.fromkeys(player.name for player in players)))
        if self._begins_another_lap():
            return [f"Anybody else from {who}? Your turn!"]
        one_of = ", one of you" if any(player.team for player in players) else ""
        return [*([] if last_lap else ["Now warm up your voices!"]), f"{who}{one_of}!"]

    def _begins_another_lap(self) -> bool:
        """Whether it is the first question for one more of a team, who may not exist."""
        warm = [player for one in self._before if one.lap for player in one.players]
        first = self._before[-1].lap != self.exercise.lap
        return first and all(player in warm for player in self.exercise.players)

    def _prompt(self) -> str:
        return self.exercise.question

    def _wait(self, quiet: float) -> None:
        """Ask again once. Whoever is silent even then, or where nobody may be left, is let off."""
        if quiet <= WARM_UP_WAIT:
            return
        self._silences += 1
        self._quiet_since = self._host.equipment.source.now()
        if self._silences == 1 and not self._begins_another_lap():
            self._host.announcer.say(self.exercise.question)
        else:
            self._practised.let_off |= {n for n, one in self._answers.items() if not one.owed}
            self._answers = {name: one for name, one in self._answers.items() if one.owed}

    def _cut_in(self, answer: Answer, said: Utterance) -> None:
        if self._is_clear(answer, said):
            self._pass(answer)

    def _heard_elsewhere(self, said: Utterance) -> None:
        """Anybody may join in."""

    def _owes_slap(self, answer: Answer) -> bool:
        return False

    def _pass(self, answer: Answer) -> None:
        super()._pass(answer)
        if not self._answers:
            self._host.announcer.sound(Chime.WON)
