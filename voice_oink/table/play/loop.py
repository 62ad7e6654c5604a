"""The table's heartbeat: audio, keys and commands are put in order on one clock, and acted on."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace

from voice_oink.block import RATE, Block
from voice_oink.game.events import Press
from voice_oink.heard import Command, Heard, Progress, Utterance
from voice_oink.hearing.commands import PHRASES
from voice_oink.sound.live.trouble import Fault, Trouble
from voice_oink.table.feedback import Meters, overheard
from voice_oink.table.news import Notice, Phase, View
from voice_oink.table.play.backlog import Backlog
from voice_oink.table.play.controls import Controls
from voice_oink.table.play.host import Host
from voice_oink.table.play.links import Links
from voice_oink.table.play.live_game import LiveGame, Plan
from voice_oink.table.play.practice import Practice
from voice_oink.table.play.sitting import Sitting


class Loop:
    """The source's clock runs all evening. Each stage's starts with the first block it gets."""

    def __init__(self, host: Host, plan: Plan) -> None:
        self.host = host
        self.sitting = Sitting(host, plan)
        self.controls = Controls(host, self.sitting, plan.set_up)
        self._links = Links(host)
        self._meters = Meters(host.equipment.columns)
        self._backlog = Backlog(host.equipment.source.now, host.tell, self._links.waits)
        self._stage = self.sitting.stage
        self._origin = 0
        self._taken = 0
        self._heard: deque[Heard] = deque()

    def view(self) -> View:
        view = self._links.shown(self.sitting.view())
        if menu := self.controls.menu.view():
            choose = {Command.CHOOSE: PHRASES[Command.CHOOSE][0]}
            view = replace(view, menu=menu, commands={**choose, **view.commands})
        return replace(view, faults=view.faults + self._backlog.faults)

    def shown(self, at: float) -> None:
        if isinstance(stage := self._current(), LiveGame):
            stage.shown(at)

    def key(self, key: str, at: float) -> None:
        if pressed := self.controls.key(key, at):
            self._press(pressed)

    def _work_on(self, arrived: Block | Trouble) -> None:
        stage = self._current()
        if isinstance(arrived, Block):
            self._hear(stage, arrived)
        elif arrived.reception:
            self._links.note(arrived.reception, arrived.inputs)
            self._links.pass_on(stage)
        # Opening with many voices to study takes seconds, which the source takes for a sleep.
        elif arrived.kind is not Fault.SLEPT or self._taken > self._origin:
            self.sitting.trouble(arrived)

    def _hear(self, stage: Practice | LiveGame, block: Block) -> None:
        if left_out := block.start - self._taken:
            self._origin += left_out  # As after a sleep, the game's clock never had that time.
            self.host.tell(Notice(f"The computer was too busy to hear {left_out / RATE:.1f} s."))
        own = Block(block.start - self._origin, block.samples)
        self._taken = block.end
        if isinstance(stage, LiveGame):
            stage.recorder.hear(own)
        self._heard += stage.pipeline.hear(own)
        if levels := self._meters.measure(block):
            self.host.tell(levels)

    def tick(self, fresh: Iterable[Block | Trouble]) -> None:
        for arrived in fresh:
            self._backlog.add(arrived)
        for pressed in self.controls.keyboard.singles(self.host.equipment.source.now()):
            self._press(pressed)
        for arrived in self._backlog.stint():
            self._work_on(arrived)
        self._pass_on_heard()
        self.sitting.tick()
        # Only a simulated room can wait: it stands still meanwhile, as it does for a clip.
        self.host.collect(self.host.equipment.speech_wait)
        self.controls.tick(self.host.equipment.source.now())
        self.host.announcer.tick()
        self._links.tick(self.sitting.view)
        stage = self.sitting.stage
        self._backlog.watch(playing=isinstance(stage, LiveGame) and stage.phase is Phase.PLAYING)

    def _current(self) -> Practice | LiveGame:
        if self._stage is not self.sitting.stage:
            self._stage, self._origin = self.sitting.stage, self._taken
            self._heard.clear()
            self._links.pass_on(self._stage)
        return self._stage

    def _press(self, pressed: Press) -> None:
        stage = self._current()
        # In time that is left out, a key would land on a card that nobody has seen yet.
        if not self._backlog.overflowed:
            stage.press(replace(pressed, at=pressed.at - self._origin / RATE))

    def _pass_on_heard(self) -> None:
        """The game's clock stops at a switch press until that is known to be a call."""
        while (stage := self._current()) and self._heard:
            heard, origin = self._heard[0], self._origin / RATE
            stops_at = self.controls.keyboard.undecided_since - origin
            if isinstance(heard, Progress) and heard.now > stops_at:
                return
            self._heard.popleft()
            behind = isinstance(heard, Progress) and self._backlog.trails(heard.now + origin)
            if isinstance(stage, LiveGame):
                heard = stage.corrections.hear(heard)
                stage.hear(heard, origin, behind=behind)
            if isinstance(heard, Utterance):
                self._utterance(stage, heard, heard.onset + origin)

    def _utterance(self, stage: Practice | LiveGame, said: Utterance, onset: float) -> None:
        names = [player.name for player in self.host.players_on(said.channel)]
        if shown := overheard(said, names):
            self.host.tell(shown)
        if not self.controls.hear(said, onset) and isinstance(stage, Practice):
            stage.hear(said, over_announcer=self.host.announcer.was_speaking(onset))
