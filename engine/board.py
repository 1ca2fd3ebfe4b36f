"""What a game's board is described with. The site and the terminal both draw it.

`Parts.board` names a function that takes a `View` and returns a list of these, from the top down:

    def board(view):
        return [Grid(view.table.rows, pieces="XO", moves=lambda row, column: f"drop {column + 1}")]

A move is named by its text, or is a `Move`. One that is not legal just now is passed over, and a
legal one that is named nowhere gets a button. One that is named in two places, such as a card and a
square, is made by tapping both.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

from engine.move import Move

MOST_PARTS = 60
LONGEST_SIDE = 30  # squares
MOST_CARDS = 200  # in a row
LONGEST_WORDS = 200  # characters of a title, a name, or a card's text
LONGEST_TEXT = 20_000  # characters of a `Text` or a `Fact`
BLANKS = (None, "", " ", ".")

Moves = str | Move | Iterable[str | Move] | None
"""One move, several, or none."""
Square = tuple[int, int]
"""A row and a column, counted from 0 at the top left."""


@dataclass(frozen=True)
class Piece:
    """Something on a square, in the colour and shape of the seat that owns it."""

    text: object = ""
    seat: int | None = None


@dataclass(frozen=True)
class Grid:
    """Squares in rows. Each holds a `Piece` or a short text. None, "", " " and "." are empty."""

    rows: Sequence[Sequence[object]]
    """From the top. A row may be a string, with a character for each square."""
    _: KW_ONLY
    title: str = ""
    pieces: Sequence[object] = ()
    """What stands for each seat's piece in `rows`: "XO"."""
    moves: Callable[[int, int], Moves] | Mapping[Square, Moves] | None = None
    """The moves on each square. A column whose squares all have the same is tapped as one."""
    last: Square | None = None
    """The square of the last move, which is marked."""
    row_names: Sequence[object] = ()
    column_names: Sequence[object] = ()


@dataclass(frozen=True)
class Card:
    name: object
    text: str = ""
    _: KW_ONLY
    moves: Moves = None
    """Unless they are given, those whose `Move.card` is its name."""


@dataclass(frozen=True)
class Cards:
    """A row of cards. Each is a `Card`, or just a name, or None if it is face down."""

    title: str
    cards: Sequence[object]
    _: KW_ONLY
    seat: int | None = None
    """Whose they are, if anyone's. That player's name goes with the title."""


@dataclass(frozen=True)
class Track:
    """A marker for each seat, on a track from 0. With a `length`, it has a finish."""

    title: str
    places: Sequence[float]
    length: float | None = None

    def share(self, seat: int) -> float:
        """How far along a seat is, from 0 to 1. With no finish, the track grows in tens."""
        end = self.length or max(10, (max(self.places) // 10 + 1) * 10)
        return min(max(self.places[seat] / end, 0), 1)


@dataclass(frozen=True)
class PerSeat:
    """A value for each seat, shown under the players' names."""

    title: str
    values: Sequence[object]


@dataclass(frozen=True)
class Fact:
    """One value: `Fact("Round", 3)`."""

    title: str
    value: object


@dataclass(frozen=True)
class Text:
    """Lines in a fixed-width font, kept as they are."""

    text: str
    _: KW_ONLY
    title: str = ""


Part = Grid | Cards | Track | PerSeat | Fact | Text
