"""An entrant's feedback on each tournament that is closed. An organiser sees anyone's."""

import asyncio
import json
from typing import Any

from fastapi import Response

from arena.html.tabletop.viewer import feedback_viewer
from arena.service.contest.entries import own_games
from arena.service.course.feedback import CacheKey, Feedback, occasion_for, one_feedback
from arena.web.contest.uploads import download
from arena.web.core.auth import Entrant, Visit
from arena.web.core.repeats import page_router
from arena.web.core.state import Site, SiteState
from arena.web.play.replay import worked_out
from engine.errors import NotFound

router = page_router()


@router.get("/entry/feedback")
async def feedback_page(
    site: Site, visit: Entrant, name: str | None = None, tournament: str | None = None
) -> Response:
    occasion, feedback = await feedback_of(site, visit, name, tournament)
    values: dict[str, Any] = {
        "tournament": occasion.tournament,
        "tournaments": occasion.tournaments,
        "whose": {"name": name} if name else {},
        "feedback": feedback,
        "replay": feedback and await asyncio.to_thread(feedback_viewer, feedback),
    }
    page = await asyncio.to_thread(visit.page, "feedback.html", **values)
    if occasion.tournament and not feedback:
        page.headers["Refresh"] = "1"
    return page


@router.get("/entry/feedback/games")
async def feedback_games(
    site: Site, visit: Entrant, name: str | None = None, tournament: str | None = None
) -> Response:
    _, feedback = await feedback_of(site, visit, name, tournament)
    if feedback is None:
        raise NotFound("That feedback is not ready. Open its page first.")
    lines = "".join(f"{json.dumps(each)}\n" for each in feedback.games_to_debug)
    return download("games.jsonl", lines.encode())


async def feedback_of(
    site: SiteState, visit: Visit, name: str | None, tournament: str | None
) -> tuple[CacheKey, Feedback | None]:
    """The feedback is None while it is being worked out, or if there is none to give."""
    site.rates.count_for_account(visit.account.key)
    workspace = site.workspace
    owner = await asyncio.to_thread(own_games.entrant_for, workspace, visit.account, name)
    occasion = await asyncio.to_thread(occasion_for, workspace, owner.name, tournament)
    if occasion.tournament is None:
        return occasion, None
    arguments = workspace.place, occasion.tournament, owner.name
    return occasion, await worked_out(site, occasion.key, one_feedback, *arguments)
