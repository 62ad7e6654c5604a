"""Serves the page's files, and carries messages between each open page and the table."""

import asyncio
import errno
import json
import logging
import re
import socket
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import Any, TypeVar

from aiohttp import WSCloseCode, WSMsgType, web
from aiohttp.http import HttpProcessingError

from voice_oink.errors import OinkError
from voice_oink.store import history
from voice_oink.store.pictures import LARGEST_PICTURE, shrunk
from voice_oink.ui import progress
from voice_oink.ui.page import guards
from voice_oink.ui.page.pages import Pages, Send
from voice_oink.ui.page.pictures import deck_picture
from voice_oink.wording import as_sentence

T = TypeVar("T")

STATIC = Path(__file__).parent / "static"
SOCKET_PATH = "/socket"

# Not from `mimetypes`: Windows' registry often calls a script plain text, and then it won't run.
TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".woff": "font/woff",
}

MOST_UNSENT = 1000
"""Messages that a page may fall behind. Then it is dropped, and comes back to how things stand.
At twenty levels a second, that is most of a minute."""


def listen(port: int) -> socket.socket:
    """Take the port, or any free one for 0."""
    if not 0 <= port <= 65535:
        raise OinkError(f"There is no port {port}. Choose one from 1024 to 65535.")
    try:
        return socket.create_server((guards.ADDRESS, port))
    except OSError as error:
        busy = error.errno == errno.EADDRINUSE
        why = "is already in use, perhaps by another table" if busy else "can't be opened"
        cure = "Choose another with --port, or leave --port out to get a free one."
        raise OinkError(f"Port {port} {why}. {cure}") from error


@asynccontextmanager
async def serving(listener: socket.socket, pages: Pages) -> AsyncIterator[str]:
    """Serve while the block runs. It is given the page's URL."""
    port = listener.getsockname()[1]
    app = web.Application(
        middlewares=[guards.only_our_page(port, SOCKET_PATH)],
        client_max_size=guards.LARGEST_MESSAGE,
    )
    routes = _Routes(pages, port)
    app.router.add_get(SOCKET_PATH, routes.socket)
    app.router.add_post("/picture", routes.upload)
    app.router.add_get("/progress/{player}.{kind:json|csv|png}", routes.progress)
    app.router.add_get("/{file:.*}", routes.file)
    # A request that isn't HTTP, or a tab that closes at any moment, is no reason for a traceback.
    for logger in ("aiohttp.server", "asyncio"):
        logging.getLogger(logger).addFilter(_is_our_fault)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    await web.SockSite(runner, listener).start()
    try:
        yield f"http://{guards.ADDRESS}:{port}/"
    finally:
        await routes.hang_up()
        await runner.cleanup()


def _is_our_fault(record: logging.LogRecord) -> bool:
    theirs = (HttpProcessingError, ConnectionError)
    return not (record.exc_info and isinstance(record.exc_info[1], theirs))


class _Routes:
    def __init__(self, pages: Pages, port: int) -> None:
        self._pages = pages
        self._slow = ThreadPoolExecutor(1, "page")  # Only one: matplotlib's settings are shared.
        self._policy = {"Content-Security-Policy": guards.content_policy(port)}
        self._outboxes: dict[asyncio.Task[None], asyncio.Queue[str | None]] = {}
        # A request only ever picks from this list, so no path can lead outside it.
        self._files = {
            path.relative_to(STATIC).as_posix(): path
            for path in STATIC.rglob("*")
            if path.suffix in TYPES
        }

    async def file(self, request: web.Request) -> web.Response:
        path = self._files.get(request.match_info["file"] or "index.html")
        if path is None:
            return deck_picture(request.match_info["file"].removeprefix("art/"))
        policy = self._policy if path.suffix == ".html" else {}
        headers = {"Content-Type": TYPES[path.suffix], **guards.HEADERS, **policy}
        return web.Response(body=path.read_bytes(), headers=headers)

    async def upload(self, request: web.Request) -> web.Response:
        """A photo for the deck that is being changed, which is too large for the socket."""
        if (request.content_length or 0) > LARGEST_PICTURE:
            raise web.HTTPBadRequest(text=f"It is over {LARGEST_PICTURE // 10**6} MB.")
        if not re.fullmatch("[0-9]{1,4}", card := request.query.get("card", "")):
            raise web.HTTPBadRequest(text="It is for no card.")
        content = await request.clone(client_max_size=LARGEST_PICTURE + 1).read()
        picture, name = await self._in_turn(shrunk, content), request.query.get("name", "")
        self._pages.act(
            {"action": "set_picture", "card": int(card), "name": name, "picture": picture}
        )
        return web.Response()

    async def progress(self, request: web.Request) -> web.Response:
        answer = await self._in_turn(
            _progress, request.match_info["player"], request.match_info["kind"]
        )
        answer.headers.update(guards.HEADERS)
        return answer

    async def _in_turn(self, job: Callable[..., T], *arguments: object) -> T:
        try:
            return await asyncio.wrap_future(self._slow.submit(job, *arguments))
        except OinkError as error:
            raise web.HTTPBadRequest(text=as_sentence(str(error))) from error

    async def socket(self, request: web.Request) -> web.WebSocketResponse:
        if len(self._outboxes) >= guards.MOST_PAGES:
            raise web.HTTPServiceUnavailable(text="Too many pages are open. Close one.\n")
        line = web.WebSocketResponse(max_msg_size=guards.LARGEST_MESSAGE, compress=False, timeout=1)
        await line.prepare(request)
        outbox: asyncio.Queue[str | None] = asyncio.Queue()
        writer = asyncio.create_task(_write(line, outbox))
        self._outboxes[writer] = outbox

        def send(text: str) -> None:
            if outbox.qsize() < MOST_UNSENT:
                outbox.put_nowait(text)
            elif request.transport:
                request.transport.abort()

        self._pages.join(send)
        try:
            await self._read(line, send)
        finally:
            self._pages.leave(send)
            del self._outboxes[writer]
            writer.cancel()
        return line

    async def _read(self, line: web.WebSocketResponse, send: Send) -> None:
        async for frame in line:
            message = _parse(frame.data) if frame.type is WSMsgType.TEXT else None
            if message is None:
                await line.close(code=WSCloseCode.UNSUPPORTED_DATA)
            else:
                self._pages.receive(message, send)

    async def hang_up(self) -> None:
        """Let each page have what is still on its way, then close its line."""
        self._slow.shutdown(wait=False, cancel_futures=True)
        for outbox in self._outboxes.values():
            outbox.put_nowait(None)
        if self._outboxes:
            await asyncio.wait(list(self._outboxes), timeout=2)


def _progress(player_id: str, kind: str) -> web.Response:
    player = next((one for one in history.players() if one.id == player_id), None)
    if not player or not (found := progress.chances_of(player)):
        raise OinkError("No call has been due for this player yet.")
    if kind == "json":
        return web.json_response({"rows": progress.rows(found), "note": progress.CAVEAT})
    if kind == "csv":
        return web.Response(body=progress.spreadsheet(player.name, found), content_type="text/csv")
    progress.draw(player.name, found, picture := BytesIO())
    return web.Response(body=picture.getvalue(), content_type="image/png")


async def _write(line: web.WebSocketResponse, outbox: asyncio.Queue[str | None]) -> None:
    with suppress(ConnectionError):
        while (text := await outbox.get()) is not None:
            await line.send_str(text)
        await line.close()


def _parse(text: str) -> dict[str, Any] | None:
    try:
        message = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return message if isinstance(message, dict) else None
