"""What comes after what in an evening, written as generators that read from top to bottom."""

from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import inf
from typing import Any

from voice_oink.errors import OinkError
from voice_oink.table.evening import effects, roster
from voice_oink.table.evening.faults import Faults
from voice_oink.table.evening.menu import Listing
from voice_oink.table.evening.party import Monkey
from voice_oink.table.evening.playing import Playing
from voice_oink.table.evening.practice import Practice
from voice_oink.table.evening.scoresheet import Scoresheet
from voice_oink.table.evening.setting_up import SetUp
from voice_oink.table.evening.stage import BaseStage, StageContext
from voice_oink.table.evening.teaching import Naming
from voice_oink.table.news import Notice
from voice_oink.table.pipeline import hearing_out
from voice_oink.wording import as_sentence

LAST_WORDS = 8.0
"""Seconds that the result and the goodbye may take before the table closes regardless. A guess."""
SLOW_DEAL = 1.5
"""Seconds of getting a game ready after which the table would think that it wasn't heard."""

Steps = Generator[effects.Effect | BaseStage | Listing, Any, None]
"""It yields a request, a stage or a question, and goes on when that is answered or done."""


class Agenda:
    def __init__(self, context: StageContext) -> None:
        self.context, self.plan, self.world = context, context.plan, context.world
        self.family, self.announcer, self.out = context.family, context.announcer, context.out
        self.stage, self.faults = BaseStage(context), Faults(context)
        self.closes_by = inf
        self.games = 0
        """Those that were started this evening."""
        self.excuses_at = inf
        """When to say "One moment", while a game is being got ready."""
        self.refused: Callable[[OinkError], None] | None = None
        """Told why the table can't open. With None, set-up says why."""
        self._steps: Steps | None = None
        self._goes_on_when: Callable[[], object] | None = None

    def begin(self, steps: Steps | None) -> None:
        """Leave whatever is going on. The new steps start at the next tick, and None closes."""
        self._leave_stage()
        self._steps, self._goes_on_when, self.excuses_at = steps, lambda: True, inf
        self.closes_by = inf if steps else min(self.closes_by, self.world.now + LAST_WORDS)

    def tick(self) -> None:
        if self.world.now >= self.excuses_at:
            self.excuses_at = inf
            self.announcer.say("One moment.")
        if self._goes_on_when and self._goes_on_when():
            self._advance(self._steps)

    def set_up(self, own: SetUp | None = None, refusal: str | None = None) -> Steps:
        yield effects.FindMicrophones(for_set_up=True)
        yield from self._recall()
        setup = own or SetUp(self.context)
        if refusal and not self.family.seating.problem:  # Otherwise set-up has plainer words.
            self.out.append(Notice(refusal))
        yield setup
        if not own:
            yield from self.at_the_table(asked_to_start=True)

    def at_the_table(self, *, asked_to_start: bool) -> Steps:
        family = self.family
        try:
            yield from self._open_the_table()
        except OinkError as error:
            if self.refused:
                return self.refused(error)
            return (yield from self.set_up(refusal=as_sentence(str(error))))
        self.refused, settings, seating = None, family.settings, family.seating
        unnamed = [
            p for p in settings.people if p.own_name and p.id not in family.past.spoken_names
        ]
        practises = settings.practice and not seating.teaches_in_play
        if practises or unnamed:
            yield effects.Listen(hearing_out(seating.config(settings.rules)))
        if practises:
            yield Practice(self.context)
            yield from self._after_practice()
        for player in (player for player in unnamed if player.listened_to):
            yield Naming(self.context, player)
        monkey = Monkey(self.announcer, seating, hears_words=self.world.hears_words)
        waits, first = self.plan.asks, True
        while True:
            yield effects.Work(lambda: None)  # Wait for what the last game has taught.
            sheet = Scoresheet(self.context, self.games)
            self.excuses_at = inf if first else self.world.now + SLOW_DEAL
            yield effects.Listen(sheet.config, sheet.game.board.standing)
            self.excuses_at = inf
            waits &= not asked_to_start or practises or bool(sheet.after)
            yield (game := Playing(self.context, sheet, monkey, first=first, waits=waits))
            waits = first = False
            if game.afterwards.was_last:
                return None
            if not sheet.match_goes_on and game.started and self._seat_latecomers():
                return (yield from self.at_the_table(asked_to_start=True))

    def _seat_latecomers(self) -> bool:
        """True if any phone that was waiting has got a seat."""
        settings = before = self.family.settings
        for player, style in self.world.latecomers:
            with suppress(OinkError):  # The table is full.
                settings = roster.with_phone(settings, player, style)
        if settings != before:
            self.family.change(settings)
        return settings != before

    def _open_the_table(self) -> Steps:
        """Check the players and microphones first, because loading the model is slow."""
        family = self.family
        yield effects.FindMicrophones(for_set_up=False)
        yield from self._recall()
        if family.seating.refusal:
            raise OinkError(family.seating.refusal)
        yield effects.Open("play", family.seating.inputs, family.settings.voice)
        family.sit_down()
        clashes = yield effects.Work(family.seating.clashes)
        self.out.extend(map(Notice, [*clashes, *family.seating.warnings()]))

    def _recall(self) -> Steps:
        past = yield effects.Recall(self.family.settings)
        self.family.recall(past if self.plan.asks else replace(past, parts=[]))

    def _after_practice(self) -> Steps:
        """If what was learnt isn't kept, the next evening has a practice round again."""
        family = self.family
        for _ in range(2):  # Wait for the practice's last comparisons, then for its learning.
            yield effects.Work(lambda: None)
        if family.wants_kept is None and any(learnt.theirs for _, learnt in family.unkept):
            yield family.keep_question(self.announcer)
        family.change(replace(family.settings, practice=bool(family.unkept)))
        family.change_for_today(replace(family.settings, practice=False))

    def _advance(self, steps: Steps | None, answer: object = None) -> None:
        if not steps or steps is not self._steps:
            return
        if self.stage.done:
            self._leave_stage()
        self._goes_on_when = None
        try:
            step = steps.throw(answer) if isinstance(answer, OinkError) else steps.send(answer)
        except StopIteration:
            self.closes_by = self.world.now + LAST_WORDS
            return
        if isinstance(step, BaseStage):
            self.stage, self._goes_on_when = step, lambda: step.done
        elif isinstance(step, Listing):
            self.context.ask(step)
            self._goes_on_when = lambda: not self.context.menu.question
        else:
            if isinstance(step, effects.Open):
                self.faults = Faults(self.context)
            self.out.ask(step, partial(self._advance, steps), partial(self._advance, steps))

    def _leave_stage(self) -> None:
        self.context.menu.close()
        self.announcer.interrupt()
        self.games += isinstance(self.stage, Playing) and self.stage.started
        self.stage.leave()
        self.stage = BaseStage(self.context, self.stage.view())
