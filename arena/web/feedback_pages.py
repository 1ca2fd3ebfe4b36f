"""An entrant's feedback on each tournament that is closed. An organiser sees anyone's."""

import asyncio
import json
from typing import Any

from fastapi import Response

from arena.service import entries
from arena.service.feedback import Feedback, Occasion, occasion_for, one_feedback
from arena.tabletop.viewer import feedback_viewer
from arena.web.hall import Hall, TheHall
from arena.web.repeats import page_router
from arena.web.replay_pages import worked_out
from arena.web.uploading import download
from arena.web.visits import Entrant, Visit
from engine.errors import NotFound

router = page_router()


@router.get("/entry/feedback")
async def feedback_page(
    hall: TheHall, visit: Entrant, name: str | None = None, tournament: str | None = None
) -> Response:
    occasion, feedback = await feedback_of(hall, visit, name, tournament)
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
    hall: TheHall, visit: Entrant, name: str | None = None, tournament: str | None = None
) -> Response:
    _, feedback = await feedback_of(hall, visit, name, tournament)
    if feedback is None:
        raise NotFound("That feedback is not ready. Open its page first.")
    lines = "".join(f"{json.dumps(each)}\n" for each in feedback.games_to_debug)
    return download("games.jsonl", lines.encode())


async def feedback_of(
    hall: Hall, visit: Visit, name: str | None, tournament: str | None
) -> tuple[Occasion, Feedback | None]:
    """The feedback is None while it is being worked out, or if there is none to give."""
    hall.rates.count_for_account(visit.account.key)
    workspace = hall.workspace
    owner = await asyncio.to_thread(entries.entrant_for, workspace, visit.account, name)
    occasion = await asyncio.to_thread(occasion_for, workspace, owner.name, tournament)
    if occasion.tournament is None:
        return occasion, None
    arguments = workspace.place, occasion.tournament, owner.name
    return occasion, await worked_out(hall, occasion.key, one_feedback, *arguments)
