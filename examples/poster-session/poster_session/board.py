"""The table, described once for the site and the terminal. Tap a poster, and then a board."""

from engine.board import Card, Cards, Grid, Piece, Track
from poster_session.rules import BOARDS, COLUMNS, ROWS


def board(view):
    table = view.table
    up = {each.board: Piece(label(each.poster), each.seat) for each in table.hall}
    return [
        Track("Citations", table.citations),
        Grid(
            [[up.get(column + row) for column in COLUMNS] for row in ROWS],
            column_names=COLUMNS,
            row_names=ROWS,
            moves=lambda row, column: [
                f"pin {poster} {BOARDS[4 * row + column]}" for poster in table.hand
            ],
        ),
        # A card carries the moves whose `Move.card` is its name.
        Cards("Hand", [Card(str(each), label(each)) for each in table.hand], seat=view.seat),
    ]


def label(poster):
    return f"{poster.field[0].upper()}{poster.rank}"
