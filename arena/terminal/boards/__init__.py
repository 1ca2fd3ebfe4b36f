"""Each game's table as a picture, for playing, replaying and watching."""

from collections.abc import Sequence
from pkgutil import resolve_name

from rich.console import Group, RenderableType

from arena.terminal.style import text
from engine.view import View

BOARDS = {
    "mmoist": "arena.games.mmoist.terminal:board",
    "open-science": "arena.games.open_science.terminal:board",
}
ROOMY_HEIGHT = 36


def board(
    view: View, names: Sequence[str], is_roomy: bool = False, others: Sequence[View] = ()
) -> RenderableType:
    """The table from one seat. The hands of any `others` are shown too."""
    if view.game.name not in BOARDS:
        return Group(*map(text, view.game.guide.position(view, names)))
    views = {each.seat: each for each in (view, *others)}
    picture: RenderableType = resolve_name(BOARDS[view.game.name])(view, names, is_roomy, views)
    return picture
