"""Small containers of numbers, unboxed when compiled."""

from collections.abc import Iterable
from typing import Final, final

from librt.strings import BytesWriter, read_i64_le, write_i64_le
from librt.vecs import append, extend, pop, vec
from mypy_extensions import i64, mypyc_attr

from engine.chance import Luck, Rng

RESHUFFLE: Final[i64] = 1 << 48  # an occasion that no game uses


@final
@mypyc_attr(acyclic=True)
class Pile:
    """Cards by number, the top one last. Loop over `cards`, and change them through methods."""

    def __init__(self, cards: vec[i64]) -> None:
        self.cards = cards

    def size(self) -> i64:
        return len(self.cards)

    def copy(self) -> "Pile":
        return Pile(self.cards[:])

    def become(self, other: "Pile") -> None:
        if len(self.cards) > 0 or len(other.cards) > 0:
            self.cards = other.cards[:]

    def to_list(self) -> list[int]:
        return [card for card in self.cards]  # noqa: C416  (faster than list() when compiled)

    def write(self, writer: BytesWriter) -> None:
        write_i64_le(writer, self.size())
        for card in self.cards:
            write_i64_le(writer, card)

    def holds(self, card: i64) -> bool:
        return card in self.cards

    def put(self, card: i64) -> None:
        self.cards = append(self.cards, card)

    def put_all(self, other: "Pile") -> None:
        for card in other.cards:
            self.put(card)

    def file(self, card: i64) -> None:
        """Add a card to a sorted pile, so that copies lie together and order tells nothing."""
        self.put(card)
        cards = self.cards
        place: i64 = len(cards) - 1
        while place > 0 and cards[place - 1] > card:
            cards[place] = cards[place - 1]
            place -= 1
        cards[place] = card

    def take(self) -> i64:
        self.cards, card = pop(self.cards)
        return card

    def take_at(self, place: i64) -> i64:
        self.cards, card = pop(self.cards, place)
        return card

    def remove(self, card: i64) -> bool:
        """Take out one copy of the card, and say whether there was one."""
        for place in range(self.size()):
            if self.cards[place] == card:
                self.take_at(place)
                return True
        return False

    def clear(self) -> None:
        self.cards = vec[i64]()

    def sort(self, kinds: i64) -> None:
        """Sort cards that are all numbered below `kinds`."""
        cards = self.cards
        copies = zeros(kinds)
        for card in cards:
            copies[card] += 1
        place: i64 = 0
        for card in range(kinds):
            end = place + copies[card]
            while place < end:
                cards[place] = card
                place += 1

    def shuffle(self, rng: Rng) -> None:
        cards = self.cards
        for place in range(self.size() - 1, 0, -1):
            other = rng.below(place + 1)
            cards[place], cards[other] = cards[other], cards[place]

    def reshuffle(self, luck: Luck, kinds: i64) -> None:
        """Shuffle, choosing the top card by a roll, which `OtherLuck` can spread over the kinds."""
        if self.size() > 1:
            self.sort(kinds)
            top = self.take_at(luck.roll(RESHUFFLE, self.size()) - 1)
            self.shuffle(luck.shuffler(RESHUFFLE))
            self.put(top)


@final
@mypyc_attr(acyclic=True)
class Choices:
    """The ids of the legal moves, in a buffer that is filled again at every decision."""

    def __init__(self) -> None:
        self.ids = vec[i64]()
        self.size: i64 = 0

    def add(self, move: i64) -> None:
        if self.size == len(self.ids):
            self.grow()
        self.ids[self.size] = move
        self.size += 1

    def grow(self) -> None:
        self.ids = extend(self.ids, zeros(32)) if self.size > 0 else zeros(32)

    def add_if(self, move: i64, is_legal: bool) -> None:
        """Quicker than an `if`, whose outcome the processor would often guess wrongly."""
        if self.size == len(self.ids):
            self.grow()
        self.ids[self.size] = move
        self.size += i64(is_legal)

    def add_once(self, move: i64) -> None:
        """Add a move unless it was the last one added: identical cards are one choice."""
        self.add_if(move, self.size == 0 or self.ids[self.size - 1] != move)

    def holds(self, move: i64) -> bool:
        for place in range(self.size):
            if self.ids[place] == move:
                return True
        return False


@final
@mypyc_attr(acyclic=True)
class Reader:
    """Reads back the numbers and piles that were written to some bytes, in the same order."""

    def __init__(self, data: bytes, at: i64 = 0) -> None:
        self.data = data
        self.at: i64 = at

    def number(self) -> i64:
        self.at += 8
        return read_i64_le(self.data, self.at - 8)

    def pile(self) -> Pile:
        cards = zeros(self.number())
        for place in range(len(cards)):
            cards[place] = self.number()
        return Pile(cards)


def empty() -> Pile:
    return Pile(vec[i64]())


def pile_of(cards: Iterable[int]) -> Pile:
    return Pile(vec[i64]([i64(card) for card in cards]))


def zeros(count: i64) -> vec[i64]:
    return vec[i64]([0] * count)
