"""The pages that are open, and the screen that they all show. Use it from the event loop only."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from voice_oink.errors import OinkError

Message = dict[str, Any]
Send = Callable[[str], None]


@dataclass
class Pages:
    act: Callable[[Message], Awaitable[None]]
    """Does what a page asks, or raises the OinkError that says why not."""
    counted: Callable[[int], None]
    """Is told how many are open, whenever one comes or goes."""
    _open: list[Send] = field(default_factory=list)
    _screen: str = json.dumps({"kind": "waiting", "text": ""})

    def show(self, screen: Message) -> None:
        """Put a screen on every page, and on each that opens later."""
        text = json.dumps(screen)
        if text != self._screen:
            self._screen = text
            self._send(text)

    def tell(self, news: Message) -> None:
        """Tell the pages that are open now."""
        self._send(json.dumps(news))

    def join(self, send: Send) -> None:
        self._open.append(send)
        send(self._screen)
        self.counted(len(self._open))

    def leave(self, send: Send) -> None:
        self._open.remove(send)
        self.counted(len(self._open))

    async def receive(self, message: Message, reply: Send) -> None:
        try:
            await self.act(message)
        except OinkError as error:
            reply(json.dumps({"kind": "notice", "text": str(error)}))

    def _send(self, text: str) -> None:
        for send in self._open:
            send(text)
