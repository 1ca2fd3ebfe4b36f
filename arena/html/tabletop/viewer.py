"""A finished game as data for `viewer.js`, which steps through it on the table's own board."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from arena.html.tabletop import board, web_board
from arena.html.tabletop.assets import load_assets
from arena.html.tabletop.scene import Scene
from arena.service.tournaments.games import FinishedGame
from arena.views.replay import ReplayCursor

if TYPE_CHECKING:
    from arena.service.course.feedback import Feedback


def viewer_data(games: Mapping[str, FinishedGame]) -> dict[str, Any]:
    """Return games by title. Each distinct line of their boards' HTML stands once, in `lines`."""
    lines: dict[str, int] = {}
    shown = []
    for title, game in games.items():
        cursor = ReplayCursor(game.record, game.names, None, 0)
        steps = []
        for place, state in enumerate(cursor.steps):
            mover = state.to_move if place < len(game.record.moves) else None
            table = web_board(state.game).open_table(state)
            html = str(board(Scene(state.game, table, game.names, mover)))
            steps.append(
                {
                    "caption": cursor.caption(),
                    "news": [line.strip() for line in (*cursor.news(), *cursor.ending())],
                    "board": [lines.setdefault(line, len(lines)) for line in html.split("\n")],
                }
            )
            cursor.move(1)
        shown.append({"title": title, "steps": steps})
    return {"games": shown, "lines": list(lines)}


def feedback_viewer(feedback: "Feedback") -> dict[str, Any]:
    return viewer_data({f"Game {n}, {outcome}": game for n, outcome, game in feedback.replays})


def inlined(name: str) -> Markup:
    """Return a style sheet or a script, for a page that must stand alone."""
    return Markup(load_assets()[name])
