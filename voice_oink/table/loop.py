"""The table's heartbeat: audio, keys and commands are put in order on one clock, and acted on."""

from collections import deque
from dataclasses import replace

from voice_oink.block import RATE, Block
from voice_oink.heard import Heard, Progress, Utterance
from voice_oink.sound.trouble import Fault, Trouble
from voice_oink.table.controls import Controls
from voice_oink.table.feedback import Meters, overheard
from voice_oink.table.host import Host
from voice_oink.table.keyboard import Pressed
from voice_oink.table.match import Match
from voice_oink.table.news import View
from voice_oink.table.practice import Practice
from voice_oink.table.sitting import Plan, Sitting


class Loop:
    """The source's clock runs all evening. Each stage's starts with the first block it gets."""

    def __init__(self, host: Host, plan: Plan) -> None:
        self.host = host
        self.sitting = Sitting(host, plan)
        self.controls = Controls(host, self.sitting)
        self._meters = Meters(host.rig.columns)
        self._stage = self.sitting.stage
        self._origin = 0
        self._taken = 0
        self._heard: deque[Heard] = deque()

    def view(self) -> View:
        return replace(self.sitting.view(), menu=self.controls.menu)

    def key(self, key: str, at: float) -> None:
        if pressed := self.controls.key(key, at):
            self._press(pressed)

    def take(self, arrived: Block | Trouble) -> None:
        stage = self._current()
        if isinstance(arrived, Block):
            self._hear(stage, arrived)
        # Studying many voices for a new stage takes seconds, which the source takes for a sleep.
        elif arrived.kind is not Fault.SLEPT or self._taken > self._origin:
            self.sitting.trouble(arrived)

    def _hear(self, stage: Practice | Match, block: Block) -> None:
        own = Block(block.start - self._origin, block.samples)
        self._taken = block.end
        if isinstance(stage, Match):
            stage.tape.hear(own)
        self._heard += stage.ears.hear(own)
        if levels := self._meters.measure(block):
            self.host.tell(levels)

    def tick(self) -> None:
        now = self.host.rig.source.now()
        for pressed in self.controls.keyboard.singles(now):
            self._press(pressed)
        self._pass_on_heard()
        self.sitting.tick()
        self.controls.tick(now)
        self.host.announcer.tick()

    def _current(self) -> Practice | Match:
        if self._stage is not self.sitting.stage:
            self._stage, self._origin = self.sitting.stage, self._taken
            self._heard.clear()
        return self._stage

    def _press(self, pressed: Pressed) -> None:
        stage = self._current()
        stage.press(replace(pressed, at=pressed.at - self._origin / RATE))

    def _pass_on_heard(self) -> None:
        """The game's clock stops at a switch press until that is known to be a call."""
        while (stage := self._current()) and self._heard:
            heard, origin = self._heard[0], self._origin / RATE
            stops_at = self.controls.keyboard.undecided_since - origin
            if isinstance(heard, Progress) and heard.now > stops_at:
                return
            self._heard.popleft()
            if isinstance(stage, Match):
                stage.hear(heard, latest=self._taken / RATE - origin)
            if isinstance(heard, Utterance):
                self._utterance(stage, heard, heard.onset + origin)

    def _utterance(self, stage: Practice | Match, said: Utterance, onset: float) -> None:
        names = [player.name for player in self.host.players_on(said.channel)]
        if shown := overheard(said, names):
            self.host.tell(shown)
        if not self.controls.hear(said, onset) and isinstance(stage, Practice):
            stage.hear(said, over_announcer=bool(self.host.announcer.was_saying(onset)))
