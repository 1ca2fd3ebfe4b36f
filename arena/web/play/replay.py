"""A finished game's pages: its replay, and each seat's review."""

import asyncio
from collections.abc import Callable, Hashable
from typing import TypeVar

from fastapi import Response

from arena.html.tabletop.viewer import viewer_data
from arena.service.keys import tidy_code
from arena.service.play.review import review_seat
from arena.service.play.site_table import finished_site_game
from arena.service.tournaments.games import FinishedGame
from arena.web.core.rendering import page
from arena.web.core.repeats import page_router
from arena.web.core.state import Site, SiteState
from engine.errors import NotFound

T = TypeVar("T")
router = page_router()
MOST_CACHED = 100  # reviews
PATIENCE = 5  # seconds for which a request waits for its review


@router.get("/t/{code}/replay")
def replay_page(code: str, site: Site) -> Response:
    game = finished_site_game(site.workspace, code)
    return page("replay.html", code=tidy_code(code), game=game, viewer=viewer_data({"": game}))


@router.get("/t/{code}/review/{seat}")
def review_page(code: str, seat: int, site: Site) -> Response:
    game = finished_site_game(site.workspace, code)
    check_seat(seat, game.names)
    return page("review.html", code=tidy_code(code), game=game, seat=seat)


@router.get("/t/{code}/review/{seat}/findings")
async def review_fragment(code: str, seat: int, site: Site) -> Response:
    game = await asyncio.to_thread(finished_site_game, site.workspace, code)
    check_seat(seat, game.names)
    return await findings(site, f"/t/{tidy_code(code)}/replay", game, seat)


async def findings(site: SiteState, replay: str, game: FinishedGame, seat: int) -> Response:
    """Give the review of the game whose replay is at a path, or 204 while it is worked out."""
    review = await worked_out(site, (replay, seat), review_seat, game.record, seat, game.names)
    if review is None:
        return Response(status_code=204)
    return page("findings.html", replay=replay, review=review)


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
