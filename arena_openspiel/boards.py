"""Boards for OpenSpiel's games, read from the pictures that it prints."""

import re
from collections.abc import Sequence

from arena import Move, View
from arena_openspiel.tables import Table
from engine.board import Grid, Part, Piece, Text

FILES = "abcdefghi"
TableView = View[Table, None]


def picture(view: TableView) -> list[Part]:
    return [Text(view.table.picture)]


def legal(view: TableView, action: int, actions: int) -> list[Move]:
    """Return the seat's move for one of OpenSpiel's actions, if it is legal."""
    return [move for move in view.moves if move.id % actions == action]


def connect_four(view: TableView) -> list[Part]:
    rows = view.table.picture.split()
    width = len(rows[0])
    last = None
    if (dropped := view.table.last_action) is not None:
        last = next(at for at, row in enumerate(rows) if row[dropped] != "."), dropped
    grid = Grid(
        rows,
        pieces="xo",
        moves=lambda row, column: legal(view, column, width),
        last=last,
        column_names=range(width),
    )
    return [grid]


def tic_tac_toe(view: TableView) -> list[Part]:
    action = view.table.last_action
    grid = Grid(
        view.table.picture.split(),
        pieces="xo",
        moves=lambda row, column: legal(view, 3 * row + column, 9),
        last=None if action is None else divmod(action, 3),
        row_names="012",
        column_names="012",
    )
    return [grid]


def othello(view: TableView) -> list[Part]:
    lines = re.findall(r"(?m)^\d ([-xo ]+) \d$", view.table.picture)
    action = view.table.last_action
    grid = Grid(
        [line.replace(" ", "").replace("-", ".") for line in lines],
        pieces="xo",
        moves=lambda row, column: legal(view, 8 * row + column, 65),
        last=None if action is None or action == 64 else divmod(action, 8),
        row_names="12345678",
        column_names=FILES[:8],
    )
    return [grid]


def chess(view: TableView) -> list[Part]:
    return from_fen(view.table.picture, 1, "87654321", FILES[:8])


def shogi(view: TableView) -> list[Part]:
    return from_fen(view.table.picture, 0, FILES, "987654321")


def from_fen(
    fen: str, capitals_seat: int, row_names: Sequence[str], column_names: Sequence[str]
) -> list[Part]:
    rows = []
    for line in re.split(r"[/ \[]", fen)[: len(row_names)]:
        row: list[Piece | None] = []
        for gap, name in re.findall(r"(\d)|(\+?[A-Za-z])", line):
            seat = capitals_seat if name.isupper() else 1 - capitals_seat
            row += [None] * int(gap) if gap else [Piece(name, seat)]
        rows.append(row)
    return [Grid(rows, row_names=row_names, column_names=column_names), Text(fen)]
