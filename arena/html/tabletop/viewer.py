"""A finished game as data for `viewer.js`, which steps through it on the table's own board."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from arena.html.tabletop import web_board
from arena.html.tabletop.art import drawings
from arena.html.tabletop.assets import load_assets
from arena.html.tabletop.scene import Scene
from arena.service.tournaments.games import FinishedGame
from arena.views.replay import ReplayCursor, printed_at_moves

if TYPE_CHECKING:
    from arena.service.course.feedback import Feedback

DRAWING = re.compile(r'href="#art-([^"]+)"')
# milliseconds for which a replay that plays itself rests at a step
LONG_PAUSE = 1300
SHORT_PAUSE = 500


def viewer_data(games: Mapping[str, FinishedGame]) -> dict[str, Any]:
    """Return games by title. Each distinct line of their boards' HTML stands once, in `lines`."""
    lines: dict[str, int] = {}
    shown = []
    for title, game in games.items():
        cursor = ReplayCursor(game.record, game.names, None, 0)
        steps = []
        remarks = {}
        told = 0
        for place, state in enumerate(cursor.steps):
            mover = state.to_move if place < len(game.record.moves) else None
            board = web_board(state.game)
            news = state.game.guide.story(state.events(None, told), game.names, told)
            told = state.event_count
            table = board.open_table(state)
            html = board.board(
                Scene(state.game, table, game.names, mover, recap=news, is_replay=True)
            )
            has_card = any(board.shown_card(state.game, line) for line in news)
            if said := cursor.remarks():
                remarks[place] = said
            steps.append(
                {
                    "caption": cursor.brief_caption(),
                    "board": [lines.setdefault(line, len(lines)) for line in str(html).split("\n")],
                    "pause": LONG_PAUSE if has_card or said else SHORT_PAUSE,
                }
            )
            cursor.move(1)
        shown.append(
            {
                "title": title,
                "steps": steps,
                "ending": " ".join(cursor.ending()),
                "remarks": remarks,
                "printed": printed_at_moves(game.record, game.names),
            }
        )
    drawn = sorted({name for line in lines for name in DRAWING.findall(line)})
    return {"games": shown, "lines": list(lines), "drawings": drawings(drawn)}


def feedback_viewer(feedback: "Feedback") -> dict[str, Any]:
    return viewer_data({f"Game {n}, {outcome}": game for n, outcome, game in feedback.replays})


def inlined(name: str) -> Markup:
    """Return a style sheet or a script, for a page that must stand alone."""
    return Markup(load_assets()[name])
