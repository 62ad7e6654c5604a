"""Keeping the screen on during a game, in which nobody touches the laptop.

The table's page asks its browser too, which alone works from WSL, but only while it is in view.
"""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from voice_oink.table.news import Phase

RESULT_SECONDS = 60.0
"""How long the screen stays on after a game. A system's idle timer may have run out long before."""

_LOOK_EVERY = 0.25  # Seconds.
_GAME_ON = (Phase.PRACTICE, Phase.PLAYING, Phase.PAUSED)


@contextmanager
def screen_kept_on(phase: Callable[[], Phase]) -> Iterator[None]:
    """It has a thread of its own, because a desktop may take seconds to answer."""
    done = threading.Event()
    keeper = threading.Thread(target=_follow, args=(phase, done), name="screen")
    try:
        keeper.start()  # Ctrl-C may come while this waits, with the thread already running.
        yield
    finally:
        done.set()
        if keeper.is_alive():
            keeper.join()


def _follow(phase: Callable[[], Phase], done: threading.Event) -> None:
    from wakepy import keep

    until, held = -math.inf, False
    with ExitStack() as lock:
        while not done.wait(_LOOK_EVERY):
            now = time.monotonic()
            if phase() in _GAME_ON:
                if not held:
                    lock.enter_context(keep.presenting(on_fail="pass"))
                until, held = now + RESULT_SECONDS, True
            elif now > until:
                lock.close()
                held = False
