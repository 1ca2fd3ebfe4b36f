"""Turns the site's errors into sentences."""

from collections.abc import Mapping

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from arena.web.limits import TooMany
from arena.web.rendering import page
from engine.errors import Conflict, DeckError, Forbidden, NotFound, UsageError
from engine.words import encodable

STATUSES = {
    TooMany: 429,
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
        most = request.app.state.limits.body_bytes // 1024
        own = {
            404: "There is nothing at this address.",
            413: f"That is larger than the limit of {most} KB.",
        }
        status, headers = error.status_code, error.headers
        sentence = own.get(status, f"{error.detail.rstrip('.')}.")
    elif isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        names = [part for part in fault["loc"] if isinstance(part, str)]
        status, sentence = 422, f"`{names[-1][:50]}` is wrong. {fault['msg']}."
    else:
        status = next((code for kind, code in STATUSES.items() if isinstance(error, kind)), 503)
        sentence = str(error)
    sentence = encodable(sentence)
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": sentence}, status, headers)
    return page("refusal.html", status, lines=sentence.splitlines())
