"""The page in a real Chromium, for its tests, its benchmark and its picture."""

import asyncio
import shutil
import threading
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager

from playwright.sync_api import Browser, sync_playwright

from voice_oink.ui.page.pages import Message, Pages
from voice_oink.ui.page.server import listen, serving

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@contextmanager
def chromium() -> Iterator[Browser]:
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "chrome"))), None)
    if path is None:
        raise SystemExit("Chromium is not on PATH. On Debian: sudo apt install chromium")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=OFFLINE) as browser,
    ):
        yield browser


class Stage:
    """The real server with no game behind it: it shows what it is told, and notes what is asked."""

    def __init__(self) -> None:
        self.asked: list[Message] = []
        self.visited = threading.Event()
        self.pages = Pages(self.asked.append, lambda _: self.visited.set())
        self.loop = asyncio.new_event_loop()
        self._stack = AsyncExitStack()
        self._thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self._thread.start()
        opening = self._stack.enter_async_context(serving(listen(0), self.pages))
        self.url = asyncio.run_coroutine_threadsafe(opening, self.loop).result()

    def show(self, screen: Message, *news: Message) -> None:
        self.loop.call_soon_threadsafe(self.pages.show, screen)
        self.tell(*news)

    def tell(self, *news: Message) -> None:
        for one in news:
            self.loop.call_soon_threadsafe(self.pages.tell, one)

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._stack.aclose(), self.loop).result()
        self.loop.call_soon_threadsafe(self.loop.stop)
        self._thread.join()
        self.loop.close()
