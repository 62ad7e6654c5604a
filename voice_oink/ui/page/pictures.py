"""A deck as the page and the phones are told it, and the pictures that they then ask for."""

import hashlib
from pathlib import Path

from aiohttp import web

from voice_oink.errors import OinkError
from voice_oink.game.cards import Animal, CardKind, Deck
from voice_oink.game.wire import plain
from voice_oink.store.pictures import read_picture
from voice_oink.ui.page import guards
from voice_oink.ui.page.pages import Message
from voice_oink.wording import a

_TYPES = {".svg": "image/svg+xml", ".webp": "image/webp"}
# An SVG that is opened by itself would otherwise run its scripts as the table's page.
_NO_SCRIPTS = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox"}

_offered: dict[str, Path] = {}
"""By the name that a screen has given it. A request only ever picks from these."""


def deck_message(deck: Deck) -> Message:
    return {
        "name": deck.name,
        "language": deck.language,
        "kinds": [plain(kind) | {"picture": offer(deck, kind)} for kind in deck.kinds],
        "noun": deck.noun,
        "a_pig": deck.pig and a(deck.pig),
        "main_call": deck.kinds and deck.main_call,
    }


def offer(deck: Deck, kind: CardKind) -> str:
    """The name by which its picture can be asked for, beside the game's own."""
    if kind.picture in set(Animal):
        return f"{kind.picture}.svg"
    path = Path(deck.folder, kind.picture)
    digest = hashlib.sha256(bytes(path)).hexdigest()[:24]
    _offered[name := f"{'drawing' if path.suffix == '.svg' else 'photo'}-{digest}"] = path
    return name


def deck_picture(name: str) -> web.Response:
    try:
        content, suffix = read_picture(_offered[name])
    except (KeyError, OSError, OinkError):
        raise web.HTTPNotFound from None
    headers = {"Content-Type": _TYPES[suffix], **guards.HEADERS, **_NO_SCRIPTS}
    return web.Response(body=content, headers=headers)
