"""The table of a game with no board: its position in words, and a button for each move."""

from markupsafe import Markup

from arena.html.tabletop.pieces import Face, button, joined, macros, recap
from arena.html.tabletop.scene import Offers, Scene
from engine.game import Game
from engine.guide import Line, outline
from engine.state import State

BLURB = ""


def open_table(state: State) -> list[str]:
    """Return the position as the seat to move sees it."""
    return state.game.guide.position(state.view(max(state.to_move, 0)), seat_names(state))


def seat_names(state: State) -> list[str]:
    return [f"Seat {seat}" for seat in range(state.game.players)]


def board(scene: Scene) -> Markup:
    guide = scene.game.guide
    offers = Offers(scene)
    if scene.view:
        lines = guide.position(scene.view, scene.names)
    elif isinstance(scene.table, list):
        lines = scene.table
    else:
        lines = [] if scene.table is None else list(outline(scene.table, "table"))
    if offers.view:
        headline = guide.brisk_question(offers.view)
    else:
        headline = (
            "The game is over" if scene.mover is None else f"{scene.name(scene.mover)} to move"
        )
    actions = joined([button(each) for each in offers.place(offers.rest())])
    html: Markup = macros("plain.html").board(
        scene, lines, headline, actions, recap(scene.recap, guide)
    )
    return html


def card_faces(game: Game) -> dict[str, Face]:
    return {}


def shown_card(game: Game, line: Line) -> Markup:
    return Markup()
