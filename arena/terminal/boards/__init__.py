"""Each game's table as a picture, for playing, replaying and watching."""

from collections.abc import Mapping, Sequence
from pkgutil import resolve_name
from typing import Protocol

from rich.console import RenderableType

from arena.terminal.boards.described import DescribedBoard
from arena.terminal.play.menu import Choice, keys_of
from engine.drawing.layout import lay_out
from engine.drawing.onlookers import lay_out_openly
from engine.view import View

ROOMY_HEIGHT = 36


class DrawBoard(Protocol):
    """The function that a game's `Parts.terminal_board` names."""

    def __call__(
        self, view: View, names: Sequence[str], is_roomy: bool, views: Mapping[int, View], /
    ) -> RenderableType:
        """Draw the table from a view. `views` has, by seat, all whose hands are to be shown."""


def board(
    view: View,
    names: Sequence[str],
    is_roomy: bool = False,
    others: Sequence[View] = (),
    choices: Sequence[Choice] = (),
) -> RenderableType:
    """The table from one seat. The hands of any `others` are shown too.

    A described board shows where the `choices` are, and takes clicks there.
    """
    part = view.game.parts.terminal_board
    if part is None:
        moves = [move for choice in choices for move in choice.moves]
        blocks = lay_out_openly([view, *others], names) if others else lay_out(view, names, moves)
        return DescribedBoard(blocks, names, keys_of(choices))
    draw: DrawBoard = resolve_name(part)
    return draw(view, names, is_roomy, {each.seat: each for each in (view, *others)})
