"""Keeping a live game: all of it when asked to, and always its last minute."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from voice_oink.block import RATE, Block
from voice_oink.errors import OinkError
from voice_oink.game.events import Event
from voice_oink.game.standing import Standing
from voice_oink.sound.files.writing import GrowingWav
from voice_oink.store.gamefile import GAME_FILE, event_line
from voice_oink.store.home import home
from voice_oink.store.recordings import AUDIO
from voice_oink.table.corrections import Amendment
from voice_oink.table.news import Notice
from voice_oink.table.pipeline import GameConfig
from voice_oink.table.recording.clip import WARNING, LastMinute
from voice_oink.table.recording.folder import (
    free_folder,
    keep_config,
    make_folder,
    with_a_column,
    writing_in,
)
from voice_oink.table.worker import Worker

MOST_UNWRITTEN = 60
"""Seconds of audio that may wait for the disk: 27 MB with six microphones. A sleeping disk wakes
in ten."""

MOST_UNSAVED = 3
"""Rounds that may wait for the disk. Each keeps up to a minute of audio in memory."""


class RecordingFiles:
    """Writes everything through at once. After a failure it keeps what it has and does no more."""

    def __init__(self, folder: Path, config: GameConfig, start: Standing | None = None) -> None:
        self.folder = folder
        self._open = ExitStack()
        self._recording = True
        with self._guarded():
            make_folder(folder)
            self._lines = self._open.enter_context((folder / GAME_FILE).open("xb"))
            self._audio = GrowingWav(folder / f"{AUDIO}.wav", max(1, config.columns))
            self._open.callback(self._audio.close)
            self._write(keep_config(config, folder, f"{AUDIO}.wav", start))

    def hear(self, block: Block) -> None:
        """Give each block before the events that it causes."""
        if self._recording:
            with self._guarded():
                self._audio.write(with_a_column(block.samples))

    def note(self, events: Iterable[Event]) -> None:
        if self._recording:
            with self._guarded():
                self._write("".join(map(event_line, events)))

    def close(self) -> None:
        self._recording = False
        with suppress(OSError):  # Only a write that has already been reported can be left over.
            self._open.close()

    def _write(self, text: str) -> None:
        self._lines.write(text.encode())
        self._lines.flush()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with writing_in(self.folder):
                yield
        except OinkError:
            self.close()
            raise


class Recorder:
    """A disk that fails or stalls ends the recording, and never the game.

    The `writer` writes audio and events in the order they came, so the files always hold the
    game's beginning, whole, wherever they end. The `saver` writes single rounds.
    """

    def __init__(
        self,
        config: GameConfig,
        folder: Path | None,
        *,
        start: Standing | None = None,
        writer: Worker,
        saver: Worker,
        tell: Callable[[Notice], None],
        say: Callable[[str], object],
    ) -> None:
        self.folder = folder
        """Where the game is being recorded, while it is."""
        self._writer, self._saver = writer, saver
        self._tell, self._say = tell, say
        self._last_minute = LastMinute(config)
        self._files: RecordingFiles | None = None
        """Only the writer touches it."""
        self._unwritten = 0
        self._unsaved = 0
        self._open = folder is not None
        if folder:
            writer.do(partial(self._begin, folder, config, start), self._begun)

    def hear(self, block: Block) -> None:
        self._last_minute.hear(block)
        if self._unwritten > MOST_UNWRITTEN * RATE:
            self._fail(f"The disk can't keep up, so the recording in {self.folder} ends here.")
        self._write(lambda files: files.hear(block), len(block.samples))

    def note(self, events: Sequence[Event]) -> None:
        self._last_minute.note(events)
        self._write(lambda files: files.note(events))

    def holds(self, card: float) -> bool:
        return self._last_minute.holds(card)

    def keep_from(self, card: float | None) -> None:
        self._last_minute.wanted_from = card

    def save_round(self, amendments: Sequence[Amendment], of: float | None, which: str) -> None:
        """`of` is one of its cards, and `which` says so in words."""
        if self._unsaved >= MOST_UNSAVED:
            self._not_saved("The disk is still busy with the last rounds. Ask again in a moment.")
            return
        self._unsaved += 1
        save = partial(
            self._last_minute.copy().save, self.folder or home() / "clips", tuple(amendments), of
        )
        self._saver.do(save, partial(self._saved, which))

    def close(self) -> None:
        self._write(RecordingFiles.close)
        self._open = False

    def _begin(self, folder: Path, config: GameConfig, start: Standing | None) -> Path:
        with writing_in(folder):
            self._files = RecordingFiles(free_folder(folder), config, start)
        return self._files.folder

    def _begun(self, done: Future[Path]) -> None:
        try:
            folder = done.result()
        except OinkError as error:
            self._fail(str(error))
        else:
            self.folder = self.folder and folder
            self._tell(Notice(f"Recording to {folder}. It holds the players' voices."))

    def _write(self, write: Callable[[RecordingFiles], None], samples: int = 0) -> None:
        def job() -> None:
            if self._files:
                write(self._files)

        if self._open:
            self._unwritten += samples
            self._writer.do(job, partial(self._written, samples))

    def _written(self, samples: int, done: Future[None]) -> None:
        self._unwritten -= samples
        try:
            done.result()
        except OinkError as error:
            self._fail(str(error))

    def _fail(self, why: str) -> None:
        if self.folder:
            self.folder = None
            self.close()
            self._tell(Notice(why))

    def _saved(self, which: str, done: Future[Path]) -> None:
        self._unsaved -= 1
        try:
            self._tell(Notice(f"Saved {done.result()}. {which}. {WARNING}"))
        except OinkError as error:
            self._not_saved(str(error))
        else:
            self._say("The round is saved.")
            self._say(f"{which}.")

    def _not_saved(self, why: str) -> None:
        self._tell(Notice(why))
        self._say("That round can't be saved.")
