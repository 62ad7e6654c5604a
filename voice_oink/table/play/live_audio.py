"""The microphones and the speaker while they are open, and the way from them to the evening."""

from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from voice_oink.block import RATE, Block
from voice_oink.errors import OinkError
from voice_oink.heard import Heard, Progress, Utterance
from voice_oink.hearing.recognise.recogniser import Recogniser
from voice_oink.sound.live.trouble import Fault, Trouble
from voice_oink.table.audio.claim import SetupCheck
from voice_oink.table.audio.listening import AudioSource
from voice_oink.table.corrections import Corrections
from voice_oink.table.enroll.take_catcher import TakeCatcher
from voice_oink.table.evening.effects import Happened, Open
from voice_oink.table.evening.evening import Evening
from voice_oink.table.feedback import Meters
from voice_oink.table.news import Notice, Phase, View
from voice_oink.table.pipeline import Pipeline
from voice_oink.table.play.backlog import Backlog
from voice_oink.table.play.links import Links
from voice_oink.table.recording.recorder import Recorder


class LiveAudio:
    """Each game has a hearing of its own, so that its recording is all that a replay needs."""

    def __init__(
        self,
        evening: Evening,
        source: AudioSource,
        opened: Open,
        recogniser: Recogniser,
        after_each: Callable[[], None],
    ) -> None:
        """`after_each` carries out what one sound has led to, before the next is heard."""
        self.source, self.opened, self.zero = source, opened, evening.world.now
        self.recorder: Recorder | None = None
        self._evening, self._world, self._after_each = evening, evening.world, after_each
        self._network = recogniser.network
        self._links = Links(evening)
        self._backlog = Backlog(source.now, evening.out.append, self._links.waits)
        self._meters = Meters({})
        self._catcher = TakeCatcher(recogniser) if opened.purpose == "teach" else None
        self._check = SetupCheck(opened.inputs) if opened.purpose in ("set-up", "claim") else None
        self._pipeline: Pipeline | None = None
        self.corrections: Corrections | None = None
        self._heard: deque[Heard] = deque()
        self._origin = self._taken = 0
        """The sample at which the hearing that is in use began, and the next that is to come."""

    def now(self) -> float:
        return self.zero + self.source.now()

    def look(self) -> None:
        world, recorder = self._world, self.recorder
        world.now, world.origin = self.now(), self.zero + self._origin / RATE
        world.overflowed = self._backlog.overflowed
        if recorder:
            world.recording = str(recorder.folder) if recorder.folder else None
            world.kept_from = recorder.last_minute.kept_from

    def listen(self, pipeline: Pipeline, recorder: Recorder | None) -> None:
        """From the next block on."""
        if self.recorder:
            self.recorder.close()
        self._pipeline, self.recorder, self._origin = pipeline, recorder, self._taken
        self.corrections = Corrections(pipeline, self._network) if recorder else None
        self._heard.clear()
        self.look()

    def hear(self, fresh: Iterable[Block | Trouble]) -> None:
        for arrived in fresh:
            self._backlog.add(arrived)
        for arrived in self._backlog.stint():
            if isinstance(arrived, Block):
                self._hear_block(arrived)
            elif arrived.reception:
                self._links.note(arrived.reception, arrived.inputs)
            # Opening with many voices to study takes seconds, which the source takes for a sleep.
            elif arrived.kind is not Fault.SLEPT or (self._pipeline and self._taken > self._origin):
                self._evening.trouble(arrived)
        self._links.pass_on()
        self._pass_on_heard()

    def note(self, happened: Happened) -> object:
        """The answer is what the game's corrections have taught."""
        if not (self.recorder and self.corrections):
            return []
        self.recorder.note(happened.events, happened.wanted_from)
        self.corrections.note(happened.events)
        return self.corrections.learnt

    def tick(self) -> None:
        self._links.tick()
        self._backlog.watch(playing=self._evening.stage.phase is Phase.PLAYING)

    def shown(self, view: View) -> View:
        view = self._links.shown(view)
        return replace(view, faults=view.faults + self._backlog.faults)

    def close(self) -> None:
        self._world.recording = None
        if self.recorder:
            self.recorder.close()
        if self._check and self.opened.purpose == "set-up":
            with suppress(OinkError):  # Hearing manages without stored gains.
                self._check.save(lambda text: self._evening.out.append(Notice(text)))

    def _hear_block(self, block: Block) -> None:
        evening, setup, inputs = self._evening, self._evening.setup, self.opened.inputs
        if left_out := block.start - self._taken:
            self._origin += left_out  # As after a sleep, the game's clock never had that time.
            evening.out.append(
                Notice(f"The computer was too busy to hear {left_out / RATE:.1f} s.")
            )
        own, self._taken = Block(block.start - self._origin, block.samples), block.end
        if self._catcher and setup and setup.teachers:
            setup.teachers[0].hear(self._catcher.hear(own), sounding=self._catcher.busy)
        elif self._check and setup and self.opened.purpose == "claim":
            if found := self._check.shout_in(own):
                setup.claimed(*found)
        elif self._check:
            self._check.note_states(block, self._world.states)
        if self.recorder:
            self.recorder.hear(own)
        if self._pipeline and (inputs or not setup):
            self._heard += self._pipeline.hear(own)
        if inputs == evening.family.seating.inputs and not self._catcher:
            self._meters.columns = evening.family.seating.columns
            evening.out.extend(filter(None, [self._meters.measure(block)]))

    def _pass_on_heard(self) -> None:
        """The game's clock stops at a switch press until that is known to be a call."""
        evening, world = self._evening, self._world
        self.look()
        while self._heard and self._pipeline:
            if isinstance(heard := self._heard[0], Progress):
                if world.origin + heard.now > evening.keyboard.undecided_since:
                    return
                world.behind = self._backlog.trails(self._origin / RATE + heard.now)
            heard = self._heard.popleft()
            heard = self.corrections.hear(heard) if self.corrections else heard
            evening.hear(
                heard, self._pipeline.sound_of(heard) if isinstance(heard, Utterance) else None
            )
            self._after_each()
