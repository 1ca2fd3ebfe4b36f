"""The routes for programs, under /api/v1. They offer every step of the rules."""

import asyncio
import json

from fastapi import APIRouter, HTTPException, Request, Response

from arena.documents.play.site import (
    HealthDocument,
    MoveDocument,
    NewSeatDocument,
    NewTableDocument,
    PositionDocument,
    RefusalDocument,
    SeatDocument,
)
from arena.service.keys import Player, key_hash, new_key
from arena.service.play.model.budget import Payer
from arena.service.play.site_seating import SiteTableRequest
from arena.service.play.site_table import SiteTable
from arena.web.core.auth import Credentials
from arena.web.core.claims import Claim
from arena.web.core.guards import COOKIE, address_of, cookie_header
from arena.web.core.live_table import LiveTable
from arena.web.core.state import Site, SiteState
from arena.web.play.dealing import add_table
from engine.errors import Forbidden

PATIENCE = 10  # seconds for which an answer waits for the bots' moves
router = APIRouter(prefix="/api/v1", responses={"4XX": {"model": RefusalDocument}})


def claim_of(request: Request, token: str) -> Claim:
    return Claim.of(Player(key_hash(token)), address_of(request))


def visitor_key(request: Request, token: str) -> str:
    """Return the key whose share of the language model a program uses: its cookie, if any."""
    return request.cookies.get(COOKIE) or key_hash(f"cookie/{token}")


def payer_of(request: Request, token: str) -> Payer:
    payer = Payer.of(Player(key_hash(visitor_key(request, token))), address_of(request))
    return payer if request.cookies.get(COOKIE) else payer.without_cookie()


def visit(live: LiveTable, seat: int, request: Request, token: str) -> None:
    """Note that a program is at its table, so that a language model there goes on playing."""
    if live.table.model_seats:
        live.model_turns.visit(seat, payer_of(request, token))


async def seat_of(
    site: SiteState, live: LiveTable, request: Request, credentials: Credentials
) -> int:
    """Return a token's seat. A program that comes back takes it back from a bot."""
    if credentials is None:
        advice = "Send the seat's token, as `Authorization: Bearer TOKEN`."
        raise HTTPException(401, advice, {"WWW-Authenticate": "Bearer"})
    seat = live.table.seat_of(key_hash(credentials.credentials))
    if seat is None:
        raise Forbidden("That token holds no seat at this table.")
    site.rates.count("messages", f"{live.table.code}/{seat}")
    if seat in live.table.stand_ins:
        await live.change(lambda table: table.hand_back(seat))
    visit(live, seat, request, credentials.credentials)
    return seat


async def position(live: LiveTable, seat: int) -> PositionDocument:
    def reading(table: SiteTable) -> PositionDocument:
        return PositionDocument(
            view=json.loads(table.view(seat).to_json()),
            number=table.decisions(seat),
            is_over=table.is_over,
            scores=list(table.record.scores) if table.is_over else [],
            notice=table.remarks_on_model or None,
        )

    return await live.read(reading, PATIENCE)


@router.get("/health")
async def health() -> HealthDocument:
    """Answers once the site serves."""
    return HealthDocument(status="ok")


@router.post("/tables")
async def create_table(
    body: NewTableDocument,
    request: Request,
    response: Response,
    site: Site,
    credentials: Credentials,
) -> SeatDocument:
    """Deal a game, and take the seat `me`. Only a private contest's entries need an account."""
    token = new_key()
    wanted = SiteTableRequest(**body.model_dump(), is_recorded=False)
    live = await add_table(site, request, wanted, key_hash(token), credentials)
    seat = live.table.seat_of(key_hash(token))
    assert seat is not None
    seated = SeatDocument(id=live.table.code, token=token, seat=seat)
    if (model := live.table.model) and not request.cookies.get(COOKIE):
        response.raw_headers.append(cookie_header(visitor_key(request, token), request.scope))
        # With no share now, the model waits for the next request, which may bring that cookie.
        if await asyncio.to_thread(model.budget.refusal, payer_of(request, token)):
            return seated
    visit(live, seat, request, token)
    return seated


@router.post("/tables/{id}/seats")
async def take_seat(
    id: str, request: Request, site: Site, body: NewSeatDocument | None = None
) -> SeatDocument:
    """Take the first open seat."""
    token = new_key()
    claim = claim_of(request, token)
    live = await site.table(id, claim)
    name = body.name if body else ""
    seat = await live.seat(claim, name, is_brisk=False)
    return SeatDocument(id=live.table.code, token=token, seat=seat)


@router.get("/tables/{id}")
async def read_table(
    id: str, request: Request, site: Site, credentials: Credentials
) -> PositionDocument:
    """What the token's seat can see. Its `view.moves` are empty unless it is to move."""
    live = await site.table(id, claim_of(request, credentials.credentials) if credentials else None)
    return await position(
        live, await live.attempt(lambda: seat_of(site, live, request, credentials))
    )


@router.post("/tables/{id}/moves")
async def make_move(
    id: str, body: MoveDocument, request: Request, site: Site, credentials: Credentials
) -> PositionDocument:
    """Make the seat's decision with this number. A number that was already played gets 409."""
    claim = claim_of(request, credentials.credentials) if credentials else None
    live = await site.table(id, claim, is_checked=False)  # its save checks that

    async def move() -> int:
        seat = await seat_of(site, live, request, credentials)
        live.table.check_number(seat, body.number)
        await live.change(
            lambda table: table.play_numbered(seat, body.number, [body.move], body.say)
        )
        return seat

    return await position(live, await live.attempt(move))
