"""Accepting phones' connections, with limits on their number and on how long they stay idle."""

import asyncio
import socket
import ssl
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass

MOST_CONNECTIONS, MOST_FROM_ONE = 128, 48
"""In all, and from one address. A browser opens six, and six phones may share one address."""

LONGEST_IDLE = 10.0
"""Seconds without an answered request after which a connection is closed."""

_SWEEP_EVERY = 0.25  # Seconds.

Serve = Callable[[], asyncio.Protocol]


@dataclass
class _Connection:
    socket: socket.socket
    used: float
    opening: asyncio.Task[None]
    """Kept, because the event loop keeps no task alive."""


class Connections:
    """aiohttp has no such limits, and sees a connection only after its TLS handshake."""

    def __init__(self, context: ssl.SSLContext) -> None:
        self._context = context
        self._open: dict[tuple[str, int], _Connection] = {}

    async def serve(self, listeners: Collection[socket.socket], serve: Serve) -> None:
        """Until it is cancelled. `listeners` may change meanwhile, and one that goes is closed."""
        accepting: dict[socket.socket, asyncio.Task[None]] = {}
        try:
            while True:
                for listener in set(listeners) - accepting.keys():
                    accepting[listener] = asyncio.create_task(self._accept(listener, serve))
                for listener in accepting.keys() - listeners:
                    accepting.pop(listener).cancel()
                for connection in self._open.values():
                    if time.monotonic() - connection.used > LONGEST_IDLE:
                        _hang_up(connection)
                await asyncio.sleep(_SWEEP_EVERY)
        finally:
            for task in accepting.values():
                task.cancel()
            for connection in self._open.values():
                _hang_up(connection)

    def answered(self, peer: tuple[str, int]) -> None:
        if connection := self._open.get(peer):
            connection.used = time.monotonic()

    async def _accept(self, listener: socket.socket, serve: Serve) -> None:
        with listener:
            listener.setblocking(False)
            while True:
                try:
                    accepted, peer = await asyncio.get_running_loop().sock_accept(listener)
                except OSError:  # The phone has hung up already, or the network has gone for now.
                    await asyncio.sleep(0.05)
                else:
                    self._take(accepted, peer[:2], serve)
                    await asyncio.sleep(0)  # However many are waiting, other tasks get a turn.

    def _take(self, accepted: socket.socket, peer: tuple[str, int], serve: Serve) -> None:
        self._open = {at: one for at, one in self._open.items() if one.socket.fileno() >= 0}
        theirs = sum(address == peer[0] for address, _ in self._open)
        if len(self._open) >= MOST_CONNECTIONS or theirs >= MOST_FROM_ONE:
            accepted.close()
        else:
            opening = asyncio.create_task(self._greet(accepted, serve))
            self._open[peer] = _Connection(accepted, time.monotonic(), opening)

    async def _greet(self, accepted: socket.socket, serve: Serve) -> None:
        # Every phone breaks off its first handshake, to show its warning.
        with suppress(OSError):
            loop = asyncio.get_running_loop()
            await loop.connect_accepted_socket(serve, accepted, ssl=self._context)


def _hang_up(connection: _Connection) -> None:
    """Its reader then sees the end of the stream, and closes it."""
    with suppress(OSError):
        connection.socket.shutdown(socket.SHUT_RDWR)
