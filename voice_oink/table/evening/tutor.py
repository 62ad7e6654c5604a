"""Teaching in play: each rule and each animal's call, the first time that it comes up.

A lesson's card waits for an answer, and its stack counts. A sound that isn't understood is asked
for once more. If the two tries are alike, the stack is given as by a correction, which learns it.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from voice_oink.block import Samples
from voice_oink.game import events
from voice_oink.game.events import Event
from voice_oink.game.history import Turn
from voice_oink.game.live import Game
from voice_oink.game.review import Ruled
from voice_oink.heard import Utterance
from voice_oink.table.enroll.learning import as_take, is_unclear, twin_of
from voice_oink.table.evening import phrases
from voice_oink.table.evening.announcer import Line
from voice_oink.table.evening.effects import Work
from voice_oink.table.evening.stage import StageContext
from voice_oink.table.news import Lesson
from voice_oink.wording import capital

REMINDER = 3.5
"""Seconds of silence after which the question is put again, once. A four-year-old takes 1.7."""


class Tutor:
    def __init__(
        self, context: StageContext, game: Game, pass_on: Callable[[Sequence[Event]], None]
    ) -> None:
        """`pass_on` is given what its corrections lead to."""
        self._context, self._announcer, self._world = context, context.announcer, context.world
        self._game, self._deck, self._pass_on = game, game.rules.deck, pass_on
        self._turn: Turn | None = None
        """The last lesson, until its stack is taken."""
        self._tries: list[tuple[int, Samples]] = []
        self._quiet_since: float | None = None
        """None once there is no reminder left to give."""

    def view(self) -> Lesson | None:
        turn = self._game.lesson
        return Lesson("", turn.due.call, turn.due.why) if turn and turn.due else None

    def overlooks(self, event: Event) -> bool:
        """Whether it is a wrong answer or its pardon, on which nobody else is to remark."""
        wrong = isinstance(event, events.Mistake)
        return bool(self._game.lesson) and (wrong or getattr(event, "pardon", False))

    def note(self, event: Event) -> None:
        if isinstance(event, events.Reveal) and (turn := self._game.lesson) and turn.due:
            self._turn, self._tries, self._quiet_since = turn, [], self._world.now
            first = self._game.is_first and self._is_first(turn)
            why = phrases.two_alike(self._deck) if first else turn.due.why
            if turn.due.is_sum and event.under:
                why = (
                    f"{phrases.NUMBERS[event.under.value]} and {phrases.NUMBERS[event.card.value]}"
                )
                why += " make seven"
                if self._deck.pig in self._deck.sayable:
                    why += f", and seven is for the {self._deck.pig}"
            self._ask(turn, f"{capital(why)}!")
        elif (turn := self._turn) and turn.taken and turn.lesson:
            self._turn = None
            self._tick_off(turn.lesson)
            if self._game.is_first and self._is_first(turn):
                self._announcer.say(f"Not the same? {phrases.keep_quiet(self._game.rules)}")

    def hear(self, said: Utterance, sound: Samples | None) -> None:
        turn, game = self._game.lesson, self._game
        if not turn or game.paused or said.onset < turn.reveal.at or not is_unclear(said):
            return
        take = as_take(sound)
        if take is None or self._announcer.was_read_out(self._world.origin + said.onset):
            return
        here = [player.name for player in game.players if player.channel == said.channel]
        earlier = [one for channel, one in self._tries if channel == said.channel]
        self._tries.append((said.channel, take))

        def compared(twin: Samples | None) -> None:
            if game.lesson is not turn or game.paused:
                return
            if twin is not None and len(here) == 1 and game.missed_by(here[0]):
                self._pass_on(game.correct(Ruled(turn.reveal.at), here[0]))
            elif not self._announcer.busy:
                self._announcer.say(Line("Once more!", holds=False))

        self._context.out.ask(Work(partial(twin_of, take, earlier, self._world.network)), compared)

    def tick(self) -> None:
        if not (turn := self._game.lesson):
            return
        for name in [*turn.mistakes]:
            self._pass_on(self._game.correct(Ruled(turn.reveal.at, name)))
            self._announcer.interrupt()
            self._ask(turn, "Not quite.")
        if self._quiet_since is None:
            return
        if self._announcer.busy or self._game.paused:
            self._quiet_since = self._world.now
        elif self._world.now > self._quiet_since + REMINDER:
            self._quiet_since = None
            self._ask(turn)

    def _ask(self, turn: Turn, *lead: str) -> None:
        """It never says the call, because its own echo could win the stack."""
        deck, name = self._deck, turn.reveal.card.animal
        question = phrases.question(name, deck)
        if turn.due and turn.due.is_sum and deck.pig:
            named = deck.pig in deck.sayable
            question = phrases.question(deck.pig, deck) if named else "What is the call for seven?"
        for text in (*lead, question):
            self._announcer.say(Line(text, holds=False, is_true=lambda: self._game.lesson is turn))

    def _is_first(self, turn: Turn) -> bool:
        """Whether it is the first lesson of this game, and of a pair."""
        first = next(one for one in self._game.chronicle.turns if one.lesson)
        card, under = turn.reveal.card, turn.reveal.under
        return first is turn and bool(under and under.animal == card.animal != self._deck.pig)

    def _tick_off(self, lesson: str) -> None:
        family, lessons = self._context.family, self._deck.lessons
        taught = tuple(one for one in lessons if one in (*family.settings.taught, lesson))
        more = len(taught) < len(lessons)
        if family.settings.practice:
            family.change(replace(family.settings, practice=more, taught=taught if more else ()))
