"""An entrant's games and reviews. An organiser sees anyone's."""

from dataclasses import asdict
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Depends, Response

from arena.html.tabletop.viewer import viewer_data
from arena.service.contest.entries import own_entry, own_games
from arena.service.contest.entries.own_games import GAMES_A_PAGE, GameFilter
from arena.service.tournaments.games import FinishedGame
from arena.web.core.auth import Caller, SignedIn
from arena.web.core.repeats import page_router
from arena.web.core.state import Site, SiteState
from arena.web.play.replay import findings
from engine.errors import NotFound

router = page_router()


@router.get("/entry/games")
def games_page(
    site: Site, caller: SignedIn, wanted: Annotated[GameFilter, Depends()], name: str | None = None
) -> Response:
    site.rates.count_for_account(caller.account.key)
    owner = own_entry.find_entrant(site.workspace, caller.entrant, name)
    games = own_games.EntrantGames(site.workspace, caller.contest, owner, wanted)

    def link(**changes: Any) -> str:
        query = asdict(wanted) | {"name": name, "before": None} | changes
        return "/entry/games?" + urlencode({k: v for k, v in query.items() if v is not None})

    shown = games.page(GAMES_A_PAGE + 1)
    return caller.page(
        "games.html",
        owner=owner,
        wanted=wanted,
        versions=games.versions,
        on_ladder=games.count(is_final=False),
        in_final=games.count(is_final=True),
        records=games.head_to_head(),
        games=shown[:GAMES_A_PAGE],
        has_more=len(shown) > GAMES_A_PAGE,
        link=link,
        is_duel=not caller.contest.conditions.terms.partners,
        has_tables=caller.contest.conditions.terms.seating.has_tables,
    )


@router.get("/games/{number}")
async def game_page(number: int, site: Site, caller: SignedIn) -> Response:
    site.rates.count_for_account(caller.account.key)
    return await site.replays.run(replay_page, site, caller, number)


def replay_page(site: SiteState, caller: Caller, number: int) -> Response:
    game = own_games.load_own_game(site.workspace, caller.entrant, number)
    return caller.page("own_game.html", number=number, game=game, replay=viewer_data({"": game}))


@router.get("/games/{number}/review/{seat}")
def review_page(number: int, seat: int, site: Site, caller: SignedIn) -> Response:
    game = game_to_review(site, caller, number, seat)
    return caller.page("game_review.html", number=number, game=game, seat=seat)


@router.get("/games/{number}/review/{seat}/findings")
async def review_fragment(number: int, seat: int, site: Site, caller: SignedIn) -> Response:
    game = await site.replays.run(game_to_review, site, caller, number, seat)
    return await findings(site, f"/games/{number}", game, seat)


def game_to_review(site: SiteState, caller: Caller, number: int, seat: int) -> FinishedGame:
    game = own_games.load_own_game(site.workspace, caller.entrant, number)
    if seat not in game.people:
        raise NotFound("You can review only your own bot's seat.")
    return game
