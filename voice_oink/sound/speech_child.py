"""The program that runs pyttsx3, which may print, hang or crash without harming a game.

It reads one JSON request a line, writes that clip's file, and answers with a line: null, or what
went wrong. It ends when its input does, so it never outlives the game.
"""

import gc
import json
import os
import queue
import sys
import threading
import time
from pathlib import Path
from typing import Any

_ENGLISH = ("en-us", "en_us", "en-gb", "en_gb")


def main() -> None:
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    requests: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    while True:
        request = json.loads(requests.get())
        try:
            _render(request["text"], Path(request["path"]), request["words_a_minute"])
            fault = None
        except Exception as error:
            fault = str(error) or type(error).__name__
        print(json.dumps(fault), file=answers, flush=True)


def _listen(requests: queue.SimpleQueue[str]) -> None:
    for line in sys.stdin:
        requests.put(line)
    os._exit(0)  # Even if the engine hangs.


def _render(text: str, path: Path, words_a_minute: int) -> None:
    import pyttsx3

    # On Windows an engine speaks only once, and `init` gives the last one until it is collected.
    gc.collect()
    engine = pyttsx3.init(debug=True)
    faults: list[Exception] = []
    engine.connect("error", lambda exception, **_: faults.append(exception))
    _choose_english(engine)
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


def _choose_english(engine: Any) -> None:
    """Keep the system's own voice, unless it is for another language and an English one exists."""
    if sys.platform == "linux":
        return  # eSpeak starts in English.
    english = [
        voice.id
        for voice in engine.getProperty("voices")
        if any(mark in f"{voice.id} {voice.languages}".lower() for mark in _ENGLISH)
    ]
    if english and engine.getProperty("voice") not in english:
        # macOS lists its joke voices first.
        usual = [voice for voice in english if "samantha" in voice.lower()]
        engine.setProperty("voice", (usual or english)[0])


if __name__ == "__main__":
    main()
