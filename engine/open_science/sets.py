"""Two small values packed into a number, so that the rules need not allocate.

A set of Ideas, or of Tools, has a bit for each. A row of costs has a signed lane for each type of Idea, and two
rows are summed by adding them.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from engine.pile import Pile

MOST_IDEAS: Final[i64] = 60
ALL: Final[i64] = (1 << 60) - 1

# Powers of two below 2**66 all leave different remainders when divided by 67.
FIRST: Final = vec[i64]([0] * 67)
for _bit in range(60):
    FIRST[pow(2, _bit, 67)] = _bit

LANE: Final[i64] = 15
LANE_MASK: Final[i64] = (1 << 15) - 1
LANE_ZERO: Final[i64] = 1 << 14
ROW_ZERO: Final[i64] = 1 << 14 | 1 << 29 | 1 << 44 | 1 << 59


def only(idea: i64) -> i64:
    return 1 << idea


def has(ideas: i64, idea: i64) -> bool:
    return ideas >> idea & 1 != 0


def covers(ideas: i64, needed: i64) -> bool:
    return needed & ~ideas == 0


def set_of(pile: Pile) -> i64:
    ideas: i64 = 0
    for idea in pile.cards:
        ideas |= only(idea)
    return ideas


def first_of(ideas: i64) -> i64:
    """The lowest-numbered member of a set that is not empty."""
    return FIRST[(ideas & -ideas) % 67]


def size_of(ideas: i64) -> i64:
    size: i64 = 0
    while ideas != 0:
        ideas &= ideas - 1
        size += 1
    return size


def row_with(idea_type: i64, amount: i64) -> i64:
    return amount * (1 << LANE * idea_type)


def row_total(row: i64) -> i64:
    return in_row(row, 0) + in_row(row, 1) + in_row(row, 2) + in_row(row, 3)


def in_row(row: i64, idea_type: i64) -> i64:
    return ((row + ROW_ZERO) >> LANE * idea_type & LANE_MASK) - LANE_ZERO
