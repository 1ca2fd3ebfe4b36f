"""Small values packed into numbers, so that the rules seldom allocate or search.

A set of cards has a bit for each kind. A row of costs has a signed lane for each type of Idea, and
two rows are summed by adding them.
"""

from collections.abc import Iterable
from typing import Final, final

from librt.vecs import append, remove, vec
from mypy_extensions import i64, mypyc_attr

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


def first_of(ideas: i64) -> i64:
    """The lowest-numbered member of a set that is not empty."""
    return FIRST[(ideas & -ideas) % 67]


def rest_of(ideas: i64) -> i64:
    """The set without its first member."""
    return ideas & (ideas - 1)


def size_of(ideas: i64) -> i64:
    size: i64 = 0
    while ideas != 0:
        ideas = rest_of(ideas)
        size += 1
    return size


def row_with(idea_type: i64, amount: i64) -> i64:
    return amount * (1 << LANE * idea_type)


def row_total(row: i64) -> i64:
    return in_row(row, 0) + in_row(row, 1) + in_row(row, 2) + in_row(row, 3)


def in_row(row: i64, idea_type: i64) -> i64:
    return ((row + ROW_ZERO) >> LANE * idea_type & LANE_MASK) - LANE_ZERO


@final
@mypyc_attr(acyclic=True)
class Bag:
    """Cards in no order: the set of their kinds, and a list of the few further copies."""

    def __init__(self) -> None:
        self.kinds: i64 = 0
        self.size: i64 = 0
        self.copies = vec[i64]()

    def copy(self) -> "Bag":
        twin = Bag()
        twin.kinds, twin.size = self.kinds, self.size
        if len(self.copies) > 0:
            twin.copies = self.copies[:]
        return twin

    def become(self, other: "Bag") -> None:
        self.kinds, self.size = other.kinds, other.size
        if len(self.copies) > 0 or len(other.copies) > 0:
            self.copies = other.copies[:]

    def to_list(self) -> list[int]:
        cards: list[int] = [card for card in self.copies]  # noqa: C416
        kinds = self.kinds
        while kinds != 0:
            cards.append(first_of(kinds))
            kinds = rest_of(kinds)
        return sorted(cards)

    def holds(self, card: i64) -> bool:
        return has(self.kinds, card)

    def count(self, among: i64) -> i64:
        """How many of its cards are of these kinds."""
        count = size_of(self.kinds & among)
        for card in self.copies:
            count += among >> card & 1
        return count

    def add(self, card: i64) -> None:
        if has(self.kinds, card):
            self.copies = append(self.copies, card)
        self.kinds |= only(card)
        self.size += 1

    def remove(self, card: i64) -> bool:
        """Take out one copy of the card, and say whether there was one."""
        if not has(self.kinds, card):
            return False
        if card in self.copies:
            self.copies = remove(self.copies, card)
        else:
            self.kinds -= only(card)
        self.size -= 1
        return True

    def take(self) -> i64:
        """Take out the lowest-numbered card."""
        card = first_of(self.kinds)
        self.remove(card)
        return card


def bag_of(cards: Iterable[int]) -> Bag:
    bag = Bag()
    for card in cards:
        bag.add(card)
    return bag
