"""A finished game's result page."""

from fastapi import Response

from arena.html.tabletop.faces import card_faces, seat_faces
from arena.service.keys import Player, tidy_code
from arena.service.play.practice import seat_held
from arena.service.play.site_table import finished_site_game, stored_table
from arena.service.tournaments.luck import luck_by_seat
from arena.views.ending import Ending
from arena.web.core.auth import Visitor
from arena.web.core.rendering import page
from arena.web.core.repeats import page_router
from arena.web.core.state import Site, SiteState
from tournaments.referee.departure import remarks_on_model

router = page_router()


@router.get("/t/{code}/result")
async def result_page(code: str, site: Site, visitor: Visitor) -> Response:
    return await site.results.run(draw_result, site, code, visitor)


def draw_result(site: SiteState, code: str, visitor: Player) -> Response:
    game = finished_site_game(site.workspace, code)
    record = game.record
    you = seat_held(site.workspace, code, visitor)
    ending = Ending(record, game.names, you)
    seat = min(game.people, default=0) if you is None else you
    lucks = luck_by_seat(record)
    with_notes = stored_table(site.workspace, code).game.record if record.usage else record
    return page(
        "result.html",
        code=tidy_code(code),
        ending=ending,
        seat=seat,
        remarks_on_model=remarks_on_model(with_notes, game.names),
        faces=seat_faces(game.names, you),
        card=card_faces(record.game).get(ending.reason.card or ""),
        luck=ending.luck(lucks, seat) if lucks else None,
    )
