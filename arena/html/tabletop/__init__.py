"""Cards and boards as HTML, drawn from the deck: for the table, the replay and the report."""

from pathlib import Path
from typing import Any

from markupsafe import Markup

from arena.games.mmoist import web as mmoist
from arena.games.open_science import web as open_science
from arena.html.tabletop import plain
from arena.html.tabletop.scene import Scene
from engine.state import State

STATIC = Path(__file__).with_name("static")
BOARDS = {"mmoist": mmoist, "open-science": open_science}


def board(scene: Scene) -> Markup:
    """Draw a scene. Each legal move is on a card or a button."""
    drawn: Markup = BOARDS.get(scene.game.name, plain).board(scene)
    return drawn


def open_table(state: State) -> Any:
    """Return a table with every hand shown, for looking back on a finished game."""
    return BOARDS.get(state.game.name, plain).open_table(state)
