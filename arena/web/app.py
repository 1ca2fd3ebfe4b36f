"""Puts the site together."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from arena.service.play.model.offer import SiteModel
from arena.service.workspace import Workspace
from arena.web.contest import (
    accounts,
    choice,
    entry,
    feedback,
    games,
    handbook,
    ladder,
    marks,
    organiser,
    people,
    trials,
    upkeep,
)
from arena.web.contest import api as contest_api
from arena.web.contest.ladder_polls import LadderPolls
from arena.web.core.guards import Guard
from arena.web.core.limits import Limits
from arena.web.core.refusals import refuse
from arena.web.core.state import SiteState
from arena.web.play import (
    api,
    home,
    next_game,
    pages,
    players,
    printing,
    puzzles,
    replay,
    result,
    socket,
    workshops,
)
from engine.errors import ArenaError

# On Windows, Python reads these from the registry. Where that is wrong, browsers refuse the files.
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(
    workspace: Workspace,
    limits: Limits,
    network_url: str | None = None,
    allow_unconfined: bool = False,
    featured: Sequence[str] = (),
    model: SiteModel | None = None,
) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        site = app.state.site = SiteState(workspace, limits, network_url, allow_unconfined, model)
        site.featured = featured
        sweeper = asyncio.create_task(site.close_idle_tables())
        try:
            yield
        finally:
            sweeper.cancel()
            site.close()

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
    contest = (
        contest_api,
        ladder,
        handbook,
        accounts,
        entry,
        trials,
        choice,
        games,
        feedback,
        organiser,
        people,
        marks,
        upkeep,
    )
    playing = (
        socket,
        api,
        home,
        pages,
        players,
        result,
        next_game,
        replay,
        puzzles,
        printing,
        workshops,
    )
    for part in (*playing, *contest):
        app.include_router(part.router)
    for suffix, kind in MEDIA_TYPES.items():
        mimetypes.add_type(kind, suffix)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    app.add_middleware(LadderPolls)
    app.add_middleware(Guard)
    return app
