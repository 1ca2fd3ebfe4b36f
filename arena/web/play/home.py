"""The front page: a player's ladders, rating and games, and every other way to a table."""

from collections.abc import Container
from dataclasses import dataclass

from fastapi import Request, Response

from arena.html.tabletop.faces import seat_faces
from arena.service.play import daily
from arena.service.play.climbing import Climb, Rating, load_climb, load_rating, settle
from arena.service.play.model.budget import AddressSpent, ShareSpent
from arena.service.play.own_games import OwnGame, own_games, puzzle_count, usual_name
from arena.service.play.rematches import invitations_of
from arena.service.play.workshops import workshops_of
from arena.service.visibility import load_playable_entries
from arena.web.core.auth import viewer_of
from arena.web.core.claims import Claim
from arena.web.core.rendering import page
from arena.web.core.repeats import page_router
from arena.web.core.state import Site, SiteState
from arena.web.play.claimant import Claimant
from arena.web.play.game_offers import GameOffer, offer_of, offers, offers_of
from engine.catalog import BUILT_IN, departures, game_families, load_game
from tournaments.schedule.contest import ContestTerms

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
    model: str | None
    """The name of the site's language model, if it plays this game."""


def shelf_of(site: SiteState, key: str, offer: GameOffer, played: Container[str]) -> Shelf:
    game = offer.game
    climb = load_climb(site.workspace, key, game)
    rating = load_rating(site.workspace, key, game)
    has_model = site.model and offer.sizes[-1] > 1 and site.model.can_play(game)
    model = site.model.label if site.model and has_model else None
    return Shelf(offer, climb, rating, is_new=game.name not in played, model=model)


def why_no_model(site: SiteState, claim: Claim) -> str:
    """Return why the site's language model would make no move for someone, if it would not."""
    refusal = site.model.budget.refusal(claim.payer) if site.model else None
    if isinstance(refusal, AddressSpent):
        return "Visitors at your network address have used its share of the language model."
    if isinstance(refusal, ShareSpent):
        return "You have had your share of the language model."
    return "The site's budget for the language model has run out." if refusal else ""


def featured_games(site: SiteState, contest: ContestTerms | None) -> list[str]:
    """Return the games that go before the built-in ones: the host's choice, and the contest's."""
    contested = [contest.conditions.terms.setup.name] if contest else []
    names = [*site.featured, *(name for name in contested if name not in BUILT_IN)]
    return list(dict.fromkeys(names))


def faces_beside(own: OwnGame) -> list[str]:
    """Return the drawings of the first two others at a player's table."""
    faces = seat_faces(own.names, own.seat)
    return [face for seat, face in enumerate(faces) if seat != own.seat][:2]


@router.get("/")
def front_page(request: Request, site: Site, claim: Claimant) -> Response:
    visitor = claim.player
    workspace = site.workspace
    contest = workspace.store.terms.find()
    viewer = viewer_of(request, site, None)
    settle(workspace, player=visitor.key)
    in_play = own_games(workspace, visitor, MOST_IN_PLAY + 1, is_over=False)
    recent = own_games(workspace, visitor, MOST_RECENT, is_over=True)
    played = workspace.store.site_tables.games_played(visitor.key)
    featured = featured_games(site, contest)
    usual = [offer for offer in offers() if offer.game.name not in featured]
    usual.sort(key=lambda offer: (offer.game.name not in BUILT_IN, offer.game.name not in played))
    offered = [*offers_of(featured), *usual]
    shelves = [shelf_of(site, visitor.key, offer, played) for offer in offered]
    return page(
        "home.html",
        shelves=shelves,
        why_no_model=why_no_model(site, claim),
        families=game_families().values(),
        faces_beside=faces_beside,
        name=usual_name([*in_play, *recent]),
        in_play=in_play[:MOST_IN_PLAY],
        has_more_in_play=len(in_play) > MOST_IN_PLAY,
        recent=recent,
        invitations=invitations_of(workspace, visitor),
        today=daily.today(),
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


@router.get("/play")
def families_page() -> Response:
    return page("families.html", families=game_families().values())


@router.get("/play/{game}")
def game_page(game: str, request: Request, site: Site, claim: Claimant) -> Response:
    """Offer one game, which the front page may not."""
    visitor = claim.player
    offer = offer_of(game)
    workspace = site.workspace
    contest = workspace.store.terms.find()
    settle(workspace, player=visitor.key)
    played = workspace.store.site_tables.games_played(visitor.key)
    entries = load_playable_entries(workspace, contest, viewer_of(request, site, None))
    return page(
        "game.html",
        shelf=shelf_of(site, visitor.key, offer, played),
        why_no_model=why_no_model(site, claim),
        name=usual_name(own_games(workspace, visitor, MOST_RECENT, is_over=True)),
        today=daily.today(),
        entries=sorted(entries, key=str.casefold),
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
