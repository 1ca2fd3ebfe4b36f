"""The board of a game that describes none: its table's fields, each laid out by its shape."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import Any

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
    Part,
    PerSeat,
    Square,
    Text,
)
from engine.drawing.grid_habits import GridHabits, Rows, Step, habits_of, squares_of_move
from engine.drawing.survey import Path, fields_of, is_list, survey_of, value_at
from engine.game import Game
from engine.move import Move
from engine.view import View
from engine.words import capital

# What a field's name says, where its shape could be read in two ways
A_GRID = re.compile(r"(^|_)(board|grid|rows|cells|squares|map|maze)$")
CARDS = re.compile(r"(^|_)(hands?|cards?|market|trick|tableaus?|discards?)$")
A_HAND = re.compile(r"(^|_)(hands?|cards?)$")
NOT_BY_SEAT = re.compile(r"(^|_)(dice|rolls?|heaps|piles|stacks|last|last_move|size|market|hand)$")
A_SEAT = re.compile(r"^(seat|owner|player|winner|dealer|leader|to_move|current_player)$")
MOST_TRIED = 400  # moves, to see where on a grid they land


def default_board(
    game: Game,
    table: Any,
    names: Sequence[str],
    view: View | None = None,
    moves: Sequence[Move] = (),
) -> list[Part]:
    """Describe any table, within the limits of a description."""
    parts = list(Describer(game, names, view, moves).parts(table, (), ""))
    if len(parts) > MOST_PARTS:
        return [Text(cut("\n".join(map(in_a_line, (fields_of(table) or {"": table}).items()))))]
    return parts


def in_words(value: Any) -> str:
    """Return a value as a person would write it."""
    if isinstance(value, str):
        return value
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:g}"
    if isinstance(value, Enum):
        return value.name.lower().replace("_", " ")
    if isinstance(value, set | frozenset):
        return in_words(sorted(map(in_words, value)))
    if is_list(value):
        items = [f"({in_words(each)})" if is_list(each) else in_words(each) for each in value]
        return ", ".join(items) or "none"
    fields = fields_of(value)
    if fields is None or has_own_words(value):
        return str(value)
    if "name" in fields:
        return in_words(fields["name"])
    if isinstance(value, dict):
        return ", ".join(map(in_a_line, fields.items())) or "none"
    return " ".join(in_words(each) for each in fields.values() if each is not None) or "?"


def in_a_line(field: tuple[str, Any]) -> str:
    return f"{field[0].replace('_', ' ')} {in_words(field[1])}".strip()


def has_own_words(value: object) -> bool:
    return type(value).__str__ is not object.__str__


def cut(text: str, most: int = LONGEST_TEXT) -> str:
    return text if len(text) <= most else f"{text[: most - 3]}..."


def is_plain(value: object) -> bool:
    """Return whether it is one thing, such as a number or a card, and has no lists in it."""
    fields = fields_of(value)
    if fields is None:
        return not is_list(value) and "\n" not in str(value)
    return has_own_words(value) or "name" in fields or not any(map(is_list, fields.values()))


def rows_of(value: Any, name: str) -> Rows | None:
    """Return a value as the rows of a rectangle, if it is one."""
    if isinstance(value, str) and "\n" in value:
        return None
    if not (is_list(value) or isinstance(value, str)) or not value:
        return None
    if all(is_list(row) or (isinstance(row, str) and len(row) > 1) for row in value):
        rows = value
    elif A_GRID.search(name):
        side = math.isqrt(len(value))
        across = side if side * side == len(value) and side > 2 else len(value)
        rows = [value[at : at + across] for at in range(0, len(value), across)]
    else:
        return None
    is_even = len({len(row) for row in rows}) == 1 and len(rows[0]) > 0
    try:
        squares = set().union(*rows)
    except TypeError:  # a square holds a list or a dict
        return None
    return rows if is_even and all(map(is_plain, squares)) else None


class Describer:
    def __init__(
        self, game: Game, names: Sequence[str], view: View | None, moves: Sequence[Move]
    ) -> None:
        self.game = game
        self.names = names
        self.view = view
        self.moves = moves
        self.survey = survey_of(game)

    def parts(self, value: Any, path: Path, title: str) -> Iterator[Part]:
        name = name_in(path)
        title = cut(title, LONGEST_WORDS)
        fields = fields_of(value)
        if fields is not None and path and CARDS.search(name) and is_plain(value):
            value = value if isinstance(value, dict) else (value,)
            fields = fields_of(value)
        if isinstance(value, set | frozenset):
            value = sorted(value, key=in_words)
        if fields and not (path and (has_own_words(value) or "name" in fields)):
            for field, each in fields.items():
                yield from self.parts(each, (*path, field), titled(title, field))
        elif isinstance(value, str) and "\n" in value:
            yield Text(cut(value.strip("\n")), title=title)
        elif (rows := rows_of(value, name)) and self.is_grid(rows, path):
            yield self.grid(rows, path, title)
        elif self.is_by_seat(value, path):
            yield from self.by_seat(value, name, title)
        elif self.are_cards(value, name):
            yield self.cards(value, name, title)
        elif is_list(value) and (A_GRID.search(name) or name in ("picture", "lines")):
            yield Text(cut("\n".join(map(in_words, value))), title=title)
        elif is_list(value) and not all(map(is_plain, value)):
            for number, each in enumerate(value, 1):
                yield from self.parts(each, (*path, "", name), f"{title} {number}")
        elif self.is_card(value, name):
            yield self.cards([value], name, title)
        elif value is not None:
            yield Fact(title, cut(self.words(value, name)))

    def words(self, value: Any, name: str) -> str:
        is_seat = A_SEAT.search(name) and type(value) is int and 0 <= value < len(self.names)
        return self.names[value] if is_seat else in_words(value)

    # Grids

    def is_grid(self, rows: Rows, path: Path) -> bool:
        name = path[-1] if path else "board"
        if A_GRID.search(name):
            return True
        if CARDS.search(name) or name in ("picture", "lines"):
            return False
        if len(rows) < 2 or not self.survey.keeps_length(path):
            return False
        if isinstance(rows[0], str):  # and not words that happen to be as long as each other
            seen = [each[0] or () for each in self.survey.values(path)]
            are_even = all(len(row) == len(rows[0]) for each in seen for row in each)
            return are_even and not all(row.isalpha() for each in seen for row in each)
        return len(rows) != self.game.players

    def grid(self, rows: Rows, path: Path, title: str) -> Part:
        name = name_in(path)
        words = [[in_words(each) for each in row] for row in rows]
        widest = max(len(each) for row in words for each in row)
        if max(len(rows), len(rows[0])) > LONGEST_SIDE or widest > LONGEST_WORDS:
            gap = "" if widest == 1 else " "
            return Text(cut("\n".join(map(gap.join, words))), title=title)
        habits = self.habits(path, len(rows), len(rows[0]))
        blanks = [*BLANKS, habits.blank]
        moves = self.landings(rows, path, blanks)
        if habits.column_names and not habits.row_names:  # pieces are dropped in
            dropped = {column: each for (_, column), each in moves.items()}
            if len(dropped) == len(moves):
                moves = {(row, at): dropped[at] for row in range(len(rows)) for at in dropped}
        return Grid(
            [[None if each in blanks else ticked(each) for each in row] for row in rows],
            title="" if A_GRID.fullmatch(name) and len(path) == 1 else title,
            pieces=habits.pieces,
            moves=moves,
            row_names=habits.row_names,
            column_names=habits.column_names,
        )

    def habits(self, path: Path, down: int, across: int) -> GridHabits:
        survey = self.survey
        key = path, down, across
        if key not in survey.grids:
            grids = [rows_of(each[0], name_in(path)) for each in survey.values(path)]
            steps = [
                Step(survey.movers[at - 1], move, grids[at - 1] or (), grids[at] or ())
                for at, move in enumerate(survey.moves)
                if move is not None
            ]
            survey.grids[key] = habits_of(steps, self.game.players, down, across)
        return survey.grids[key]

    def landings(self, rows: Rows, path: Path, blanks: Sequence[Any]) -> dict[Square, list[Move]]:
        """Find the squares that each legal move concerns, by trying it on guesses."""
        found = defaultdict(list)
        if self.view and 0 < len(self.moves) <= MOST_TRIED:
            for move in self.moves:
                squares = self.landing(rows, path, blanks, move, 0)
                if squares and squares == self.landing(rows, path, blanks, move, 1):
                    for square in squares:
                        found[square].append(move)
        return found

    def landing(
        self, rows: Rows, path: Path, blanks: Sequence[Any], move: Move, seed: int
    ) -> list[Square]:
        assert self.view is not None
        guess = self.view.sample(seed)
        guess.apply(move.id)
        table = self.game.table(guess, self.view.seat)
        return squares_of_move(rows, rows_of(value_at(table, path), name_in(path)) or (), blanks)

    # Seats

    def is_by_seat(self, value: Any, path: Path) -> bool:
        if not is_list(value) or len(value) != self.game.players or not path or "" in path:
            return False
        if NOT_BY_SEAT.search(path[-1]) or not self.survey.keeps_length(path):
            return False
        if self.survey.is_shared(path):
            return True
        # What differs from seat to seat may be a hand, or may begin with the viewer's own.
        is_turned = all(
            not seen[0] or list(seen[-1]) == [seen[0][-1], *seen[0][:-1]]
            for seen in self.survey.values(path)
        )
        return not is_turned and all(is_list(each) or not is_plain(each) for each in value)

    def by_seat(self, values: Sequence[Any], name: str, title: str) -> Iterator[Part]:
        records = [fields_of(each) or {} for each in values]
        if all(records) and not any(map(has_own_words, values)):
            for field in records[0]:
                if not A_SEAT.search(field):
                    column = [each.get(field) for each in records]
                    yield from self.by_seat(column, field, titled("", field))
        elif any(self.are_cards(each, name) for each in values) and all(map(is_list, values)):
            for seat, each in enumerate(values):
                yield self.cards(each, name, "Hand" if name == "hands" else title, seat)
        else:
            yield PerSeat(title, [cut(in_words(each), LONGEST_WORDS) for each in values])

    # Cards

    def is_card(self, value: Any, name: str) -> bool:
        return isinstance(value, str) and bool(value) and name.split("_")[-1] == "card"

    def are_cards(self, value: Any, name: str) -> bool:
        if not is_list(value) or len(value) > MOST_CARDS or not all(map(is_plain, value)):
            return False
        is_named = CARDS.search(name) is not None
        return is_named or any(
            fields_of(each) or (isinstance(each, str) and each in self.survey.cards)
            for each in value
        )

    def cards(self, cards: Sequence[Any], name: str, title: str, seat: int | None = None) -> Cards:
        is_own = seat is None or (self.view is not None and seat == self.view.seat)
        is_playable = is_own and (A_HAND.search(name) or name == "market")
        moves = self.moves if is_playable else ()
        shown = [None if each is None else self.card(each, moves) for each in cards[:MOST_CARDS]]
        return Cards(cut(title, LONGEST_WORDS), shown, seat=seat)

    def card(self, card: Any, moves: Sequence[Move]) -> Card:
        fields = {} if has_own_words(card) else dict(fields_of(card) or {})
        keys = {in_words(card), str(fields.get("id", in_words(card)))}
        if "name" in fields:
            name = in_words(fields.pop("name"))
            fields.pop("id", None)
        else:
            owned = {field: fields.pop(field) for field in list(fields) if A_SEAT.search(field)}
            name = " ".join(map(in_words, fields.values())) or in_words(card)
            fields = owned
        notes = [
            self.words(each, field) if A_SEAT.search(field) else in_a_line((field, each))
            for field, each in fields.items()
            if each not in (None, "", ())
        ]
        return Card(
            cut(name, LONGEST_WORDS),
            cut(", ".join(notes), LONGEST_WORDS),
            moves=[move for move in moves if move.card in keys],
        )


def ticked(square: Any) -> Any:
    return ("X" if square else None) if isinstance(square, bool) else square


def name_in(path: Path) -> str:
    return path[-1] if path else ""


def titled(title: str, field: str) -> str:
    return cut(capital(f"{title} {field.replace('_', ' ')}".strip()), LONGEST_WORDS)
