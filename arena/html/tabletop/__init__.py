"""Cards and boards as HTML, drawn from the deck: for the table, the replay and the report."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, Protocol

from markupsafe import Markup

from arena.html.tabletop.pieces import Face
from arena.html.tabletop.scene import Scene
from engine.game import Game
from engine.guide import Line
from engine.state import State


class WebBoard(Protocol):
    """The module that a game's `Parts.web_board` names.

    A `board.css` beside it joins the tables' style sheet, and an `art.svg` has its drawings.
    """

    @property
    def BLURB(self) -> str:
        """For the front page. If it is empty, the game's summary serves."""

    def card_faces(self, game: Any) -> Mapping[str, Face]:
        """Return each card's face, by its `Move.card`."""

    def board(self, scene: Scene) -> Markup:
        """Draw a scene. Each legal move is on a card or a button."""

    def shown_card(self, game: Any, line: Line) -> Markup:
        """Draw the card that is held up as a line of the story is played out, if one is."""

    def open_table(self, state: State) -> Any:
        """Return a table with every hand shown, for looking back on a finished game."""


def web_board(game: Game) -> WebBoard:
    return import_module(game.parts.web_board or "arena.html.tabletop.described")


def board(scene: Scene) -> Markup:
    return web_board(scene.game).board(scene)
