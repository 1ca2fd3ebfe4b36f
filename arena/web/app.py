"""Puts the site together."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from arena import tabletop
from arena.service.workspace import Workspace
from arena.web import (
    account_pages,
    api,
    contest_api,
    entry_pages,
    feedback_pages,
    ladder_pages,
    organiser_pages,
    pages,
    print_pages,
    puzzle_pages,
    replay_pages,
    sockets,
    workshop_pages,
)
from arena.web.guards import Guard
from arena.web.hall import Hall
from arena.web.limits import Limits
from arena.web.refusals import refuse
from engine.errors import ArenaError

# On Windows, Python reads these from the registry. Where that is wrong, browsers refuse the files.
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(
    workspace: Workspace,
    limits: Limits,
    network_url: str | None = None,
    allow_unconfined: bool = False,
) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        hall = app.state.hall = Hall(workspace, limits, network_url, allow_unconfined)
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
        exception_handlers=dict.fromkeys(
            (ArenaError, HTTPException, RequestValidationError), refuse
        ),
    )
    app.state.limits = limits
    contest = contest_api, ladder_pages, account_pages, entry_pages, feedback_pages, organiser_pages
    playing = sockets, api, pages, replay_pages, puzzle_pages, print_pages, workshop_pages
    for part in (*playing, *contest):
        app.include_router(part.router)
    for suffix, kind in MEDIA_TYPES.items():
        mimetypes.add_type(kind, suffix)
    app.mount("/static/tabletop", StaticFiles(directory=tabletop.STATIC))
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    app.add_middleware(Guard)
    return app
