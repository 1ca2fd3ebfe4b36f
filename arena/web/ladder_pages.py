"""What anyone may see of a contest: the ladder, the final, the terms and the starter kit."""

import random
from typing import NamedTuple

from fastapi import Request, Response

from arena.dashboards.axes import Axis
from arena.dashboards.hosting import terms_in_words
from arena.dashboards.intervals import Interval, span_of
from arena.dashboards.standings import interval_of
from arena.documents.hosting import LadderDocument, RungDocument
from arena.service import accounts, kits, ladders
from arena.service.contest_terms import contest_document
from arena.service.site_seating import ME, SiteTableRequest
from arena.web.addresses import reached_at
from arena.web.api import add_table
from arena.web.guards import Guest
from arena.web.hall import Hall, TheHall
from arena.web.pages import Text
from arena.web.rendering import see
from arena.web.repeats import page_router
from arena.web.uploading import download
from arena.web.visits import Onlooker, Visit
from bots.catalog import plain_player
from engine.catalog import build_game

router = page_router()


class Chart(NamedTuple):
    standings: LadderDocument
    rows: list[tuple[RungDocument, Interval | None]]
    axis: Axis


def chart(standings: LadderDocument) -> Chart:
    rows = [(row, interval_of(row, standings)) for row in standings.standings]
    known = [interval for _, interval in rows if interval]
    return Chart(standings, rows, Axis(*span_of(known)) if known else Axis(0, 0))


def charts(hall: Hall, visit: Visit) -> dict[str, Chart | None]:
    workspace, contest = hall.workspace, visit.contest
    has_final = contest.settings.is_final_due or ladders.final_of(workspace, contest)
    return {
        "ladder": chart(ladders.ladder_document(workspace, contest)),
        "final": chart(ladders.final_document(workspace, contest)) if has_final else None,
    }


@router.get("/ladder")
def ladder_page(hall: TheHall, visit: Onlooker) -> Response:
    terms = terms_in_words(contest_document(visit.contest))
    return visit.page("ladder.html", terms=terms, **charts(hall, visit))


@router.get("/ladder/rows")
def ladder_fragment(hall: TheHall, visit: Onlooker) -> Response:
    return visit.page("ladder_rows.html", **charts(hall, visit))


@router.post("/ladder/tables")
async def play_entry(
    request: Request, hall: TheHall, visit: Onlooker, guest: Guest, alias: Text
) -> Response:
    """Seat the visitor against an entry, or beside it, under the contest's rules."""
    game = build_game(visit.contest.conditions.terms.setup)
    seats = [ME, alias, *[plain_player(game)] * game.players][: game.players]
    if not game.is_cooperative:
        random.shuffle(seats)
    wanted = SiteTableRequest(game=game.name, rules=game, seats=seats, is_brisk=True)
    return see(f"/t/{(await add_table(hall, request, wanted, guest)).table.code}")


@router.get("/starter-kit.zip")
def starter_kit(request: Request, hall: TheHall, visit: Onlooker) -> Response:
    site = accounts.site_of(hall.workspace, reached_at(request, hall.network_url))
    return download("starter-kit.zip", kits.zipped(kits.kit_files(visit.contest, site)))
