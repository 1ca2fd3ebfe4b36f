"""Each game's table as a picture, for playing, replaying and watching."""

from collections.abc import Mapping, Sequence
from pkgutil import resolve_name
from typing import Protocol

from rich.console import Group, RenderableType

from arena.terminal.style import text
from engine.view import View

ROOMY_HEIGHT = 36


class DrawBoard(Protocol):
    """The function that a game's `Parts.terminal_board` names."""

    def __call__(
        self, view: View, names: Sequence[str], is_roomy: bool, views: Mapping[int, View], /
    ) -> RenderableType:
        """Draw the table from a view. `views` has, by seat, all whose hands are to be shown."""


def board(
    view: View, names: Sequence[str], is_roomy: bool = False, others: Sequence[View] = ()
) -> RenderableType:
    """The table from one seat. The hands of any `others` are shown too."""
    part = view.game.parts.terminal_board
    if part is None:
        return Group(*map(text, view.game.guide.position(view, names)))
    draw: DrawBoard = resolve_name(part)
    return draw(view, names, is_roomy, {each.seat: each for each in (view, *others)})
