"""The front page: a player's ladders, rating and games, and every other way to a table."""

from dataclasses import dataclass

from fastapi import Request, Response

from arena.html.tabletop.faces import seat_faces
from arena.service.play import daily
from arena.service.play.climbing import Climb, Rating, load_climb, load_rating, settle
from arena.service.play.own_games import OwnGame, own_games, puzzle_count, usual_name
from arena.service.play.rematches import invitations_of
from arena.service.play.workshops import workshops_of
from arena.service.visibility import load_playable_entries
from arena.web.core.auth import Visitor, viewer_of
from arena.web.core.rendering import page
from arena.web.core.repeats import page_router
from arena.web.core.state import Site
from arena.web.play.game_offers import GameOffer, offer_of, offers
from engine.catalog import departures, load_game

router = page_router()
MOST_IN_PLAY = 3
MOST_RECENT = 4


@dataclass(frozen=True)
class Shelf:
    """One game, as the front page offers it to one player."""

    offer: GameOffer
    climb: Climb | None
    rating: Rating | None
    is_new: bool
    """Whether they have yet to play it."""


def faces_beside(own: OwnGame) -> list[str]:
    """Return the drawings of the first two others at a player's table."""
    faces = seat_faces(own.names, own.seat)
    return [face for seat, face in enumerate(faces) if seat != own.seat][:2]


@router.get("/")
def front_page(request: Request, site: Site, visitor: Visitor) -> Response:
    workspace = site.workspace
    contest = workspace.store.terms.find()
    viewer = viewer_of(request, site, None)
    settle(workspace, player=visitor.key)
    in_play = own_games(workspace, visitor, MOST_IN_PLAY + 1, is_over=False)
    recent = own_games(workspace, visitor, MOST_RECENT, is_over=True)
    played = workspace.store.site_tables.games_played(visitor.key)
    shelves = [
        Shelf(
            offer,
            load_climb(workspace, visitor.key, offer.game),
            load_rating(workspace, visitor.key, offer.game),
            is_new=offer.game.name not in played,
        )
        for offer in offers()
    ]
    shelves.sort(key=lambda each: (each.climb is None, each.is_new))
    return page(
        "home.html",
        shelves=shelves,
        faces_beside=faces_beside,
        name=usual_name([*in_play, *recent]),
        in_play=in_play[:MOST_IN_PLAY],
        has_more_in_play=len(in_play) > MOST_IN_PLAY,
        recent=recent,
        invitations=invitations_of(workspace, visitor),
        day=daily.load_day(workspace, visitor, daily.today()),
        daily_offer=offer_of(daily.daily_game().name),
        puzzles=[
            (offer, puzzle_count(workspace, visitor.key, offer.game.name))
            for offer in offers()
            if offer.has_puzzles
        ],
        entries=sorted(load_playable_entries(workspace, contest, viewer), key=str.casefold),
        settings=contest.settings if contest else None,
        viewer=viewer,
        workshops=workshops_of(workspace, visitor.browser),
    )


@router.get("/rules/{game}")
def rules_page(game: str, preset: str = "") -> Response:
    offer = offer_of(game)
    preset = preset or offer.usual_preset
    rules = load_game(game, preset)
    return page(
        "rules_page.html",
        offer=offer,
        chosen_preset=preset,
        game=rules,
        departures=departures(rules.setup),
    )
