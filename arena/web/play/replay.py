"""A finished game's pages: its replay, each seat's review, and a turn tried again."""

import asyncio
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Annotated, TypeVar

from fastapi import Form, Response

from arena.html.tabletop.viewer import viewer_data
from arena.service.keys import Player, tidy_code
from arena.service.play.endings import Cast
from arena.service.play.practice import practice_table, seat_held
from arena.service.play.review import review_seat
from arena.service.play.site_table import finished_site_game, seat_at, stored_table
from arena.service.tournaments.games import FinishedGame
from arena.service.visibility import for_onlookers
from arena.views.ending import Ending
from arena.web.core.auth import Visitor
from arena.web.core.rendering import page, redirect
from arena.web.core.repeats import page_router
from arena.web.core.state import Site, SiteState
from arena.web.play.claimant import Claimant
from arena.web.play.curve import curve_of
from arena.web.play.move_cards import move_face
from engine.errors import NotFound

T = TypeVar("T")
router = page_router()
MOST_CACHED = 100  # reviews
PATIENCE = 5  # seconds for which a request waits for its review


@router.get("/t/{code}/replay")
async def replay_page(code: str, site: Site, visitor: Visitor) -> Response:
    return await site.replays.run(draw_replay, site, code, visitor)


def draw_replay(site: SiteState, code: str, visitor: Player) -> Response:
    game = finished_site_game(site.workspace, code)
    if game.record.game.has_talk:
        table = stored_table(site.workspace, code)
        if seat_at(table, visitor) is None:
            game = replace(game, record=for_onlookers(game.record, table.game))
    return page("replay.html", code=tidy_code(code), game=game, viewer=viewer_data({"": game}))


@router.get("/t/{code}/review/{seat}")
def review_page(code: str, seat: int, site: Site, visitor: Visitor) -> Response:
    game = finished_site_game(site.workspace, code)
    check_seat(seat, game.names)
    return page(
        "review.html",
        code=tidy_code(code),
        ending=Ending(game.record, game.names, seat),
        is_yours=seat == seat_held(site.workspace, code, visitor),
        seat=seat,
    )


@router.get("/t/{code}/review/{seat}/findings")
async def review_fragment(code: str, seat: int, site: Site, visitor: Visitor) -> Response:
    game = await asyncio.to_thread(finished_site_game, site.workspace, code)
    check_seat(seat, game.names)
    is_yours = seat == await asyncio.to_thread(seat_held, site.workspace, code, visitor)
    table = f"/t/{tidy_code(code)}"
    practice = f"{table}/practice" if is_yours else None
    return await findings(site, f"{table}/replay", game, seat, practice)


@router.post("/t/{code}/practice")
async def try_again(
    code: str, site: Site, claim: Claimant, move: Annotated[int, Form()]
) -> Response:
    site.rates.count_tables(claim.party)
    table = await asyncio.to_thread(practice_table, site.workspace, code, claim.player, move)
    async with site.room.place(claim) as place:
        (dealt,) = await asyncio.to_thread(site.workspace.store.site_tables.add, [table])
        await site.table(dealt, claim, place=place)
    return redirect(f"/t/{dealt}")


async def findings(
    site: SiteState, replay: str, game: FinishedGame, seat: int, practice: str | None = None
) -> Response:
    """Give the review of the game whose replay is at a path, or 204 while it is worked out.

    `practice` is where to ask for a turn again, for the person who had the seat.
    """
    cast = Cast(game.names, seat if practice else None)
    key = replay, seat, cast.you
    review = await worked_out(site, key, review_seat, game.record, seat, cast)
    if review is None:
        return Response(status_code=204)
    rules = game.record.game
    points = [
        (
            each,
            move_face(rules, each.played, each.played_label),
            move_face(rules, each.better, each.better_label),
        )
        for each in review.turning_points()
    ]
    return page(
        "findings.html",
        replay=replay,
        practice=practice,
        review=review,
        cast=cast,
        game=rules,
        curve=curve_of(review),
        points=points,
    )


async def worked_out(
    site: SiteState, key: Hashable, work: Callable[..., T], *arguments: object
) -> T | None:
    """Return what a reviewer's work gives, or None if that takes long. Ask again with the key."""
    cached = site.recent_reviews
    if key not in cached:
        cached[key] = site.reviews.start(work, *arguments)
    result: asyncio.Future[T] = cached[key]
    if len(cached) > MOST_CACHED:
        del cached[next(iter(cached))]
    await asyncio.wait([result], timeout=PATIENCE)
    if not result.done():
        return None
    if result.exception():
        cached.pop(key, None)  # so that the next request tries again
    return result.result()


def check_seat(seat: int, names: list[str]) -> None:
    if seat not in range(len(names)):
        raise NotFound(f"This game has the seats 0 to {len(names) - 1}.")
