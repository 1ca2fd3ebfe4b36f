"""Turns the site's errors into sentences."""

from collections.abc import Mapping

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from arena.service.contest.entries.upload import ADVICE_ON_SIZE
from arena.web.core.limits import UPLOAD_PATHS
from arena.web.core.rendering import page
from engine.errors import Conflict, DeckError, Forbidden, NotFound, TooLarge, TooMany, UsageError
from engine.words import encodable

STATUSES = {
    TooMany: 429,
    TooLarge: 413,
    Conflict: 409,
    NotFound: 404,
    Forbidden: 403,
    UsageError: 400,
    DeckError: 400,
}


async def refuse(request: Request, error: Exception) -> Response:
    """Answer with a sentence: as JSON for a program, and as a page for a person."""
    headers: Mapping[str, str] | None = None
    if isinstance(error, HTTPException):
        most = request.scope["most bytes"]
        size = f"{most >> 20} MB" if most >> 20 else f"{most >> 10} KB"
        own = {
            404: "There is nothing at this address.",
            413: f"That is larger than the limit of {size}.",
        }
        if request.scope["path"] in UPLOAD_PATHS:
            own[413] += f" {ADVICE_ON_SIZE}"
        status = error.status_code
        headers = error.headers
        sentence = own.get(status, f"{error.detail.rstrip('.')}.")
    elif isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        names = [part for part in fault["loc"] if isinstance(part, str)]
        status = 422
        sentence = f"`{names[-1][:50]}` is wrong. {fault['msg']}."
    else:
        status = next((code for kind, code in STATUSES.items() if isinstance(error, kind)), 503)
        sentence = str(error)
    sentence = encodable(sentence)
    if request.scope["path"].startswith("/api/"):
        return JSONResponse({"detail": sentence}, status, headers)
    if status == 401:
        wanted = f"{request.url.path}?{request.url.query}".rstrip("?")
        can_return = request.method == "GET" and not wanted.startswith("/shown/")
        return page("sign_in.html", status, then=wanted if can_return else "")
    return page("refusal.html", status, lines=sentence.splitlines())
