"""The faces of a game's cards, and of those who sit at it."""

from collections.abc import Mapping, Sequence

from arena.html.tabletop import web_board
from arena.html.tabletop.art import PEOPLE
from arena.html.tabletop.pieces import Face
from engine.game import Game
from tournaments.ratings.levels import TITLES

LEVEL_FACES = {title: level for level, title in TITLES.items()}


def card_faces(game: Game) -> Mapping[str, Face]:
    """Return each card's face, by its `Move.card`. A game with no board has none."""
    return web_board(game).card_faces(game)


def seat_faces(names: Sequence[str], seat: int | None) -> list[str]:
    """Return the drawing of each seat, as the player at `seat` sees them."""
    return [
        "you" if place == seat else LEVEL_FACES.get(name, PEOPLE[place % len(PEOPLE)])
        for place, name in enumerate(names)
    ]
