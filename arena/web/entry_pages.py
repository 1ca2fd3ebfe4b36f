"""An entrant's own pages: uploads, versions, games and reviews. An organiser sees anyone's."""

import asyncio
from dataclasses import asdict
from itertools import islice
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Depends, Request, Response

from arena.service import entries, uploads
from arena.service.entries import GAMES_A_PAGE, GameFilter
from arena.service.games import FinishedGame
from arena.tabletop.viewer import viewer_data
from arena.web.hall import Hall, TheHall
from arena.web.repeats import page_router
from arena.web.replay_pages import findings
from arena.web.uploading import checked_upload, download, take_page_upload
from arena.web.visits import Entrant, Visit
from engine.errors import NotFound

router = page_router()


@router.get("/entry")
def entry_page(hall: TheHall, visit: Entrant, name: str | None = None) -> Response:
    return entry_as(visit, hall, name, "entry.html")


@router.get("/entry/versions")
def versions_fragment(hall: TheHall, visit: Entrant, name: str | None = None) -> Response:
    return entry_as(visit, hall, name, "versions.html")


def entry_as(visit: Visit, hall: Hall, name: str | None, template: str) -> Response:
    owner = entries.entrant_for(hall.workspace, visit.account, name)
    entry = entries.entry_of(hall.workspace, visit.contest, owner)
    whose = {"name": owner.name} if owner != visit.account else {}
    return visit.page(
        template, owner=owner, entry=entry, whose=whose, terms=visit.contest.conditions.terms
    )


@router.get("/entry/games")
def games_page(
    hall: TheHall, visit: Entrant, wanted: Annotated[GameFilter, Depends()], name: str | None = None
) -> Response:
    hall.rates.count_for_account(visit.account.key)
    owner = entries.entrant_for(hall.workspace, visit.account, name)
    games = list(entries.games_of(hall.workspace, visit.contest, owner, wanted.version))

    def link(**changes: Any) -> str:
        query = asdict(wanted) | {"name": name, "before": None} | changes
        return "/entry/games?" + urlencode({k: v for k, v in query.items() if v is not None})

    shown = list(islice(filter(wanted.allows, games), GAMES_A_PAGE + 1))
    return visit.page(
        "games.html",
        owner=owner,
        wanted=wanted,
        records=entries.head_to_head(games),
        games=shown[:GAMES_A_PAGE],
        has_more=len(shown) > GAMES_A_PAGE,
        link=link,
        is_duel=not visit.contest.conditions.terms.partners,
    )


@router.post("/uploads")
async def upload(request: Request, hall: TheHall, visit: Entrant) -> Response:
    return await take_page_upload(request, hall, visit)


@router.get("/uploads/{number}")
async def upload_page(number: int, hall: TheHall, visit: Entrant) -> Response:
    found = await checked_upload(hall, visit, number, waits=False)
    return await hall.look_up(upload_as, visit, hall, found, "upload.html")


@router.get("/uploads/{number}/verdict")
async def verdict_fragment(number: int, hall: TheHall, visit: Entrant) -> Response:
    found = await checked_upload(hall, visit, number, waits=True)
    return await hall.look_up(upload_as, visit, hall, found, "verdict.html")


def upload_as(visit: Visit, hall: Hall, found: uploads.Upload, template: str) -> Response:
    ahead = uploads.place_in_queue(hall.workspace, found) if found.status == "checking" else 0
    excerpt = uploads.lines_at_fault(hall.workspace, found)
    return visit.page(template, upload=found, ahead=ahead, excerpt=excerpt)


@router.get("/uploads/{number}/source")
def source(number: int, hall: TheHall, visit: Entrant) -> Response:
    return download(*uploads.source_of(hall.workspace, visit.account, number))


@router.get("/games/{number}")
def game_page(number: int, hall: TheHall, visit: Entrant) -> Response:
    hall.rates.count_for_account(visit.account.key)
    game = entries.contest_game(hall.workspace, visit.account, number)
    return visit.page("game.html", number=number, game=game, replay=viewer_data({"": game}))


@router.get("/games/{number}/review/{seat}")
def review_page(number: int, seat: int, hall: TheHall, visit: Entrant) -> Response:
    game = game_to_review(hall, visit, number, seat)
    return visit.page("game_review.html", number=number, game=game, seat=seat)


@router.get("/games/{number}/review/{seat}/findings")
async def review_fragment(number: int, seat: int, hall: TheHall, visit: Entrant) -> Response:
    game = await asyncio.to_thread(game_to_review, hall, visit, number, seat)
    return await findings(hall, f"/games/{number}", game, seat)


def game_to_review(hall: Hall, visit: Visit, number: int, seat: int) -> FinishedGame:
    game = entries.contest_game(hall.workspace, visit.account, number)
    if seat not in game.people:
        raise NotFound("You can review only your own bot's seat.")
    return game
