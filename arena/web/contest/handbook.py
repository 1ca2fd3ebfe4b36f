"""What a student reads first: the starter kit, the rules, the bot's API and the marking scheme."""

from fastapi import Request, Response
from fastapi.responses import JSONResponse

from arena.service.contest import accounts, kit
from arena.service.contest.bot_api import bot_api
from arena.service.contest.first_steps import first_steps
from arena.service.contest.settings import contest_document
from arena.service.files import zipped
from arena.views.contest import terms_in_words
from arena.web.core.addresses import reached_at
from arena.web.core.auth import Caller, Spectator
from arena.web.core.rendering import download
from arena.web.core.repeats import page_router
from arena.web.core.state import Site, SiteState
from engine.catalog import build_game

router = page_router()


@router.get("/deadline")
async def deadline(caller: Spectator) -> Response:
    """What a page's countdown sets itself by."""
    settings = caller.contest.settings
    answer = {"seconds_left": settings.seconds_left, "words": settings.deadline_in_words}
    return JSONResponse(answer)


@router.get("/starter-kit.zip")
async def starter_kit(request: Request, site: Site, caller: Spectator) -> Response:
    def pack() -> bytes:
        return zipped(kit.kit_files(caller.contest, address_of(request, site)))

    return download("starter-kit.zip", await site.reports.run(pack))


@router.get("/handbook")
def start_page(request: Request, site: Site, caller: Spectator) -> Response:
    steps = first_steps(caller.contest, address_of(request, site))
    return caller.page("handbook_start.html", steps=steps)


@router.get("/handbook/rules")
def rules_page(caller: Spectator) -> Response:
    contest = contest_document(caller.contest)
    return caller.page(
        "handbook_rules.html",
        game=build_game(caller.contest.conditions.terms.setup),
        departures=contest.departures,
        terms=terms_in_words(contest),
    )


@router.get("/handbook/api")
async def api_page(site: Site, caller: Spectator) -> Response:
    return await site.reports.run(draw_api_page, caller)


@router.get("/handbook/marking")
def marking_page(caller: Spectator) -> Response:
    settings = caller.contest.settings
    terms = caller.contest.conditions.terms
    scheme = caller.contest.scheme if settings.has_scheme else None
    return caller.page("handbook_marking.html", scheme=scheme, seating=terms.seating)


def draw_api_page(caller: Caller) -> Response:
    game = build_game(caller.contest.conditions.terms.setup)
    return caller.page("handbook_api.html", game=game, api=bot_api(game))


def address_of(request: Request, site: SiteState) -> str:
    return accounts.load_site_url(site.workspace, reached_at(request, site.network_url))
