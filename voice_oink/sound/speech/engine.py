"""What a speech engine does, and the two that there are: each a child process with a time limit."""

import json
import queue
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, Protocol, TypeVar

from voice_oink.errors import OinkError
from voice_oink.sound.files.reading import read_waveform
from voice_oink.sound.waveform import Waveform

TIME_LIMIT = 10.0
"""Seconds for one phrase, the engine's start included. eSpeak needs a twentieth of a second."""

NATURAL_TIME_LIMIT = 60.0
"""Its network takes seconds to load, and on a busy machine took more than ten."""

WORDS_A_MINUTE = 165
"""A little under the engines' own 175 to 200, for children. A guess."""

COMMAND = (sys.executable, "-P", str(Path(__file__).with_name("child.py")))
NATURAL_COMMAND = (sys.executable, "-P", "-m", "voice_oink.sound.speech.natural")

T = TypeVar("T")


class EngineFault(Exception):
    """The speech engine is missing, failed or hung. The message says which."""


class Engine(Protocol):
    """One thread may `identify` and `render`, which raise EngineFault. Any may `close`."""

    voice: str | None
    """All that decides how a phrase sounds, once it is known. Clips are cached under it."""

    def identify(self) -> None:
        """Learn the `voice` with nothing said."""

    def render(self, text: str) -> Waveform: ...

    def close(self) -> None:
        """End what is under way."""


class _ChildEngine:
    def __init__(
        self, command: Sequence[str], wanted: dict[str, str | None], time_limit: float
    ) -> None:
        self.voice: str | None = None
        self._command, self._wanted, self._time_limit = command, wanted, time_limit
        self._lock = threading.Lock()
        self._child: subprocess.Popen[str] | None = None
        self._answers: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._closed = False

    def identify(self) -> None:
        with self._guarded():
            self._ask({})

    def render(self, text: str) -> Waveform:
        with (
            self._guarded(),
            tempfile.TemporaryDirectory(prefix="oink-", ignore_cleanup_errors=True) as folder,
        ):
            path = Path(folder, "clip.aiff" if sys.platform == "darwin" else "clip.wav")
            self._ask({"text": text, "path": str(path), "words_a_minute": WORDS_A_MINUTE})
            return read_waveform(path)

    def close(self) -> None:
        self._closed = True
        self._stop()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except (OSError, OinkError, ValueError, EngineFault) as error:
            self._stop()
            raise EngineFault(str(error)) from error

    def _ask(self, request: dict[str, object]) -> Any:
        print(json.dumps({**self._wanted, **request}), file=self._requests(), flush=True)
        try:
            answer = json.loads(self._answers.get(timeout=self._time_limit))
        except queue.Empty:
            raise EngineFault(f"it gave no answer in {self._time_limit:g} s") from None
        if fault := answer.get("fault"):
            raise EngineFault(fault.splitlines()[0])
        self.voice = f"{answer['voice']} {WORDS_A_MINUTE}"
        return answer

    def _requests(self) -> IO[str]:
        with self._lock:
            if self._closed:
                raise EngineFault("it was closed")
            if not self._child:
                self._child = subprocess.Popen(
                    self._command,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    text=True,
                    start_new_session=True,  # Ctrl-C is for the game, which may still want a word.
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
                self._answers = queue.SimpleQueue()
                pipes = (self._child.stdout, self._answers)
                threading.Thread(target=_collect, args=pipes, daemon=True).start()
            assert self._child.stdin
            return self._child.stdin

    def _stop(self) -> None:
        with self._lock:
            child, self._child = self._child, None
        if child and child.stdin:
            child.kill()
            with suppress(OSError):
                child.stdin.close()
            child.wait()


class SystemEngine(_ChildEngine):
    """pyttsx3, and so SAPI, macOS's voices or eSpeak NG. With no such `voice`, it has the best."""

    def __init__(self, voice: str | None = None, language: str = "en") -> None:
        super().__init__(COMMAND, {"voice": voice, "language": language}, TIME_LIMIT)

    def voices(self) -> list[str]:
        """Those of its language, the best first."""
        with self._guarded():
            return list(self._ask({})["voices"])


class NaturalEngine(_ChildEngine):
    def __init__(self, network: Path, dictionary: Path) -> None:
        super().__init__((*NATURAL_COMMAND, str(network), str(dictionary)), {}, NATURAL_TIME_LIMIT)


class FirstThatWorks:
    """An engine, until it fails, and then its stand-in."""

    def __init__(self, first: Engine, stand_in: Engine) -> None:
        self.voice: str | None = None
        self._engine, self._first, self._stand_in = first, first, stand_in

    def identify(self) -> None:
        self._ask(lambda engine: engine.identify())

    def render(self, text: str) -> Waveform:
        return self._ask(lambda engine: engine.render(text))

    def close(self) -> None:
        self._stand_in.close()
        self._first.close()

    def _ask(self, request: Callable[[Engine], T]) -> T:
        try:
            answer = request(self._engine)
        except EngineFault:
            self._engine = self._stand_in
            answer = request(self._engine)
        self.voice = self._engine.voice
        return answer


def _collect(pipe: IO[str], answers: queue.SimpleQueue[str]) -> None:
    with pipe:
        for line in pipe:
            answers.put(line)
    answers.put(json.dumps({"fault": "it crashed"}))
