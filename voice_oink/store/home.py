"""The folder where everything is remembered, and the safe ways to write there."""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from voice_oink.errors import OinkError

LOCK_WAIT = 10.0
"""Seconds. A lock is held only for one read and one write."""

MOVE_WAIT = 2.0 if sys.platform == "win32" else 0.0
"""Seconds. Windows moves nothing that is open, and a virus scanner opens whatever is new."""


ABANDONED = 60.0
"""Seconds after which a draft is of a game that was killed while it wrote."""


def home() -> Path:
    """`OINK_HOME`, or the system's place for a user's data. It may not exist yet."""
    if chosen := os.environ.get("OINK_HOME"):
        return Path(chosen).expanduser().absolute()
    return user_data_path("voice-oink", appauthor=False)


def unwritable(path: Path, error: OSError) -> OinkError:
    return OinkError(
        f"Can't write {path}: {error.strerror or error}. "
        "Make room or allow writing there, or set OINK_HOME to another folder."
    )


def move(source: Path, target: Path) -> None:
    """Rename a file or a folder in one step, over any file that is there."""
    until = time.monotonic() + MOVE_WAIT
    while time.monotonic() < until:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(0.02)
    source.replace(target)


def write_atomically(path: Path, content: bytes) -> None:
    """Leave the old file or the whole new one, whatever happens meanwhile."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _sweep_drafts(path.parent)
        handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".part")
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            move(Path(draft), path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise unwritable(path, error) from error


def remove(paths: Iterable[Path], together_with: Callable[[], None] = lambda: None) -> None:
    """Delete all these files and folders and make another change, or else do none of it.

    Each is first renamed, which fails where deleting would, and can be taken back.
    """
    with ExitStack() as undo:
        doomed = {path: path.with_name(f".{path.name}.deleted") for path in paths}
        for path, hidden in doomed.items():
            try:
                move(path, hidden)
            except OSError as error:
                raise unwritable(path, error) from error
            undo.callback(move, hidden, path)
        together_with()
        undo.pop_all()
    for hidden in doomed.values():
        (shutil.rmtree if hidden.is_dir() and not hidden.is_symlink() else Path.unlink)(hidden)


def _sweep_drafts(folder: Path) -> None:
    for draft in folder.glob(".*.part"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime >= ABANDONED:
                draft.unlink()


def damage(path: Path, why: str) -> str:
    return f"{path} is damaged ({why}), so it is not used."


def set_aside(path: Path, why: str) -> str:
    """Keep a damaged file or folder under a new name, and return the sentence that says so."""
    suffixes = (f".damaged{'' if n == 1 else f'-{n}'}" for n in count(1))
    kept = next(new for end in suffixes if not (new := path.with_name(path.name + end)).exists())
    try:
        move(path, kept)
    except OSError:
        return f"{damage(path, why)} Mend or remove it."
    return f"{damage(path, why)} It is kept as {kept.name}."


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other games from changing this file between our reading and our writing it."""
    from filelock import FileLock

    with ExitStack() as stack:
        # Where no lock can be had, the write says why it fails, or is at least atomic.
        with suppress(OSError, NotImplementedError):
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(path.with_name(f".{path.name}.lock"), LOCK_WAIT))
        yield
