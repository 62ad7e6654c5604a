"""The program that runs pyttsx3, which may print, hang or crash without harming a game.

It reads one JSON request a line, writes that clip's file if a clip is asked for, and answers with a
line: the engine, its voice and the others that it has, or what went wrong.
It ends when its input does, so it never outlives the game.
"""

import gc
import json
import locale
import os
import queue
import re
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

_PRIMARY_LANGUAGE = 0x3FF  # The low bits of a Windows language identifier.
_WINDOWS_LANGUAGES = {key & _PRIMARY_LANGUAGE: code for key, code in locale.windows_locale.items()}

_BEST_FIRST = ("premium", "natural", "neural", "enhanced")
"""What macOS and Windows call the better voices that a user can add."""

_ONLINE = re.compile(r"\b(online|cloud|azure|polly)\b", re.IGNORECASE)
"""A voice that sends its text, players' names included, to a server."""


class _SystemVoice(NamedTuple):
    name: str
    id: str
    languages: list[str]
    """Codes like "en-gb" or "de_DE"."""
    offline: bool = True

    def speaks(self, language: str) -> bool:
        return any(re.split("[-_]", code)[0] == language for code in self.languages)


def answer_requests(serve: Callable[[dict[str, Any]], dict[str, object]]) -> None:
    answers = os.fdopen(os.dup(1), "w")
    # On Windows, a DLL that looks at standard input as it loads waits for whoever is reading that.
    asked = os.fdopen(os.dup(0))
    for standard in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    requests: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(asked, requests), daemon=True).start()
    while True:
        request = json.loads(requests.get())
        try:
            answer = serve(request)
        except Exception as error:
            answer = {"fault": str(error) or type(error).__name__}
        print(json.dumps(answer), file=answers, flush=True)


def _listen(asked: IO[str], requests: queue.SimpleQueue[str]) -> None:
    for line in asked:
        requests.put(line)
    os._exit(0)  # Even if the engine hangs.


def _serve(request: dict[str, Any]) -> dict[str, object]:
    import pyttsx3

    # On Windows an engine speaks only once, and `init` gives the last one until it is collected.
    gc.collect()
    engine = pyttsx3.init(debug=True)
    voices = _ranked(engine, language := request["language"])
    native = {one.name: one.id for one in voices if one.speaks(language)}
    voice = native.get(request.get("voice", "")) or next((v.id for v in voices if v.offline), None)
    if not voice:
        raise LookupError("it has no voice that speaks without the internet")
    if voice != engine.getProperty("voice"):
        engine.setProperty("voice", voice)
    if "text" in request:
        _render(engine, request["text"], Path(request["path"]), request["words_a_minute"])
    return {"voice": f"{engine.driver_name} {voice}", "voices": list(native)}


def _render(engine: Any, text: str, path: Path, words_a_minute: int) -> None:
    faults: list[Exception] = []
    engine.connect("error", lambda exception, **_: faults.append(exception))
    engine.setProperty("rate", words_a_minute)
    engine.save_to_file(text, str(path))
    engine.runAndWait()
    if faults:
        raise faults[0]
    size = 0
    # runAndWait can return before the file is whole. The game limits how long this may take.
    while not size or size != path.stat().st_size:
        size = path.stat().st_size if path.exists() else 0
        time.sleep(0.005 if sys.platform == "linux" else 0.05)


def _ranked(engine: Any, language: str) -> list[_SystemVoice]:
    """The best first: offline, in this language, of a better kind, and then the system's own."""
    own = engine.getProperty("voice")

    def rank(voice: _SystemVoice) -> list[bool]:
        known_as, native = f"{voice.name} {voice.id}".lower(), voice.speaks(language)
        better = (native and kind in known_as for kind in _BEST_FIRST)
        # macOS lists its joke voices first.
        marks = [voice.offline, native, *better, voice.id == own, "samantha" in known_as]
        return [not mark for mark in marks]

    return sorted(_voices(engine), key=rank)


def _voices(engine: Any) -> list[_SystemVoice]:
    if engine.driver_name == "sapi5":
        # pyttsx3's own list fails if any voice has several languages, or states no age or gender.
        return [_sapi_voice(token) for token in engine.proxy._driver._tts.GetVoices()]
    return [
        _SystemVoice(v.name, v.id, list(map(str, v.languages)))
        for v in engine.getProperty("voices")
    ]


def _sapi_voice(token: Any) -> _SystemVoice:
    name, code, kind = token.GetDescription(), "", ""
    # A voice may lack either attribute. COM's error has a class only on Windows.
    with suppress(Exception):
        # Its languages are in hexadecimal, its own first: "809;9" is British English.
        language = int(token.GetAttribute("Language").split(";")[0], 16)
        code = _WINDOWS_LANGUAGES[language & _PRIMARY_LANGUAGE]
    with suppress(Exception):
        # NaturalVoiceSAPIAdapter adds Edge's and Azure's voices, as "Edge;Cloud" and the like.
        kind = token.GetAttribute("NaturalVoiceType")
    return _SystemVoice(name, token.Id, [code], not _ONLINE.search(f"{name} {kind}"))


if __name__ == "__main__":
    answer_requests(_serve)
