"""Puts the site together, and turns its errors into sentences."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from arena import tabletop
from arena.service.workspace import Workspace
from arena.web import api, looking_back, pages, sockets, workshop_pages
from arena.web.guards import Guard
from arena.web.hall import Hall
from arena.web.limits import Limits, TooMany
from arena.web.rendering import page
from engine.errors import ArenaError, Conflict, DeckError, Forbidden, NotFound, UsageError
from engine.words import encodable

STATUSES = {
    TooMany: 429,
    Conflict: 409,
    NotFound: 404,
    Forbidden: 403,
    UsageError: 400,
    DeckError: 400,
}


def create_app(workspace: Workspace, limits: Limits, network_url: str | None = None) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        hall = app.state.hall = Hall(workspace, limits, network_url)
        sweeper = asyncio.create_task(hall.close_idle_tables())
        try:
            yield
        finally:
            sweeper.cancel()
            hall.close()

    app = FastAPI(
        title="Academia Arena",
        version=version("academia-arena"),
        openapi_url="/api/v1/openapi.json",
        docs_url=None,  # both pages load their scripts from other hosts
        redoc_url=None,
        lifespan=lifespan,
        max_body_size=limits.body_bytes,
        exception_handlers=dict.fromkeys(
            (ArenaError, HTTPException, RequestValidationError), refuse
        ),
    )
    app.state.limits = limits
    for part in (sockets, api, pages, looking_back, workshop_pages):
        app.include_router(part.router)
    app.mount("/static/tabletop", StaticFiles(directory=tabletop.STATIC))
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    app.add_middleware(Guard)
    return app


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
