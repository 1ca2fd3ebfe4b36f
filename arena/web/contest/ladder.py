"""What anyone may see of a contest: the ladder, the final, the terms and the starter kit."""

import random

from fastapi import Request, Response

from arena.service.contest import accounts, kit
from arena.service.contest.ladder import standings as ladders
from arena.service.contest.settings import contest_document
from arena.service.play.site_seating import ME, SiteTableRequest
from arena.terminal.contest.settings import terms_in_words
from arena.views.standings import standings_table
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


def standings_shown(site: SiteState, visit: Visit) -> dict[str, object]:
    workspace = site.workspace
    contest = visit.contest
    has_final = contest.settings.is_final_due or ladders.load_final(workspace, contest)
    return {
        "ladder": ladders.ladder_document(workspace, contest),
        "final": ladders.final_document(workspace, contest) if has_final else None,
        "standings_table": standings_table,
    }


@router.get("/ladder")
def ladder_page(site: Site, visit: Onlooker) -> Response:
    terms = terms_in_words(contest_document(visit.contest))
    return visit.page("ladder.html", terms=terms, **standings_shown(site, visit))


@router.get("/ladder/rows")
def ladder_fragment(site: Site, visit: Onlooker) -> Response:
    return visit.page("ladder_rows.html", **standings_shown(site, visit))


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
