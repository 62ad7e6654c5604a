"""All that a phone can ask for: its page, a seat, and to be heard.

The page's files, `seats` and `join` need the evening's key, which is the URL's path. `/post` and
`/leave` need the token that `join` gives. There is no WebSocket, because iOS refuses one when the
user has only tapped past the certificate's warning.
"""

import json
import secrets
import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from voice_oink.errors import OinkError
from voice_oink.store.schema import read_as
from voice_oink.table.audio.phones import LARGEST_POST, Post, Tap, TokenBucket, TooFast
from voice_oink.table.evening.roster import key_style
from voice_oink.table.news import KeyStyle
from voice_oink.ui.page import guards
from voice_oink.ui.page.phones.guests import Guest, Guests
from voice_oink.ui.page.phones.screen import phone_screen
from voice_oink.ui.page.pictures import deck_picture
from voice_oink.ui.page.server import STATIC, TYPES
from voice_oink.wording import as_sentence

MOST_REQUESTS, REQUESTS_AT_ONCE = 20, 200
"""From one address, each second and in a burst, not counting posts. Loading the page takes 15."""

MOST_JOINS, JOINS_AT_ONCE = 1, 20
"""From one address, each second and in a burst. Each makes set-up open its microphones again."""

_ADDRESSES_KEPT = 256  # As many as a home network has.
_BORROWED = ("js/dom.js", "js/awake.js", "art/*")
_OLD_CODE = "old-code.html"
# What that page needs, and the table's scripts, which are imported by paths above the key.
_KEYLESS = ("phone.css", "farmyard.woff", "pig.svg", "dom.js", "awake.js")
_HEADERS = guards.HEADERS | {
    "Permissions-Policy": "microphone=(self), screen-wake-lock=(self), camera=()",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
}
_NO_KEY = "Scan the new code on the laptop. There is a new one each evening."
_NO_SEAT = "This phone has no seat now. To play, press Join."
_POST_NEEDS = (
    "A post needs numbers for run, sent, trip, rate and start. A press is NUMBER@KEY@TIME."
)


def page_files() -> dict[str, Path]:
    """By name. A request only ever picks from these, so no path can lead anywhere else."""
    borrowed = (path for pattern in _BORROWED for path in STATIC.glob(pattern))
    paths = (*Path(__file__).with_name("static").iterdir(), *borrowed)
    return {path.name: path for path in paths if path.suffix in TYPES}


class PhoneRoutes:
    def __init__(self, guests: Guests, answered: Callable[[tuple[str, int]], None]) -> None:
        self.key = secrets.token_urlsafe(12)
        self.visited = False
        """Whether any phone has got as far as its page."""
        self.closing = False
        self._guests, self._answered = guests, answered
        self._allowances = lru_cache(_ADDRESSES_KEPT)(_allowances)
        self._files = page_files()

    def application(self) -> web.Application:
        app = web.Application(client_max_size=LARGEST_POST + 1, middlewares=[self._guard])
        app.router.add_post("/post", self._post)
        app.router.add_route("*", "/{path:.*}", self._anything_else)
        return app

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Turn an error into a refusal. Only a request that succeeds keeps its connection open."""
        try:
            response = await handler(request)
        except OinkError as error:
            status = 429 if isinstance(error, TooFast) else 400
            return web.Response(status=status, text=as_sentence(str(error)))
        except web.RequestPayloadError:
            return web.Response(status=400, text="The request was cut short.")
        if request.transport:
            self._answered(request.transport.get_extra_info("peername")[:2])
        return response

    async def _post(self, request: web.Request) -> web.Response:
        self._guest(request).uplink.admit(time.perf_counter())
        sound = await _body(request, LARGEST_POST)
        guest = self._guest(request)  # It may have been removed meanwhile.
        self._guests.receive(guest, _post_of(request, sound), time.perf_counter())
        if self.closing:
            raise web.HTTPGone(text="The evening is over.")
        return self._screen(guest)

    async def _anything_else(self, request: web.Request) -> web.Response:
        requests, joins = self._allowances(request.remote)
        requests.spend(1, time.perf_counter(), "many requests")
        key, slash, name = request.match_info["path"].partition("/")
        if (request.method, key) == ("POST", "leave"):
            self._guests.remove(self._guest(request).player.phone)
            return web.Response()
        if not secrets.compare_digest(key.encode(errors="replace"), self.key.encode()):
            if request.method != "GET" or name == "seats":
                raise web.HTTPForbidden(text=_NO_KEY)
            name = name.rpartition("/")[2]
            return self._file(name) if name in _KEYLESS else self._file(_OLD_CODE, status=403)
        self.visited = True
        if not slash:
            raise web.HTTPFound(f"/{self.key}/")
        if (request.method, name) == ("POST", "join"):
            joins.spend(1, time.perf_counter(), "many tries")
            return self._join(await _body(request, guards.LARGEST_MESSAGE), _token(request))
        if request.method not in ("GET", "HEAD"):
            raise web.HTTPNotFound
        return self._open_seats() if name == "seats" else self._file(name or "index.html")

    def _file(self, name: str, status: int = 200) -> web.Response:
        if not (path := self._files.get(name)):
            return deck_picture(name)
        headers = {"Content-Type": TYPES[path.suffix], **_HEADERS}
        return web.Response(status=status, body=path.read_bytes(), headers=headers)

    def _open_seats(self) -> web.Response:
        seats = [
            {"name": player.name, "style": key_style(player), "listens": player.listened_to}
            for player in self._guests.returning
        ]
        return web.json_response(seats, headers=_HEADERS)

    def _join(self, body: bytes, token: str) -> web.Response:
        try:
            asked = read_as(dict, json.loads(body), "join")
        except (ValueError, RecursionError) as error:
            raise OinkError("That is not JSON. Reload the page.") from error
        name, style = read_as(str, asked.get("name"), "name"), asked.get("style")
        guest = self._guests.join(name, read_as(KeyStyle, style, "style") if style else None, token)
        return self._screen(guest, token=guest.token)

    def _guest(self, request: web.Request) -> Guest:
        if not (guest := self._guests.find(_token(request))):
            self._allowances(request.remote)[0].spend(1, time.perf_counter(), "many requests")
            raise web.HTTPForbidden(text=_NO_SEAT)
        return guest

    def _screen(self, guest: Guest, **more: str) -> web.Response:
        players = self._guests.players
        place = players.index(guest.player) if guest.player in players else None
        screen = phone_screen(guest, place, self._guests.view, self._guests.settings)
        return web.json_response(screen | more)


def _allowances(_address: str | None) -> tuple[TokenBucket, TokenBucket]:
    return TokenBucket(MOST_REQUESTS, REQUESTS_AT_ONCE), TokenBucket(MOST_JOINS, JOINS_AT_ONCE)


def _token(request: web.Request) -> str:
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


async def _body(request: web.Request, most: int) -> bytes:
    if request.content_length is None:
        raise web.HTTPLengthRequired
    if request.content_length > most:
        raise web.HTTPRequestEntityTooLarge(most, request.content_length)
    return await request.read()


def _post_of(request: web.Request, sound: bytes) -> Post:
    query = request.query
    try:
        presses = [press.split("@") for press in query.getall("press", ())]
        return Post(
            run=int(query["run"]),
            sent=float(query["sent"]),
            trip=float(query["trip"]),
            rate=int(query["rate"]),
            start=int(query["start"]),
            sound=sound,
            presses=[Tap(int(number), key, float(at)) for number, key, at in presses],
            away="away" in query,
        )
    except (KeyError, ValueError) as error:
        raise OinkError(_POST_NEEDS) from error
