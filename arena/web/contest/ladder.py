"""What anyone may see of a contest: the ladder, the final, the terms and the starter kit."""

import random
from typing import NamedTuple

from fastapi import Request, Response

from arena.documents.contest.settings import LadderDocument, LadderRowDocument
from arena.service.contest import accounts, kit
from arena.service.contest.ladder import standings as ladders
from arena.service.contest.settings import contest_document
from arena.service.play.site_seating import ME, SiteTableRequest
from arena.terminal.contest.settings import terms_in_words
from arena.terminal.tournaments.standings import interval_of
from arena.views.axes import Axis
from arena.views.intervals import Interval, span_of
from arena.web.contest.uploads import download
from arena.web.core.addresses import reached_at
from arena.web.core.auth import Onlooker, Visit
from arena.web.core.guards import Guest
from arena.web.core.rendering import redirect
from arena.web.core.repeats import page_router
from arena.web.core.state import Site, SiteState
from arena.web.play.api import add_table
from arena.web.play.pages import Text
from bots.catalog import plain_player
from engine.catalog import build_game

router = page_router()


class Chart(NamedTuple):
    standings: LadderDocument
    rows: list[tuple[LadderRowDocument, Interval | None]]
    axis: Axis


def chart(standings: LadderDocument) -> Chart:
    rows = [(row, interval_of(row, standings)) for row in standings.standings]
    known = [interval for _, interval in rows if interval]
    return Chart(standings, rows, Axis(*span_of(known)) if known else Axis(0, 0))


def charts(site: SiteState, visit: Visit) -> dict[str, Chart | None]:
    workspace, contest = site.workspace, visit.contest
    has_final = contest.settings.is_final_due or ladders.load_final(workspace, contest)
    return {
        "ladder": chart(ladders.ladder_document(workspace, contest)),
        "final": chart(ladders.final_document(workspace, contest)) if has_final else None,
    }


@router.get("/ladder")
def ladder_page(site: Site, visit: Onlooker) -> Response:
    terms = terms_in_words(contest_document(visit.contest))
    return visit.page("ladder.html", terms=terms, **charts(site, visit))


@router.get("/ladder/rows")
def ladder_fragment(site: Site, visit: Onlooker) -> Response:
    return visit.page("ladder_rows.html", **charts(site, visit))


@router.post("/ladder/tables")
async def play_entry(
    request: Request, site: Site, visit: Onlooker, guest: Guest, alias: Text
) -> Response:
    """Seat the visitor against an entry, or beside it, under the contest's rules."""
    game = build_game(visit.contest.conditions.terms.setup)
    seats = [ME, alias, *[plain_player(game)] * game.players][: game.players]
    if not game.is_cooperative:
        random.shuffle(seats)
    wanted = SiteTableRequest(game=game.name, rules=game, seats=seats, is_brisk=True)
    return redirect(f"/t/{(await add_table(site, request, wanted, guest)).table.code}")


@router.get("/starter-kit.zip")
def starter_kit(request: Request, site: Site, visit: Onlooker) -> Response:
    address = accounts.site_of(site.workspace, reached_at(request, site.network_url))
    return download("starter-kit.zip", kit.zipped(kit.kit_files(visit.contest, address)))
