"""Keeping a live game: all of it when asked to, and always its last minute."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from voice_oink.block import Block
from voice_oink.errors import OinkError
from voice_oink.game.events import Event
from voice_oink.store.home import home
from voice_oink.table.clip import WARNING, LastMinute
from voice_oink.table.news import Notice
from voice_oink.table.record import Recorder, make_folder, writing_in
from voice_oink.table.wiring import Setup


def check_folder(folder: Path) -> None:
    """Refuse a folder now, and not after the practice round."""
    with writing_in(folder):
        make_folder(folder)
        TemporaryFile(dir=folder).close()


class Tape:
    """A disk that fails ends the recording, and never the game."""

    def __init__(self, setup: Setup, folder: Path | None, tell: Callable[[Notice], None]) -> None:
        self.folder = folder
        """Where the game is being recorded, while it is."""
        self._tell = tell
        self._last_minute = LastMinute(setup)
        self._recorder: Recorder | None = None
        if folder:
            with self._guarded():
                self._recorder = Recorder(folder, setup)
                tell(Notice(f"Recording to {folder}. It holds the players' voices."))

    def hear(self, block: Block) -> None:
        self._last_minute.hear(block)
        if self._recorder:
            with self._guarded():
                self._recorder.hear(block)

    def note(self, events: Sequence[Event]) -> None:
        self._last_minute.note(events)
        if self._recorder:
            with self._guarded():
                self._recorder.note(events)

    def save_round(self) -> bool:
        try:
            path = self._last_minute.save(self.folder or home() / "clips")
        except OinkError as error:
            self._tell(Notice(str(error)))
            return False
        self._tell(Notice(f"Saved {path}. {WARNING}"))
        return True

    def close(self) -> None:
        if self._recorder:
            self._recorder.close()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except OinkError as error:
            self.folder = None
            self._tell(Notice(str(error)))
