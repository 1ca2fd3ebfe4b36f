"""Small values packed into numbers, so that the rules seldom allocate or search.

A set of cards has a bit for each kind. A row of costs has a signed lane for each type of Idea, and
two rows are summed by adding them.
"""

from collections.abc import Iterable
from typing import Final, final

from librt.vecs import append, remove, vec
from mypy_extensions import i64, mypyc_attr, u64

MOST_IDEAS: Final[i64] = 60
ALL: Final[i64] = (1 << 60) - 1

# Times each power of two, this de Bruijn sequence has a different six bits at its top.
SEQUENCE: Final[u64] = 0x03F79D71B4CB0A89
FIRST: Final = vec[i64]([0] * 64)
for _bit in range(60):
    FIRST[(0x03F79D71B4CB0A89 << _bit >> 58) % 64] = _bit

PAIRS: Final[i64] = 0x0555555555555555
FOURS: Final[i64] = 0x0333333333333333
BYTES: Final[i64] = 0x0F0F0F0F0F0F0F0F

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
    return FIRST[i64(u64(ideas & -ideas) * SEQUENCE >> 58 & 63)]


def rest_of(ideas: i64) -> i64:
    """The set without its first member."""
    return ideas & (ideas - 1)


def size_of(ideas: i64) -> i64:
    """Adds up the bits in pairs, then in fours, then in bytes, with no loop to mispredict."""
    ideas -= ideas >> 1 & PAIRS
    ideas = (ideas & FOURS) + (ideas >> 2 & FOURS)
    return (ideas + (ideas >> 4) & BYTES) % 255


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
        twin.kinds = self.kinds
        twin.size = self.size
        if len(self.copies) > 0:
            twin.copies = self.copies[:]
        return twin

    def become(self, other: "Bag") -> None:
        self.kinds = other.kinds
        self.size = other.size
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
