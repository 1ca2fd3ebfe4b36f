"""A form that is sent twice takes effect once.

Each form carries a key, which is new for each showing of its page. A browser that sends the same
fields again under the same key gets the first answer again, and nothing is done.
"""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from starlette.datastructures import FormData
from starlette.requests import ClientDisconnect

from arena.web.core.limits import UPLOAD_PATHS
from engine.errors import UsageError

KEY_FIELD = "once"
MOST_KEPT = 20_000  # answers, each of a few hundred bytes
SEE_OTHER = 303
Headers = list[tuple[bytes, bytes]]


class Repeats:
    """Keeps the answers to forms that changed something, which are all redirections."""

    def __init__(self) -> None:
        self._answers: dict[bytes, asyncio.Future[Headers | None]] = {}

    async def answer_once(
        self, request: Request, form: FormData, work: Callable[[], Awaitable[Response]]
    ) -> Response:
        if KEY_FIELD not in form:
            return await work()
        sending = await asyncio.to_thread(fingerprint, request, form)
        while earlier := self._answers.get(sending):
            if headers := await asyncio.shield(earlier):
                again = Response(status_code=SEE_OTHER)
                again.raw_headers = list(headers)
                return again
        answer = self._answers[sending] = asyncio.get_running_loop().create_future()
        if len(self._answers) > MOST_KEPT:
            del self._answers[next(iter(self._answers))]
        headers = None
        try:
            response = await work()
            if response.status_code == SEE_OTHER:
                headers = list(response.raw_headers)
            return response
        finally:
            if headers is None:  # it changed nothing, so it may be tried again
                self._answers.pop(sending, None)
            answer.set_result(headers)


def fingerprint(request: Request, form: FormData) -> bytes:
    """Return a hash of who sent what, and where. A session's cookie may change in between."""
    parts: list[object] = [request.scope["guest"], request.scope["path"]]
    for name, value in form.multi_items():
        if isinstance(value, str):
            parts.append((name, value))
        else:
            content = hashlib.file_digest(value.file, "sha256")  # type: ignore[call-overload]
            parts.append((name, value.filename, content.digest()))
            value.file.seek(0)
    return hashlib.sha256(ascii(parts).encode()).digest()


class FormRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_once(request: Request) -> Response:
            # An upload's route must know who sends it before it is read, so it asks for itself.
            if request.method != "POST" or request.scope["path"] in UPLOAD_PATHS:
                return await handle(request)
            repeats: Repeats = request.app.state.site.repeats
            try:
                async with request.form() as form:
                    return await repeats.answer_once(request, form, lambda: handle(request))
            except ClientDisconnect:
                raise UsageError("The form broke off.") from None

        return handle_once


def page_router(prefix: str = "") -> APIRouter:
    """Return a router for pages, whose forms take effect once."""
    return APIRouter(prefix=prefix, route_class=FormRoute, include_in_schema=False)
