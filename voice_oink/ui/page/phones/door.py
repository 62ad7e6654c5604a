"""Opening the phones' listener for an evening, and telling the table's page who has come in."""

import asyncio
import socket
import ssl
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

from aiohttp import web

from voice_oink.errors import OinkError
from voice_oink.settings import Settings
from voice_oink.table.audio.phones import Phones
from voice_oink.table.setup.phone_seats import ready_for_phones
from voice_oink.table.setup.setting_up import SettingUp
from voice_oink.ui.page.pages import Message, Pages
from voice_oink.ui.page.phones.address import Address, address_for, listen_for_phones
from voice_oink.ui.page.phones.connections import Connections
from voice_oink.ui.page.phones.guests import Guests
from voice_oink.ui.page.phones.routes import PhoneRoutes

NOBODY_AFTER = 30.0
"""Seconds: as long as joining should take from start to end."""

NOBODY = (
    "No phone has come yet. Is it on another network, or on mobile data? Guest Wi-Fi keeps phones "
    "and laptops apart. This computer's firewall must let Python in."
)

_LOOK_EVERY = 0.25  # Seconds between looks at who is there.
_LAST_POSTS = 0.3  # Seconds in which each phone posts once more, and learns that all is over.


class Doorway:
    """Nothing listens until it is opened, and that is for one evening. For the event loop only."""

    def __init__(self, pages: Pages, settings: Settings, notice: Callable[[str], None]) -> None:
        self.phones = Phones()
        self.guests = Guests(self.phones, settings)
        self._pages, self._notice = pages, notice
        self._opened: asyncio.Queue[tuple[socket.socket, ssl.SSLContext]] = asyncio.Queue()

    def open(self, address: Address) -> None:
        """Take a port. It is served as soon as `serving` runs."""
        # Only an evening with phones waits for its library to load.
        from voice_oink.store.certificate import load_identity, save_identity

        identity = load_identity(self._notice)
        listener = listen_for_phones(address, identity.port)
        try:
            save_identity(replace(identity, port=listener.getsockname()[1]))
        except OinkError as error:
            self._notice(f"Phones will show their warning again next time. {error}")
        self._opened.put_nowait((listener, identity.context()))
        self.phones.let_in = True

    def open_from(self, setup: object) -> None:
        """On the home network, as set-up's button asks."""
        if isinstance(setup, SettingUp) and not self.phones.let_in:
            self.open(address_for(""))
            setup.do(lambda setup: setup.edit(ready_for_phones))

    @asynccontextmanager
    async def serving(self, invite: Callable[[str], None]) -> AsyncIterator[None]:
        """Serve while the block runs, from when it is opened. `invite` gets the QR code's URL."""
        job = asyncio.create_task(self._serve(invite))
        try:
            yield
        finally:
            job.cancel()
            with suppress(asyncio.CancelledError):
                await job

    async def _serve(self, invite: Callable[[str], None]) -> None:
        listener, context = await self._opened.get()
        connections = Connections(context)
        routes = PhoneRoutes(self.guests, connections.answered)
        runner = web.AppRunner(
            routes.application(), access_log=None, shutdown_timeout=0.5, auto_decompress=False
        )
        await runner.setup()
        assert runner.server
        address, port = listener.getsockname()[:2]
        url = f"https://{f'[{address}]' if ':' in address else address}:{port}/{routes.key}/"
        accepting = asyncio.create_task(connections.accept(listener, runner.server))
        try:
            invite(url)
            await self._keep_pages_told(url, routes)
        finally:
            routes.closing = True
            await asyncio.sleep(_LAST_POSTS if self.guests.joined else 0)
            accepting.cancel()
            await asyncio.wait([accepting])
            listener.close()
            await runner.cleanup()

    async def _keep_pages_told(self, url: str, routes: PhoneRoutes) -> None:
        message, opened = invitation(url), time.perf_counter()
        while True:
            now, guests = time.perf_counter(), self.guests.joined
            nobody = NOBODY if now - opened > NOBODY_AFTER and not routes.visited else None
            if nobody and not message["nobody"]:
                self._notice(nobody)
            message = message | {
                "joined": {guest.player.phone: guest.uplink.is_there(now) for guest in guests},
                "names": {guest.player.phone: guest.player.name for guest in guests},
                "nobody": nobody,
            }
            self._pages.pin(message)
            await asyncio.sleep(_LOOK_EVERY)


def invitation(url: str) -> Message:
    """For the table's page. Each row of the code has a 1 for each dark square."""
    import segno  # Only an evening with phones waits for it.

    code = ["".join(map(str, row)) for row in segno.make_qr(url, error="l").matrix]
    return {"kind": "phones", "url": url, "code": code, "joined": {}, "names": {}, "nobody": None}
