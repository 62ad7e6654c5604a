"""What the practice round and each game share: the players, the announcer and the screens."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from voice_oink.errors import OinkError
from voice_oink.game.unfinished import Unfinished
from voice_oink.heard import Command
from voice_oink.hearing.voices.voice import Voice
from voice_oink.settings import Entrant, Settings
from voice_oink.store.settings_file import change_settings
from voice_oink.store.unfinished_file import keep_unfinished, load_unfinished
from voice_oink.table.announcer import phrases
from voice_oink.table.announcer.announcer import Announcer, Volumes
from voice_oink.table.audio.equipment import Equipment
from voice_oink.table.enroll.learning import Learnt, Memory, vouched, with_learnt
from voice_oink.table.news import News, Notice, SeatView
from voice_oink.table.party.party import Party
from voice_oink.table.pipeline import GameConfig
from voice_oink.table.setup.seating import (
    fitted,
    has_one_sound,
    how_they_call,
    seated,
    unheard_without_words,
    voices_in_play,
)
from voice_oink.table.worker import Worker
from voice_oink.wording import listed

MOST_UNSTORED = 100
"""Changes that may wait for the disk. A key held down makes as many in a few seconds."""


class Host:
    def __init__(
        self,
        settings: Settings,
        equipment: Equipment,
        tell: Callable[[News], None],
        remember: bool,
        memory: Memory,
    ) -> None:
        self.settings = settings
        self.equipment = equipment
        self.tell = tell
        self.memory = memory
        self.enrolled = with_learnt(equipment.voices, memory.unkept)
        """The voices from home, with all that the evening has added."""
        self.announcer = Announcer(equipment, tell, speech=settings.speech, chimes=settings.chimes)
        self.script = phrases.Script([player.name for player in settings.players])
        # One each, so that a locked file holds up neither the recording nor the next game.
        self.recording = Worker("recording")
        self.storing = Worker("storing")
        self.learning = Worker("learning")
        self._remember = remember
        self.announcer.volumes = Volumes.of(settings)
        storing = self.storing if remember else None
        self.party = Party(settings, equipment, self.announcer, self.script, tell, storing)
        self._left = load_unfinished(lambda text: tell(Notice(text))) if remember else ()

    @property
    def by_voice(self) -> bool:
        return (
            bool(self.equipment.columns)
            and not self.equipment.staged
            and self.equipment.recogniser.hears_words
        )

    @property
    def takes_words(self) -> bool:
        """Whether anybody at this table gives commands by saying them."""
        return self.by_voice and not all(map(self.has_one_sound, self.equipment.columns))

    @property
    def has_menu_users(self) -> bool:
        return any(self._menu_users())

    def left_game(self) -> Unfinished | None:
        """The one that these players left unfinished before they sat down."""
        players = seated(self.settings, self.equipment.columns)
        return next(
            filter(None, (game.at(players, self.settings.rules) for game in self._left)), None
        )

    def keep_game(self, game: Unfinished | None) -> None:
        self._write(partial(keep_unfinished, list(self.script.names), game))

    def config(self) -> GameConfig:
        """What hearing and the referee start from, with the voices as they now are."""
        voices = voices_in_play(self.settings, self.enrolled)
        microphones = tuple(
            fitted(microphone, self.players_on(column), self._unmistakable(column) | voices)
            for column, microphone in enumerate(self.equipment.microphones, 1)
        )
        players = seated(self.settings, self.equipment.columns)
        return GameConfig(players, self.party.rules(self.settings.rules), microphones, speaker=True)

    def learn(
        self, find: Callable[[], Sequence[Learnt]], then: Callable[[], None] = lambda: None
    ) -> None:
        """Add what slow work finds to the voices that the next game starts from."""
        equipment = self.equipment
        tables = {
            column: [equipment.voices.get(p.name) or Voice(p.name) for p in self.players_on(column)]
            for column in equipment.columns.values()
        }

        def checked() -> list[Learnt]:
            found, network = find(), equipment.recogniser.network
            return [
                one
                for column, sharers in tables.items()
                for one in vouched(
                    [f for f in found if equipment.columns[f.player] == column], sharers, network
                )
            ]

        def add(done: Future[list[Learnt]]) -> None:
            self.memory.learnt += done.result()
            self.enrolled = with_learnt(self.enrolled, done.result())
            then()

        self.learning.do(checked, add)

    def players_on(self, column: int) -> list[Entrant]:
        return [p for p in self.settings.players if self.equipment.columns.get(p.name) == column]

    def has_one_sound(self, name: str | None) -> bool:
        return has_one_sound(voices_in_play(self.settings, self.enrolled).get(name or ""))

    def seats(self) -> tuple[SeatView, ...]:
        """The seats before any deal."""
        voices = voices_in_play(self.settings, self.enrolled)
        return tuple(
            SeatView(p.name, how_they_call(p, voices.get(p.name)), bool(p.bot))
            for p in self.settings.players
        )

    def invite(self, *commands: Command) -> None:
        """Say how each kind of player at this table can ask for these."""
        if self.takes_words:
            self.announcer.say(f"Say {listed([phrases.how_to(c) for c in commands], 'or')}.")
        elif not self.has_menu_users:
            key = self.settings.keys[Command.NEXT if Command.NEXT in commands else Command.PAUSE]
            self.announcer.say(f"For {phrases.how_to(commands[0])}, press {phrases.key(key)}.")
        self.invite_to_menu()

    def invite_to_menu(self) -> None:
        self.announcer.say(*self.script.menu_invitations(*self._menu_users()))

    def change(self, change: Callable[[Settings], Settings]) -> None:
        """Change the settings for the next game, and for the next evening."""
        self.settings = change(self.settings)
        self._store(change)

    def end_practice(self) -> None:
        """What isn't kept must be learnt again, so the next evening then has a warm-up too."""
        self.settings = replace(self.settings, practice=False)
        again = bool(self.memory.unkept)
        self._store(lambda stored: replace(stored, practice=again))

    def set_speech(self, speech: bool) -> None:
        self.announcer.speech = speech
        self.change(lambda settings: replace(settings, speech=speech))
        if not speech:
            self.equipment.source.speaker.hush()

    def greet(self) -> None:
        """Remember who has sat down. Tell anybody whose name won't be said or calls heard."""
        self._remember_table()
        if not self.equipment.recogniser.hears_words:
            for warning in unheard_without_words(self.settings, self.enrolled):
                self.tell(Notice(warning))
        for name, spoken in self.script.names.items():
            if spoken != name:
                self.tell(
                    Notice(f'The announcer calls {name} "{spoken}", so as not to make a call.')
                )

    def collect(self, patience: float | None) -> None:
        """Follow up the slow work that has been done, and any that it leads to."""
        for worker in (self.learning, self.recording, self.storing):
            worker.collect(patience)

    def close(self) -> None:
        """Finish all that was to be written."""
        with ExitStack() as stack:
            for worker in (self.storing, self.recording, self.learning):
                stack.callback(worker.close)

    def _unmistakable(self, column: int) -> dict[str, Voice]:
        """Empty voices for those who share by slaps or turns, once one of them has taught a sound.

        Hearing would take a microphone's only voice for every caller.
        """
        names = [player.name for player in self.players_on(column)]
        came_with = voices_in_play(self.settings, self.equipment.voices)
        if came_with.keys() & names or not self.enrolled.keys() & names:
            return {}
        return {name: Voice(name) for name in names}

    def _menu_users(self) -> tuple[list[str], list[str]]:
        """Those who have one sound, and those who have a switch."""
        people = [player for player in self.settings.players if not player.bot]
        sounders = [player.name for player in people if self.has_one_sound(player.name)]
        return sounders, [player.name for player in people if player.switch_key]

    def _remember_table(self) -> None:
        """Devices are kept by name, because their numbers change. A short deal is for once."""
        players = tuple(
            replace(player, device=self.equipment.devices.get(player.name))
            if player.device
            else player
            for player in self.settings.players
        )
        self.settings = settings = replace(self.settings, players=players)
        self._store(lambda stored: replace(settings, cards=stored.cards))

    def _store(self, change: Callable[[Settings], Settings]) -> None:
        self._write(partial(change_settings, change))

    def _write(self, job: Callable[[], None]) -> None:
        if self.storing.waiting >= MOST_UNSTORED:
            self._stop_remembering("The disk is too slow.")
        if self._remember:
            self.storing.do(job, self._stored)

    def _stored(self, done: Future[None]) -> None:
        try:
            done.result()
        except OinkError as error:
            self._stop_remembering(str(error))

    def _stop_remembering(self, why: str) -> None:
        if self._remember:
            self._remember = False
            self.tell(Notice(f"The settings won't be remembered. {why}"))
