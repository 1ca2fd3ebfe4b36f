"""A player's own pages: their games, their record, and its link."""

import asyncio
from typing import Annotated

from fastapi import Query, Request, Response
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from arena.service.keys import new_key
from arena.service.play import devices
from arena.service.play.climbing import load_rating, settle
from arena.service.play.own_games import PAGE, own_games, remove_game
from arena.web.core.addresses import Invitation, qr_code
from arena.web.core.auth import Visitor
from arena.web.core.guards import COOKIE, with_key
from arena.web.core.live_table import COME_BACK, LiveTable
from arena.web.core.rendering import Text, page, redirect
from arena.web.core.repeats import page_router
from arena.web.core.state import Site
from arena.web.play import home
from arena.web.play.claimant import Claimant
from arena.web.play.game_offers import offers
from engine.errors import Conflict, Forbidden

router = page_router()
GameId = Annotated[int | None, Query(ge=0, lt=2**31)]


@router.get("/me")
def games_page(
    site: Site, visitor: Visitor, before: GameId = None, begun_before: GameId = None
) -> Response:
    """List games in play and finished ones. A later page has only one kind."""
    workspace = site.workspace
    settle(workspace, player=visitor.key)
    in_play = finished = []
    if before is None:
        in_play = own_games(workspace, visitor, PAGE + 1, is_over=False, before=begun_before)
    if begun_before is None:
        finished = own_games(workspace, visitor, PAGE + 1, is_over=True, before=before)
    ratings = [(offer, load_rating(workspace, visitor.key, offer.game)) for offer in offers()]
    return page(
        "your_games.html",
        in_play=in_play,
        finished=finished,
        most=PAGE,
        faces_beside=home.faces_beside,
        is_first_page=before is None and begun_before is None,
        ratings=[(offer, rating) for offer, rating in ratings if rating],
        is_signed_in=visitor.account is not None,
    )


@router.post("/t/{code}/resign")
async def resign(code: str, site: Site, claim: Claimant) -> Response:
    live = await site.table(code, claim)
    seat = live.table.seat_for(claim.player)
    if seat is None:
        raise Forbidden("Only those who play in a game can resign it.")
    await give_up(live, seat)
    table = live.table
    if table.is_over:
        return redirect(f"/t/{table.code}/result")
    return redirect(f"/t/{table.code}" if seat in table.resigned else "/")


@router.post("/t/{code}/remove")
async def remove(code: str, site: Site, claim: Claimant) -> Response:
    """Take a game off the list. One in play is resigned first, unless it is a workshop's."""
    visitor = claim.player
    live = await site.table(code, claim)
    table = live.table
    seat = table.seat_for(visitor)
    if seat is None or table.accounts.get(seat) not in (None, visitor.account):
        raise Forbidden("This game is not in your list.")
    if table.may_resign(seat):
        await give_up(live, seat)
    if live.table.seat_for(visitor) == seat:
        await asyncio.to_thread(remove_game, site.workspace, table.code, seat)
    return redirect("/me")


async def give_up(live: LiveTable, seat: int) -> None:
    await live.change(lambda table: table.resign(seat))
    if not live.table.is_over:  # the others go on, and this seat's pages may now only watch
        for watcher in [each for each in live.watchers if each.seat == seat]:
            live.drop(watcher, COME_BACK)


# Another device


@router.post("/me/link")
def new_link(request: Request, site: Site, claim: Claimant) -> Response:
    visitor = claim.player
    key = request.cookies.get(COOKIE)
    if visitor.account:
        raise Conflict("Your games are kept with your account. Sign in on the other device.")
    if not key:
        raise Conflict("This browser keeps no cookie, so it has no games to carry.")
    site.rates.count_tables(claim.party)
    secret = devices.add_link(site.workspace, key)
    invitation = Invitation.to("", request, site.network_url)
    link = f"{invitation.site}/me/arrive#{secret}"  # a browser sends no server what follows a #
    picture = Markup(qr_code(link).svg_inline(omitsize=True, light="#fff", border=3))
    shown = page("device_link.html", link=link, picture=picture, is_local=invitation.is_local)
    return site.secret_pages.keep(visitor.browser, shown, "/me/link")


@router.get("/me/link/{key}")
def link_page(key: str, site: Site, visitor: Visitor) -> Response:
    return HTMLResponse(site.secret_pages.find(visitor.browser, key))


@router.get("/me/arrive")
def arrival_page() -> Response:
    return page("device_arrival.html")


@router.post("/me/arrive")
async def arrive(request: Request, site: Site, visitor: Visitor, link: Text = "") -> Response:
    if visitor.account:
        raise Conflict("Sign out first. This link is for games that were played with no account.")
    secret = link.rpartition("#")[2].strip()
    key = await asyncio.to_thread(devices.use_link, site.workspace, secret, visitor.browser)
    if key is None:
        return redirect("/")
    site.read_again(visitor.browser)
    return with_key(redirect("/"), key, request)


@router.post("/me/leave")
async def leave(request: Request) -> Response:
    """Give this browser a new key. Other devices keep the record."""
    return with_key(redirect("/"), new_key(), request)


@router.post("/me/forget")
async def forget(request: Request, site: Site, visitor: Visitor) -> Response:
    await asyncio.to_thread(site.workspace.store.players.forget, visitor.key)
    site.read_again(visitor.key)
    return redirect("/") if visitor.account else with_key(redirect("/"), new_key(), request)
