"""The pages of a table, and the forms that lead to one."""

import asyncio
import mimetypes
import random
import zlib
from typing import Annotated

from fastapi import Form, Request, Response

from arena.html.tabletop.assets import load_assets
from arena.service.keys import tidy_code
from arena.service.play.seating import level_sentences
from arena.service.play.site_seating import ME, OPEN, SiteTableRequest
from arena.service.play.workshops import find_workshop
from arena.web.core.addresses import Invitation
from arena.web.core.guards import Guest
from arena.web.core.rendering import Text, page, redirect
from arena.web.core.repeats import page_router
from arena.web.core.state import Site
from arena.web.play.claimant import Claimant
from arena.web.play.dealing import add_table
from arena.web.play.forms import TableForm
from engine.catalog import departures, game_class, variant
from engine.errors import NotFound, UsageError, quote
from engine.words import count

router = page_router()


@router.get("/static/tabletop/{path}")
async def board_asset(path: str, request: Request) -> Response:
    text = load_assets().get(path)
    if text is None:
        raise NotFound(f"There is no file {quote(path)}.")
    headers = {"ETag": f'"{zlib.crc32(text.encode()):x}"'}
    if request.headers.get("If-None-Match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return Response(text, headers=headers, media_type=mimetypes.guess_type(path)[0])


@router.post("/tables")
async def new_table(
    request: Request, site: Site, guest: Guest, form: Annotated[TableForm, Form()]
) -> Response:
    """Seat the guest, keep seats open for their friends, and give the rest to `others`."""
    if form.friends >= form.size:
        raise UsageError(
            f"You and {count(form.friends, 'friend')} need {form.friends + 1} seats, and this "
            f"table has {form.size}. Choose more seats, or fewer friends."
        )
    seats = [ME, *[OPEN] * form.friends, *[form.others] * (form.size - 1 - form.friends)]
    if not (form.guided or game_class(form.game).is_cooperative):
        random.shuffle(seats)
    wanted = SiteTableRequest(
        game=form.game,
        seats=seats,
        preset=form.preset or None,
        deck=form.read_deck(),
        name=form.name,
        talk=form.talk,
        is_guided=form.guided,
        is_brisk=True,
    )
    live = await add_table(site, request, wanted, guest)
    return redirect(f"/t/{live.table.code}")


@router.get("/j")
@router.get("/j/{code}")
async def join_by_code(site: Site, code: str = "") -> Response:
    """Lead to the table or the workshop that has a code."""
    try:
        return redirect(f"/t/{(await site.source.find(code)).code}")
    except NotFound:
        pass
    try:
        await asyncio.to_thread(find_workshop, site.workspace, code)
    except NotFound:
        raise NotFound(f"No table or workshop has the code {quote(code)}.") from None
    return redirect(f"/w/{tidy_code(code)}")


@router.get("/t/{code}")
async def table_page(code: str, request: Request, site: Site, claim: Claimant) -> Response:
    table = (await site.table(code, claim)).table
    seat = table.seat_for(claim.player)
    challenge = await site.look_up(site.workspace.store.challenges.find, table.code)
    setup = table.game.setup
    return page(
        "table.html",
        table=table,
        seat=seat,
        can_resign=table.may_resign(seat),
        is_at_stake=challenge is not None and challenge.help is None,
        variant=variant(setup),
        notices=departures(setup),
        levels=level_sentences(table.game, table.bots),
        invitation=Invitation.to(table.code, request, site.network_url),
    )


@router.post("/t/{code}/seats")
async def take_seat(code: str, site: Site, claim: Claimant, name: Text = "") -> Response:
    live = await site.table(code, claim)
    await live.seat(claim, name, is_brisk=True)
    return redirect(f"/t/{live.table.code}")


@router.get("/t/{code}/rules")
async def rules_fragment(code: str, site: Site) -> Response:
    live = site.room.find(code)
    game = live.table.game if live else (await site.source.find(code)).game.record.game
    return page("rules.html", game=game, departures=departures(game.setup))
