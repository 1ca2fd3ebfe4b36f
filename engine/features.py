"""A position as a fixed row of small numbers, for learning."""

from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i64, mypyc_attr, u8

from engine.move import Move
from engine.state import State

ONE: Final[i64] = 64  # a byte of this value stands for 1.0
UNITS: Final = vec[i64]([ONE // max(full, 1) for full in range(ONE + 1)])
NO_MOVE: Final[i64] = -1


@final
@mypyc_attr(acyclic=True)
class Rows:
    """Rows of bytes, written from left to right, which NumPy can read without a copy."""

    def __init__(self) -> None:
        self.data = vec[u8]()  # zeros from `at` on
        self.at: i64 = 0
        self.scratch: State | None = None
        """A state to try moves on. It is kept here, since threads share a game's features."""

    def scratch_like(self, blank: State) -> State:
        """The scratch state, which is first copied from `blank`."""
        scratch = self.scratch
        if scratch is None or scratch.game is not blank.game:
            scratch = self.scratch = blank.copy()
            scratch.is_logging = False
        return scratch

    def reserve(self, width: i64) -> None:
        lack = self.at + width - len(self.data)
        if len(self.data) == 0:
            self.data = vec[u8]([0] * lack)
        elif lack > 0:
            self.data = extend(self.data, bytes(max(lack, self.at)))

    def put(self, number: i64, full: i64) -> None:
        """A number on a scale where `full`, at most 64, is 1. It is clipped at 0, and near 4."""
        self.data[self.at] = u8(min(max(number, 0) * UNITS[full], 255))
        self.at += 1

    def put_all(self, numbers: list[float], full: float) -> None:
        """Numbers on a scale where `full` is 1. Each is clipped at 0, and near 4."""
        data = self.data
        unit = float(ONE) / full
        for number in numbers:
            if number > 0.0:
                data[self.at] = u8(i64(min(number * unit + 0.5, 255.0)))
            self.at += 1

    def flag(self, is_set: bool) -> None:
        self.data[self.at] = u8(ONE * i64(is_set))
        self.at += 1

    def flags(self, bits: i64, count: i64) -> None:
        data = self.data
        for place in range(self.at, self.at + count):
            data[place] = u8(ONE * (bits & 1))
            bits >>= 1
        self.at += count

    def blanks(self, count: i64) -> i64:
        """Zeros to be raised with `add`. Returns the place of the first."""
        self.at += count
        return self.at - count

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

    def rows_after(self, state: State, moves: tuple[Move, ...]) -> Rows:
        """A row for each of these moves, by the seat to move."""
        rows = Rows()
        rows.reserve(self.width * len(moves))
        for move in moves:
            self.write(state, state.to_move, move.id, rows)
        return rows

    def worth(self, state: State, seat: i64) -> float:
        """What to learn from a finished game. Finer than the score, it needs fewer games."""
        return state.score(seat)

    def shared_layout(self) -> tuple[list[int], bytes]:
        """Return where a row's numbers go in a wider row, and the rest of that row.

        Every variant of the game shares the wider row, whose other numbers say which variant it
        is. So one model can learn them all.
        """
        return list(range(self.width)), bytes(self.width)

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
