"""What keeps every other site away from the game and its microphones."""

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

ADDRESS = "127.0.0.1"

LARGEST_MESSAGE = 4096
"""Bytes. The largest that the page sends holds one name, of 100 characters at most."""

MOST_PAGES = 32
"""A guess: more tabs than anybody forgets, and few enough to send each its screen in time."""

HEADERS = {
    "Cache-Control": "no-cache",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "microphone=(), camera=()",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def own_hosts(port: int) -> list[str]:
    # Browsers leave out port 80.
    return [name if port == 80 else f"{name}:{port}" for name in (ADDRESS, "localhost")]


def content_policy(port: int) -> str:
    # Older Safaris don't count a page's own socket as 'self'.
    sockets = " ".join(f"ws://{host}" for host in own_hosts(port))
    return (
        f"default-src 'self'; connect-src 'self' {sockets}; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )


def only_our_page(port: int, socket_path: str) -> Middleware:
    """Refuse another site's name pointed at this machine (Host), and its scripts (Origin)."""

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get("Host", "").lower()
        origin = request.headers.get("Origin")
        # A browser names the origin of a socket or a post, but not of a page that a person opens.
        opened_by_hand = origin is None and request.path != socket_path and request.method != "POST"
        if host not in own_hosts(port) or not (opened_by_hand or origin == f"http://{host}"):
            raise web.HTTPForbidden(text=f"The table is only at http://{ADDRESS}:{port}/\n")
        return await handler(request)

    return guard
