"""What play shows of a grid that nobody described: whose pieces are whose, and its lines' names."""

import re
from collections import defaultdict
from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any, NamedTuple

from engine.board import BLANKS, Square
from engine.move import Move

COORDINATE = re.compile(r"\d{1,4}|(?<![a-z])[a-z](?![a-z])")
Rows = Sequence[Sequence[Any]]


class Step(NamedTuple):
    seat: int
    move: Move
    before: Rows
    after: Rows


class GridHabits(NamedTuple):
    pieces: Sequence[Any]
    """What each seat puts down, if each has one piece of its own."""
    blank: Any
    """What those cover."""
    row_names: Sequence[str]
    column_names: Sequence[str]


def habits_of(steps: Sequence[Step], seats: int, down: int, across: int) -> GridHabits:
    pieces, blank = pieces_in(steps, seats)
    landed = []
    for step in steps:
        squares = squares_of_move(step.before, step.after, [*BLANKS, blank])
        if len(squares) == 1:
            landed.append((COORDINATE.findall(step.move.text.lower()), squares[0]))
    return GridHabits(
        pieces,
        blank,
        names_of([(words, row) for words, (row, _) in landed], down),
        names_of([(words, column) for words, (_, column) in landed], across),
    )


def changes(before: Rows, after: Rows) -> list[Square]:
    return [
        (row, column)
        for row, (old, new) in enumerate(zip(before, after, strict=False))
        if old != new
        for column, (was, now) in enumerate(zip(old, new, strict=False))
        if was != now
    ]


def squares_of_move(before: Rows, after: Rows, blanks: Sequence[Any]) -> list[Square]:
    """Return the square that a move filled or changed, or the two that a piece went between."""
    changed = changes(before, after)
    filled = [(row, column) for row, column in changed if before[row][column] in blanks]
    emptied = [(row, column) for row, column in changed if after[row][column] in blanks]
    if len(changed) == 1 or (len(changed) == 2 and len(emptied) == 1):
        return changed
    return filled if len(filled) == 1 else []


def pieces_in(steps: Sequence[Step], seats: int) -> tuple[list[Any], Any]:
    placed = defaultdict(set)
    covered = set()
    for step in steps:
        for row, column in changes(step.before, step.after):
            placed[step.seat].add(step.after[row][column])
            covered.add(step.before[row][column])
    everyones = set().union(*placed.values())
    blanks = covered - everyones or everyones.intersection(*placed.values())
    own = [placed[seat] - blanks for seat in range(seats)]
    pieces = [piece for each in own for piece in each]
    if len(blanks) != 1 or any(len(each) != 1 for each in own) or len(set(pieces)) != seats:
        return [], None
    return pieces, blanks.pop()


def names_of(landed: Sequence[tuple[Sequence[str], int]], size: int) -> list[str]:
    """Return the names of a grid's rows or columns, if a letter or a number of each move says."""
    if len({line for _, line in landed}) < 2:
        return []
    upwards = [
        list(ascii_lowercase[:size]),
        [str(number) for number in range(size)],
        [str(number + 1) for number in range(size)],
    ]
    for names in (*upwards, *(each[::-1] for each in upwards)):
        for place in range(min(len(words) for words, _ in landed)):
            fits = all([words[place]] == names[line : line + 1] for words, line in landed)
            if fits and len(names) == size:
                return names
    return []
