"""What stands before every route: checks of a request's origin and size, the cookie, headers."""

import asyncio
import ipaddress
import re
from http.cookies import SimpleCookie
from time import monotonic
from typing import Annotated

from fastapi import Depends, HTTPException, Request, Response
from fastapi.requests import HTTPConnection
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena.service.contest import accounts
from arena.service.contest.entries.upload import most_request_bytes
from arena.service.keys import key_hash, new_key
from arena.web.core.limits import UPLOAD_PATHS, takes_organisers_file
from arena.web.core.refusals import refuse
from engine.errors import ArenaError, Forbidden, UsageError

COOKIE = "arena_guest"
SESSION_COOKIE = "arena_session"
# seconds
UPLOAD_SPACING = 0.08
LONGEST_UPLOAD_WAIT = 5.0
A_YEAR = 365 * 24 * 3600
HOST = re.compile(r"([\w.~%-]{1,253}|\[[\w:.%]{2,64}\])(:\d{0,5})?", re.ASCII)
POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
HEADERS = [
    (b"content-security-policy", POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
]


class Guard:
    """Refuses what another site's page asks, and gives each browser a key of its own."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._next_upload = 0.0

    async def _space_out_upload(self) -> float:
        """Let a crowd's uploads in one by one, so that moves get through. Return the wait."""
        now = monotonic()
        wait = min(max(self._next_upload - now, 0.0), LONGEST_UPLOAD_WAIT)
        self._next_upload = now + wait + UPLOAD_SPACING
        await asyncio.sleep(wait)
        return wait

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return
        connection = HTTPConnection(scope)
        scope["most bytes"] = scope["app"].state.limits.most_bytes(scope["path"])
        if scope["type"] == "websocket" and (is_foreign(connection) or has_bad_host(connection)):
            await send({"type": "websocket.close", "code": 1008})
            return
        if scope["type"] == "http" and (error := await objection_to(request := Request(scope))):
            response = await refuse(request, error)
            await response(scope, receive, send)
            return
        if scope["path"] in UPLOAD_PATHS and scope.get("method") == "POST":
            scope["seconds held"] = await self._space_out_upload()
        key = connection.cookies.get(COOKIE)
        headers = headers_for(connection)
        is_page = not scope["path"].startswith(("/api/", "/static/"))
        is_due = not key or scope["path"] == "/"  # its year runs from the latest visit
        key = key or new_key()
        if is_page and is_due:
            headers = [*headers, cookie_header(key, scope)]
        scope["guest"] = key_hash(key)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*headers, *message["headers"]]  # a route's cookie wins
            await send(message)

        app = RequestBodyLimitMiddleware(self.app, scope["most bytes"])
        await app(scope, receive, send_with_headers if scope["type"] == "http" else send)


def cookie_header(key: str, scope: Scope) -> tuple[bytes, bytes]:
    cookie = SimpleCookie({COOKIE: key}).output(header="").strip()
    # Over plain HTTP, which is a classroom's case, a browser drops a Secure cookie.
    secure = "; Secure" if scope["scheme"] == "https" else ""
    line = f"{cookie}; Path=/; Max-Age={A_YEAR}; HttpOnly; SameSite=Lax{secure}"
    return b"set-cookie", line.encode()


def with_key(response: Response, key: str, request: Request) -> Response:
    """Return an answer that gives the browser another key."""
    response.raw_headers.append(cookie_header(key, request.scope))
    return response


def headers_for(connection: HTTPConnection) -> list[tuple[bytes, bytes]]:
    path = connection.scope["path"]
    is_link = path.startswith("/welcome/")
    is_signed_in = SESSION_COOKIE in connection.cookies or "authorization" in connection.headers
    is_record = path in ("/", "/me") or path.startswith("/me/") or path.endswith("/next")
    is_private = (is_link or is_signed_in or is_record) and not path.startswith("/static/")
    # Back shows a page that is only "no-cache" to whoever has the browser next.
    caching = b"no-store" if is_private else b"private, no-cache"
    # A link's own address must reach no log. With no referrer, forms would send "Origin: null".
    referrer = b"strict-origin" if is_link else b"same-origin"
    return [*HEADERS, (b"cache-control", caching), (b"referrer-policy", referrer)]


async def objection_to(request: Request) -> Exception | None:
    """Return why a request is refused before its body is read, if it is."""
    if has_bad_host(request):
        return UsageError("This request's `Host` header is not the name of a host.")
    if request.method not in ("GET", "HEAD") and is_foreign(request):
        return Forbidden("This request came from another site's page.")
    if request.method == "POST" and request.scope["path"] in UPLOAD_PATHS:
        site = request.app.state.site
        try:
            request.scope["most bytes"] = await site.look_up(most_request_bytes, site.workspace)
        except ArenaError as error:
            return error
    # The limiter behind the guard would refuse it too, but without naming the limit.
    if int(request.headers.get("content-length", 0)) > request.scope["most bytes"]:
        return HTTPException(413)
    if request.method == "POST" and takes_organisers_file(request.scope["path"]):
        return await objection_to_sender(request)
    return None


async def objection_to_sender(request: Request) -> Exception | None:
    """Keep anyone but an organiser from having a large file read. A form is read before its route
    asks who sent it.
    """
    site = request.app.state.site
    session = request.cookies.get(SESSION_COOKIE)
    try:
        account = session and await site.look_up(accounts.find_by_session, site.workspace, session)
    except ArenaError as error:
        return error
    if not account:
        return HTTPException(401)
    return None if account.is_organiser else Forbidden("Only an organiser can do that.")


def has_bad_host(connection: HTTPConnection) -> bool:
    """Links and QR codes are made from this header. HTTP/1.0 may send none."""
    host = connection.headers.get("host")
    return host is not None and not HOST.fullmatch(host)


def is_foreign(connection: HTTPConnection) -> bool:
    """Whether a browser says that another site sent it. Programs name no origin."""
    origin = connection.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != connection.headers.get("host")


async def guest_of(connection: HTTPConnection) -> str:
    key: str = connection.scope["guest"]
    return key


def address_of(connection: HTTPConnection) -> str:
    """Return where a request is from. With IPv6, one machine can choose among a whole network."""
    host = connection.client.host if connection.client else ""
    if ":" not in host:
        return host
    try:
        address = ipaddress.IPv6Address(host)
    except ValueError:
        return host
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


Guest = Annotated[str, Depends(guest_of)]
"""The hash of the browser's key."""
