"""An entrant's own pages: uploads, versions, games and reviews. An organiser sees anyone's."""

import asyncio
from dataclasses import asdict
from itertools import islice
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Depends, Request, Response

from arena.html.tabletop.viewer import viewer_data
from arena.service.contest.entries import own_games
from arena.service.contest.entries import upload as uploads
from arena.service.contest.entries.own_games import GAMES_A_PAGE, GameFilter
from arena.service.tournaments.games import FinishedGame
from arena.web.contest.uploads import checked_upload, take_page_upload
from arena.web.core.auth import Caller, SignedIn
from arena.web.core.rendering import download
from arena.web.core.repeats import page_router
from arena.web.core.state import Site, SiteState
from arena.web.play.replay import findings
from engine.errors import NotFound
from tournaments.schedule.entrants import Upload

router = page_router()


@router.get("/entry")
def entry_page(site: Site, caller: SignedIn, name: str | None = None) -> Response:
    return render_entry(caller, site, name, "entry.html")


@router.get("/entry/versions")
def versions_fragment(site: Site, caller: SignedIn, name: str | None = None) -> Response:
    return render_entry(caller, site, name, "versions.html")


def render_entry(caller: Caller, site: SiteState, name: str | None, template: str) -> Response:
    owner = own_games.find_entrant(site.workspace, caller.account, name)
    entry = own_games.load_entry(site.workspace, caller.contest, owner)
    whose = {"name": owner.name} if owner != caller.account else {}
    return caller.page(
        template, owner=owner, entry=entry, whose=whose, terms=caller.contest.conditions.terms
    )


@router.get("/entry/games")
def games_page(
    site: Site, caller: SignedIn, wanted: Annotated[GameFilter, Depends()], name: str | None = None
) -> Response:
    site.rates.count_for_account(caller.account.key)
    owner = own_games.find_entrant(site.workspace, caller.account, name)
    games = list(own_games.load_games(site.workspace, caller.contest, owner, wanted.version))

    def link(**changes: Any) -> str:
        query = asdict(wanted) | {"name": name, "before": None} | changes
        return "/entry/games?" + urlencode({k: v for k, v in query.items() if v is not None})

    shown = list(islice(filter(wanted.allows, games), GAMES_A_PAGE + 1))
    return caller.page(
        "games.html",
        owner=owner,
        wanted=wanted,
        records=own_games.head_to_head(games),
        games=shown[:GAMES_A_PAGE],
        has_more=len(shown) > GAMES_A_PAGE,
        link=link,
        is_duel=not caller.contest.conditions.terms.partners,
    )


@router.post("/uploads")
async def upload(request: Request, site: Site, caller: SignedIn) -> Response:
    return await take_page_upload(request, site, caller)


@router.get("/uploads/{number}")
async def upload_page(number: int, site: Site, caller: SignedIn) -> Response:
    found = await checked_upload(site, caller, number, waits=False)
    return await site.look_up(render_upload, caller, site, found, "upload.html")


@router.get("/uploads/{number}/verdict")
async def verdict_fragment(number: int, site: Site, caller: SignedIn) -> Response:
    found = await checked_upload(site, caller, number, waits=True)
    return await site.look_up(render_upload, caller, site, found, "verdict.html")


def render_upload(caller: Caller, site: SiteState, found: Upload, template: str) -> Response:
    ahead = uploads.place_in_queue(site.workspace, found) if found.status == "checking" else 0
    excerpt = uploads.lines_at_fault(site.workspace, found)
    return caller.page(template, upload=found, ahead=ahead, excerpt=excerpt)


@router.get("/uploads/{number}/source")
def source(number: int, site: Site, caller: SignedIn) -> Response:
    return download(*uploads.load_source(site.workspace, caller.account, number))


@router.get("/games/{number}")
def game_page(number: int, site: Site, caller: SignedIn) -> Response:
    site.rates.count_for_account(caller.account.key)
    game = own_games.load_own_game(site.workspace, caller.account, number)
    return caller.page("game.html", number=number, game=game, replay=viewer_data({"": game}))


@router.get("/games/{number}/review/{seat}")
def review_page(number: int, seat: int, site: Site, caller: SignedIn) -> Response:
    game = game_to_review(site, caller, number, seat)
    return caller.page("game_review.html", number=number, game=game, seat=seat)


@router.get("/games/{number}/review/{seat}/findings")
async def review_fragment(number: int, seat: int, site: Site, caller: SignedIn) -> Response:
    game = await asyncio.to_thread(game_to_review, site, caller, number, seat)
    return await findings(site, f"/games/{number}", game, seat)


def game_to_review(site: SiteState, caller: Caller, number: int, seat: int) -> FinishedGame:
    game = own_games.load_own_game(site.workspace, caller.account, number)
    if seat not in game.people:
        raise NotFound("You can review only your own bot's seat.")
    return game
