"""What anyone may see of a contest: the ladder, the final, and the leaders' games."""

import random

from fastapi import APIRouter, Request, Response

from arena.html.tabletop.viewer import viewer_data
from arena.service.contest.ladder import leaders
from arena.service.contest.settings import contest_document
from arena.service.play.site_seating import ME, SiteTableRequest
from arena.views.contest import terms_in_words
from arena.web.contest.ladder_polls import ROWS, answer_with
from arena.web.contest.shared_ladder import Ladder, keeping_a_ladder
from arena.web.core.auth import Spectator
from arena.web.core.guards import Guest, address_of
from arena.web.core.rendering import Text, redirect
from arena.web.core.repeats import page_router
from arena.web.core.state import Site
from arena.web.play.dealing import add_table
from bots.catalog import plain_player
from engine.catalog import build_game

router = page_router()
router.include_router(APIRouter(lifespan=keeping_a_ladder))


@router.get("/ladder")
async def ladder_page(caller: Spectator, ladder: Ladder) -> Response:
    drawing = await ladder.current()
    return caller.page(
        "ladder.html",
        terms=terms_in_words(contest_document(caller.contest)),
        rows=drawing.rows_for(caller.entrant.alias if caller.viewer else None),
        tag=drawing.rows.tag,
    )


@router.get(ROWS)
async def ladder_fragment(request: Request, caller: Spectator, ladder: Ladder) -> Response:
    """`LadderPolls` answers nearly all of these before they come here."""
    return answer_with((await ladder.current()).rows, request.headers)


@router.get("/ladder/games")
async def leaders_page(site: Site, caller: Spectator, ladder: Ladder) -> Response:
    tops = (await ladder.current()).tops

    def draw() -> Response:
        stages = leaders.load_leaders_games(site.workspace, caller.contest, tops)
        return caller.page("leaders.html", stages=stages)

    return await site.replays.run(draw)


@router.get("/ladder/games/{number}")
async def leaders_game_page(
    number: int, request: Request, site: Site, caller: Spectator, ladder: Ladder
) -> Response:
    site.rates.count_for_account(caller.account.key if caller.viewer else f"@{address_of(request)}")
    tops = (await ladder.current()).tops

    def draw() -> Response:
        game = leaders.load_leaders_game(site.workspace, caller.contest, tops, number)
        replay = viewer_data({"": game})
        return caller.page("leaders_game.html", number=number, game=game, replay=replay)

    return await site.replays.run(draw)


@router.post("/ladder/tables")
async def play_entry(
    request: Request, site: Site, caller: Spectator, guest: Guest, alias: Text
) -> Response:
    """Seat the visitor against an entry, or beside it, under the contest's rules."""
    game = build_game(caller.contest.conditions.terms.setup)
    others = plain_player(game, otherwise="mcts")
    seats = [ME, alias, *[others] * game.players][: game.players]
    if not game.is_cooperative:
        random.shuffle(seats)
    wanted = SiteTableRequest(game=game.name, rules=game, seats=seats, is_brisk=True)
    return redirect(f"/t/{(await add_table(site, request, wanted, guest)).table.code}")
