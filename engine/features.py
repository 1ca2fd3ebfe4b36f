"""A position as a fixed row of small numbers, for learning."""

from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i64, mypyc_attr, u8

from engine.state import State

ONE: Final[i64] = 64  # a byte of this value stands for 1.0
NO_MOVE: Final[i64] = -1


@final
@mypyc_attr(acyclic=True)
class Rows:
    """Rows of bytes, written from left to right, which NumPy can read without a copy."""

    def __init__(self) -> None:
        self.data = vec[u8](bytes(4096))
        self.at: i64 = 0

    def reserve(self, width: i64) -> None:
        while self.at + width > len(self.data):
            self.data = extend(self.data, self.data[:])

    def put(self, number: i64, full: i64) -> None:
        """A number on a scale where `full` is about 1. It is clipped at 0, and near 4."""
        self.data[self.at] = u8(min(max(number * (ONE // full), 0), 255))
        self.at += 1

    def flag(self, is_set: bool) -> None:
        self.data[self.at] = u8(ONE) if is_set else u8(0)
        self.at += 1

    def flags(self, bits: i64, count: i64) -> None:
        data, at = self.data, self.at
        for place in range(count):
            data[at + place] = u8((bits >> place & 1) * ONE)
        self.at += count

    def blanks(self, count: i64) -> i64:
        """Zeros to be raised with `add`. Returns the place of the first."""
        data, at = self.data, self.at
        for place in range(count):
            data[at + place] = u8(0)
        self.at += count
        return at

    def add(self, place: i64) -> None:
        self.data[place] = u8(min(i64(self.data[place]) + ONE, 255))


@mypyc_attr(allow_interpreted_subclasses=True)
class Features:
    """What a game supplies so that bots can learn it. It reads only what the seat may know."""

    def __init__(self) -> None:
        self.version = 1
        """Raised whenever a row changes its meaning."""
        self.width: i64 = 0
        self.ignores: tuple[str, ...] = ()
        """Options that one model can serve every value of."""

    def write(self, state: State, seat: i64, move: i64, rows: Rows) -> None:
        """Add a row: the seat's position once all that is certain of a move has happened.

        Nothing is drawn, rolled or revealed. With `NO_MOVE`, it is the position as it stands.
        """
        raise NotImplementedError

    def worth(self, state: State, seat: i64) -> float:
        """What to learn from a finished game. Finer than the score, it needs fewer games."""
        return state.score(seat)

    def measure(self, state: State) -> None:
        """Set the width, by writing a row."""
        rows = Rows()
        rows.reserve(1 << 16)
        self.write(state, 0, NO_MOVE, rows)
        self.width = rows.at

    def row(self, state: State, seat: i64) -> bytes:
        rows = Rows()
        rows.reserve(self.width)
        self.write(state, seat, NO_MOVE, rows)
        return bytes(rows.data[: rows.at])
