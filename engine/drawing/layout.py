"""A board's description, checked and joined to the legal moves. Every renderer draws this."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from pkgutil import resolve_name
from typing import Any, NamedTuple

from engine.board import (
    BLANKS,
    LONGEST_SIDE,
    LONGEST_TEXT,
    LONGEST_WORDS,
    MOST_CARDS,
    MOST_PARTS,
    Card,
    Cards,
    Fact,
    Grid,
    Moves,
    Part,
    PerSeat,
    Piece,
    Text,
    Track,
)
from engine.drawing.default_board import default_board, in_words
from engine.errors import ArenaError, quote
from engine.game import Game
from engine.guide import Guide, Names
from engine.move import Move
from engine.view import View


class BoardError(ArenaError):
    """A game's description of its board cannot be drawn."""


class Spot(NamedTuple):
    """A square or a card."""

    text: str = ""
    seat: int | None = None
    moves: tuple[Move, ...] = ()
    """Those that are legal now."""
    note: str = ""
    is_last: bool = False


@dataclass(frozen=True)
class Squares:
    title: str
    rows: Sequence[Sequence[Spot]]
    row_names: Sequence[str]
    column_names: Sequence[str]
    pieces: Sequence[str]

    @property
    def column_moves(self) -> list[tuple[Move, ...]]:
        """The moves of each column if moves are made on whole columns, or else nothing."""
        tops = [spot.moves for spot in self.rows[0]]
        are_alike = all([spot.moves for spot in row] == tops for row in self.rows)
        return tops if are_alike and any(tops) and len(self.rows) > 1 else []

    def name_of(self, row: int, column: int) -> str:
        if self.row_names and self.column_names:
            return f"{self.column_names[column]}{self.row_names[row]}"
        across = self.column_names[column] if self.column_names else column + 1
        return f"row {self.row_names[row] if self.row_names else row + 1}, column {across}"


@dataclass(frozen=True)
class CardRow:
    title: str
    cards: Sequence[Spot]
    """One with no text is face down."""
    seat: int | None


Block = Squares | CardRow | Track | PerSeat | Fact | Text
"""A part of a layout. The values of the last three are strings."""


def seat_names(game: Game) -> list[str]:
    return [f"Seat {seat}" for seat in range(game.players)]


def lay_out(view: View, names: Names = (), moves: Sequence[Move] | None = None) -> list[Block]:
    """Return the board that a seat sees, or raise `BoardError`. With `moves`, it has only those."""
    game = view.game
    names = names or seat_names(game)
    if game.parts.board is None and type(game.guide).position is not Guide.position:
        return [Text("\n".join(game.guide.position(view, names)))]
    return lay_out_description(view, names, view.moves if moves is None else moves)


def lay_out_description(view: View, names: Names, moves: Sequence[Move]) -> list[Block]:
    """As `lay_out`, whatever a guide of the game's own has to say."""
    game = view.game
    layer = Layer(game, view.seat, moves)
    if game.parts.board is None:
        return layer.blocks(default_board(game, view.table, names, view, moves))
    try:
        return layer.blocks(resolve_name(game.parts.board)(view))
    except Exception as error:
        cause = error if isinstance(error, ArenaError) else f"{type(error).__name__}: {error}"
        raise BoardError(
            f"The board of {game.title} ({game.parts.board}) cannot be drawn. {cause}"
        ) from error


def lay_out_table(game: Game, table: Any, names: Names) -> list[Block]:
    """Return the fields of a table that belongs to no seat."""
    return Layer(game, None, ()).blocks(default_board(game, table, names))


def targets_in(blocks: Iterable[Block]) -> Iterator[tuple[Move, ...]]:
    """Yield the moves of each column, square and card."""
    for block in blocks:
        if isinstance(block, CardRow):
            yield from (card.moves for card in block.cards)
        elif isinstance(block, Squares):
            yield from block.column_moves or (spot.moves for row in block.rows for spot in row)


def pieces_in(blocks: Iterable[Block]) -> Sequence[str]:
    """Return what stands for each seat on the grids, if anything does."""
    return next((each.pieces for each in blocks if isinstance(each, Squares) and each.pieces), ())


class Layer:
    """Checks each part of a description, and gives it the moves that are legal."""

    def __init__(self, game: Game, seat: int | None, moves: Sequence[Move]) -> None:
        self.game = game
        self.seat = seat
        self.legal = {move.id: move for move in moves}

    def blocks(self, parts: Part | Iterable[Part]) -> list[Block]:
        if isinstance(parts, Part):
            parts = [parts]
        return [self.block(part) for part in listed(parts, MOST_PARTS, "The list of its parts")]

    def block(self, part: object) -> Block:
        if not isinstance(part, Part):
            raise BoardError(
                f"{quote(part)} is not a Grid, Cards, Track, PerSeat, Fact or Text of engine.board."
            )
        title = words(part.title)
        match part:
            case Grid():
                return self.squares(part)
            case Cards():
                cards = listed(part.cards, MOST_CARDS, f"The row of cards {quote(title)}")
                is_own = part.seat in (None, self.seat)
                spots = [self.card(each, is_own) for each in cards]
                return CardRow(title, spots, self.owner(part.seat))
            case Track():
                places = self.for_each_seat(part.places, title)
                length = 1 if part.length is None else part.length
                if not all(map(is_number, [*places, length])) or length <= 0:
                    raise BoardError(
                        f"The track {quote(title)} needs numbers as places, and a length above 0."
                    )
                return Track(title, places, part.length)
            case PerSeat():
                values = self.for_each_seat(part.values, title)
                return PerSeat(title, [words(in_words(each)) for each in values])
            case Fact():
                return Fact(title, words(in_words(part.value), LONGEST_TEXT))
            case Text():
                return replace(part, text=words(part.text, LONGEST_TEXT), title=title)

    def squares(self, grid: Grid) -> Squares:
        if isinstance(grid.rows, str):
            raise BoardError("A grid's rows are one string. Give a list of rows.")
        rows = [
            listed(row, LONGEST_SIDE, "A row of a grid")
            for row in listed(grid.rows, LONGEST_SIDE, "The list of a grid's rows")
        ]
        if not rows or not rows[0]:
            raise BoardError("A grid has no squares.")
        down, across = len(rows), len(rows[0])
        for number, row in enumerate(rows):
            if len(row) != across:
                raise BoardError(
                    f"A grid is ragged: row 0 has {across} squares, "
                    f"and row {number} has {len(row)}."
                )
        squares = {(row, column) for row in range(down) for column in range(across)}
        last = None if grid.last is None else on_grid(grid.last, squares)
        moves_on = self.moves_by_square(grid, squares)
        pieces = list(grid.pieces)[: self.game.players]
        spots = [
            [
                Spot(
                    *self.occupant(held, pieces),
                    moves=self.moves(moves_on(row, column)),
                    is_last=(row, column) == last,
                )
                for column, held in enumerate(rows[row])
            ]
            for row in range(down)
        ]
        return Squares(
            words(grid.title),
            spots,
            edge_names(grid.row_names, down, "row"),
            edge_names(grid.column_names, across, "column"),
            [words(each) for each in pieces],
        )

    def moves_by_square(self, grid: Grid, squares: Collection[Any]) -> Callable[[int, int], Moves]:
        if callable(grid.moves):
            return grid.moves
        if not isinstance(grid.moves, Mapping | None):
            raise BoardError("A grid's moves are a function of (row, column), or a dict by those.")
        named = {on_grid(square, squares): moves for square, moves in (grid.moves or {}).items()}
        return lambda row, column: named.get((row, column))

    def occupant(self, held: object, pieces: Sequence[object]) -> tuple[str, int | None]:
        if isinstance(held, Piece):
            return words(held.text), self.owner(held.seat)
        if held in pieces:
            return words(held), pieces.index(held)
        return "" if held in BLANKS else words(in_words(held)), None

    def card(self, card: object, is_own: bool) -> Spot:
        if card is None:
            return Spot()
        if not isinstance(card, Card):
            card = Card(card)
        name = "" if card.name is None else words(in_words(card.name))
        if card.moves is None and is_own:
            moves = tuple(move for move in self.legal.values() if move.card == name)
        else:
            moves = self.moves(card.moves)
        return Spot(name, moves=moves, note=words(card.text))

    def moves(self, named: Moves) -> tuple[Move, ...]:
        if named is None or named == "":
            return ()
        several = named if isinstance(named, Iterable) and not isinstance(named, str) else [named]
        ids = dict.fromkeys(self.game.parse_move(each).id for each in several)
        return tuple(self.legal[each] for each in ids if each in self.legal)

    def owner(self, seat: int | None) -> int | None:
        if seat is not None and seat not in range(self.game.players):
            raise BoardError(f"There is no seat {quote(seat)}: use 0 to {self.game.players - 1}.")
        return None if seat is None else int(seat)

    def for_each_seat(self, values: object, title: str) -> list[Any]:
        found = listed(values, MOST_CARDS, quote(title))
        if len(found) != self.game.players:
            raise BoardError(
                f"{quote(title)} needs a value for each of {self.game.players} seats, "
                f"and has {len(found)}."
            )
        return found


def listed(items: object, most: int, what: str) -> list[Any]:
    if not isinstance(items, Iterable):
        raise BoardError(f"{what} should be a list, and is {quote(items)}.")
    found = [item for _, item in zip(range(most + 1), items, strict=False)]
    if len(found) > most:
        raise BoardError(f"{what} is too long: the most is {most}.")
    return found


def words(value: object, most: int = LONGEST_WORDS) -> str:
    text = str(value)
    if len(text) > most:
        raise BoardError(f"{quote(text)} is too long: the most is {most:,} characters.")
    return text


def is_number(value: object) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def on_grid(square: object, squares: Collection[Any]) -> object:
    found = tuple(square) if isinstance(square, list) else square
    if found not in squares:
        raise BoardError(f"{quote(square)} is not a (row, column) of its grid, counted from 0.")
    return found


def edge_names(names: object, wanted: int, line: str) -> list[str]:
    found = [words(each) for each in listed(names, LONGEST_SIDE, f"The list of {line} names")]
    if len(found) not in (0, wanted):
        raise BoardError(f"A grid has {wanted} {line}s, and {len(found)} names for them.")
    return found
