"""The pages that are open, and the screen that they all show. Use it from the event loop only."""

import json
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from voice_oink.errors import OinkError

Message = dict[str, Any]
Send = Callable[[str], None]


@dataclass
class Pages:
    act: Callable[[Message], None]
    """Does what a page asks, or raises the OinkError that says why not."""
    counted: Callable[[int], None]
    """Is told how many are open, whenever one comes or goes."""
    _open: list[Send] = field(default_factory=list)
    _unread: deque[str] = field(default_factory=lambda: deque(maxlen=8))
    _screen: str = json.dumps({"kind": "waiting"})
    _pinned: str | None = None

    @property
    def open(self) -> int:
        return len(self._open)

    def show(self, screen: Message) -> None:
        """Put a screen on every page, and on each that opens later."""
        text = json.dumps(screen)
        if text != self._screen:
            self._screen = text
            self._send(text)

    def pin(self, news: Message) -> None:
        """News that holds beside any screen, until the next that is pinned."""
        if (text := json.dumps(news)) != self._pinned:
            self._pinned = text
            self._send(text)

    def tell(self, news: Message) -> None:
        """Tell the pages that are open now."""
        self._send(json.dumps(news))

    def notice(self, text: str, *, aloud: bool = True) -> None:
        """If no page is open, it waits for one. `aloud` lets a screen reader say it."""
        if self._open:
            self._send(_notice(text, aloud=aloud))
        else:
            self._unread.append(_notice(text, aloud=False))

    def join(self, send: Send) -> None:
        self._open.append(send)
        send(self._screen)
        if self._pinned:
            send(self._pinned)
        while self._unread:
            send(self._unread.popleft())
        self.counted(self.open)

    def leave(self, send: Send) -> None:
        self._open.remove(send)
        self.counted(self.open)

    def receive(self, message: Message, reply: Send) -> None:
        try:
            self.act(message)
        except OinkError as error:
            reply(_notice(str(error), aloud=True))

    def _send(self, text: str) -> None:
        for send in self._open:
            send(text)


def _notice(text: str, *, aloud: bool) -> str:
    return json.dumps({"kind": "notice", "text": text, "aloud": aloud})
