"""What a party keeps from one game to the next: the match, records, monkey and names."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace

from voice_oink.errors import OinkError
from voice_oink.game.match import Match
from voice_oink.game.rules import Rules
from voice_oink.game.unfinished import Unfinished
from voice_oink.settings import Settings
from voice_oink.sound.speech.music import cheer, tune
from voice_oink.table.announcer.announcer import Announcer
from voice_oink.table.announcer.phrases import Script
from voice_oink.table.audio.equipment import Equipment
from voice_oink.table.news import Notice
from voice_oink.table.party.monkey import Monkey
from voice_oink.table.party.own_names import OwnNames
from voice_oink.table.party.record_book import RecordBook
from voice_oink.table.worker import Worker


class Party:
    """Every table has one. With neither `settings.party` nor a match, it does nothing."""

    def __init__(
        self,
        settings: Settings,
        equipment: Equipment,
        announcer: Announcer,
        script: Script,
        tell: Callable[[Notice], None],
        storing: Worker | None,
    ) -> None:
        """With no `storing`, nothing is read from the home folder or kept there."""
        self.announcer, self.script, self.equipment = announcer, script, equipment
        self.people = [player.name for player in settings.players if not player.bot]
        self.match = Match() if settings.match else None
        """Without the game that is on the table."""
        self.least_pace = 0.0
        """What "go slower" has asked of a pace that follows the table."""
        self.monkey = Monkey(announcer, settings, equipment)
        self.book = RecordBook(self.people, self._store)
        self.names = OwnNames(announcer, script, equipment, self._store)
        self._tell, self._storing = tell, storing
        if settings.party:
            _ = tune(), cheer()  # Made now, while nothing is being heard.
        if storing:
            self._load(settings)

    def take_up(self, left: Unfinished | None) -> None:
        """The match of a game that is to be offered again."""
        if self.match and left and left.match:
            self.match = left.match

    def rules(self, rules: Rules) -> Rules:
        """The next game's."""
        rules = replace(rules, pace=max(rules.pace, self.least_pace))
        return replace(rules, twist=self.match.twist(rules)) if self.match else rules

    def cards(self, settings: Settings) -> int | None:
        return settings.cards or (self.match.cards(settings.rules) if self.match else None)

    def _load(self, settings: Settings) -> None:
        def notice(text: str) -> None:
            self._tell(Notice(text))

        try:
            self.names.load(settings, notice)
            if settings.party:
                self.book.load(notice)
        except OinkError as error:
            self._stop_storing(error)

    def _store(self, job: Callable[[], None]) -> None:
        if self._storing:
            self._storing.do(job, self._stored)

    def _stored(self, done: Future[None]) -> None:
        try:
            done.result()
        except OinkError as error:
            self._stop_storing(error)

    def _stop_storing(self, error: OinkError) -> None:
        if self._storing:
            self._storing = None
            self._tell(Notice(f"Records and spoken names won't be kept. {error}"))
