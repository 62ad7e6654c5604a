"""The practice round: the rules' lesson and then the warm-up, one exercise after another."""

from voice_oink.game.cards import Animal, Card
from voice_oink.game.events import Press
from voice_oink.heard import Command, Utterance
from voice_oink.table.news import Lesson, Phase, View
from voice_oink.table.pipeline import Pipeline, hearing_out
from voice_oink.table.play.drill import ONCE_MORE, Drill
from voice_oink.table.play.exercises import exercises, rules_taught, without
from voice_oink.table.play.host import Host
from voice_oink.table.play.lesson import RuleDrill
from voice_oink.table.play.practised import Practised
from voice_oink.table.play.warm_up import WarmUpDrill

QUIET = (Card(Animal.SHEEP, 1), Card(Animal.CHICK, 2))
QUIET_RULE = "Anything else? Keep quiet, or you are the monkey!"


class Practice:
    def __init__(self, host: Host) -> None:
        self.pipeline = Pipeline(host.equipment.recogniser, hearing_out(host.config()))
        self._host = host
        self._practised = Practised(host)
        self._exercises = exercises(host.settings, self._practised.voices, host.equipment.columns)
        self._step = 0
        self._drill: Drill | None = None
        self._paused = self._skipped = self._handed_in = False
        host.announcer.say("Let's have a quick practice.")
        host.invite(Command.SKIP)
        self._begin()

    @property
    def finished(self) -> bool:
        """Not before all has been learnt, because the first game starts from those voices."""
        over = self._skipped or not self._host.announcer.busy
        return self._handed_in and over and not self._host.learning.waiting

    @property
    def commands(self) -> tuple[Command, ...]:
        if self._paused:
            return Command.RESUME, Command.SKIP, Command.QUIT
        return Command.SKIP, Command.NEXT, Command.CARDS, Command.PAUSE, Command.QUIT

    def view(self) -> View:
        drill, rules = self._drill, rules_taught(self._exercises)
        lesson = drill.lesson() if drill else Lesson("", None, "no pair and no pig", rules, rules)
        cards = drill.exercise.cards if drill else QUIET
        phase = Phase.PAUSED if self._paused else Phase.PRACTICE
        return View(phase, self._host.seats(), cards, len(cards), lesson=lesson)

    def obey(self, command: Command) -> None:
        self._host.announcer.interrupt()
        self._paused = command is Command.PAUSE
        if command is Command.SKIP:
            self._skipped = True
        elif command is Command.PAUSE:
            self._host.invite(Command.RESUME)
        elif command is not Command.NEXT:
            self._teach()
        elif self._drill:
            self._drill.done = True
            self._move_on()

    def tick(self, now: float) -> None:
        if self._drill and not self._skipped:
            if not self._drill.done:
                self._drill.tick(now, paused=self._paused)
            self._move_on()
        elif not self._handed_in and not self._host.learning.waiting:
            self._handed_in = True
            self._practised.hand_in()

    def hear(self, said: Utterance, *, over_announcer: bool) -> None:
        sound = self.pipeline.sound_of(said)
        if self._drill and not (self._paused or self._skipped):
            self._drill.hear(said, sound, over_announcer=over_announcer)
            self._move_on()

    def press(self, pressed: Press) -> None:
        if self._drill and not (self._paused or self._skipped):
            self._drill.press(pressed)
            self._move_on()

    def _move_on(self) -> None:
        if self._drill and self._drill.done:
            self._step += 1
            rest = self._exercises[self._step :]
            self._exercises[self._step :] = without(rest, self._practised.let_off)
            self._begin()

    def _begin(self) -> None:
        rest, self._drill = self._exercises[self._step :], None
        if rest:
            kind = WarmUpDrill if rest[0].lap else RuleDrill
            self._drill = kind(self._host, self._exercises, self._step, self._practised)
        self._teach()
        self._host.announcer.prepare([ONCE_MORE, *(one.question for one in rest[1:2] if one.lap)])

    def _teach(self) -> None:
        if self._drill:
            self._drill.teach()
        else:
            self._host.announcer.say(QUIET_RULE)
