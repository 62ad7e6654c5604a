"""Letting connections in: only so many, and only for as long as they are used."""

import asyncio
import socket
import ssl
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

MOST_CONNECTIONS, MOST_FROM_ONE = 128, 48
"""In all, and from one address. A browser opens six, and six phones may share a router's."""

LONGEST_IDLE = 10.0
"""Seconds in which a connection must have had an answer. A phone that is there has twenty each."""

_SWEEP_EVERY = 1.0  # Seconds.

Serve = Callable[[], asyncio.Protocol]


@dataclass
class _Connection:
    socket: socket.socket
    used: float
    opening: asyncio.Task[None]
    """Kept, because the event loop keeps no task alive."""


class Connections:
    """aiohttp would count none of them, and knows of one only once its handshake is over."""

    def __init__(self, context: ssl.SSLContext) -> None:
        self._context = context
        self._open: dict[tuple[str, int], _Connection] = {}

    async def accept(self, listener: socket.socket, serve: Serve) -> None:
        """Until it is cancelled."""
        listener.setblocking(False)
        sweeping = asyncio.create_task(self._sweep())
        try:
            while True:
                try:
                    accepted, peer = await asyncio.get_running_loop().sock_accept(listener)
                except OSError:  # It has hung up already, or the network has gone for now.
                    await asyncio.sleep(0.05)
                else:
                    self._take(accepted, peer[:2], serve)
                    await asyncio.sleep(0)  # However many are waiting, the others get a turn.
        finally:
            sweeping.cancel()
            for connection in self._open.values():
                _hang_up(connection)

    def answered(self, peer: tuple[str, int]) -> None:
        if connection := self._open.get(peer):
            connection.used = time.monotonic()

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

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(_SWEEP_EVERY)
            for connection in self._open.values():
                if time.monotonic() - connection.used > LONGEST_IDLE:
                    _hang_up(connection)


def _hang_up(connection: _Connection) -> None:
    """Whoever is reading from it finds it ended, and closes it."""
    with suppress(OSError):
        connection.socket.shutdown(socket.SHUT_RDWR)
