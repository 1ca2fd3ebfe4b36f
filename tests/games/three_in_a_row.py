"""A game with no chance and nothing hidden, and only the methods that every game must have."""

import itertools
from dataclasses import dataclass
from functools import cached_property

from arena import Event, Game, Move, State
from engine.game import Chapter
from engine.options import Option
from engine.state import NOBODY

MARKS = "XOVZ"
FREE = "."


@dataclass(frozen=True)
class Table:
    rows: tuple[str, ...]


class Position(State):
    def __init__(self, game, cells):
        super().__init__(game, game.players)
        self.cells = cells
        self.settle()

    def settle(self):
        cells = self.cells
        full = (cells[a] for a, b, c in self.game.lines if FREE != cells[a] == cells[b] == cells[c])
        self.winner = next(full, None)
        is_over = self.winner or FREE not in cells
        self.to_move = NOBODY if is_over else (len(cells) - cells.count(FREE)) % self.players

    def list_moves(self, choices):
        for place, cell in enumerate(self.cells):
            if cell == FREE:
                choices.add(place)

    def apply(self, move):
        self.announce(0, self.to_move, 0, move)
        self.cells = self.cells[:move] + MARKS[self.to_move] + self.cells[move + 1 :]
        self.settle()

    def score(self, seat):
        return float(self.winner == MARKS[seat]) if self.winner else 1 / self.players

    def redeal(self, seat, seed):
        pass

    def snapshot(self):
        return self.cells


class ThreeInARow(Game):
    name = "three-in-a-row"
    title = "Three in a row"
    summary = "Noughts and crosses, for two to four."
    known_options = (
        Option("players", 2, "The number of seats", least=2, most=4),
        Option("size", 4, "The length of the board's side", least=3, most=6),
    )

    @cached_property
    def all_moves(self):
        size = range(self.options["size"])
        names = [f"{'abcdef'[column]}{row + 1}" for row in size for column in size]
        return tuple(Move(place, "mark", f"mark {name}") for place, name in enumerate(names))

    @cached_property
    def lines(self):
        size = self.options["size"]
        found = []
        for row, column in itertools.product(range(size), repeat=2):
            for down, across in (0, 1), (1, 0), (1, 1), (1, -1):
                if row + 2 * down < size and 0 <= column + 2 * across < size:
                    found.append([(row + n * down) * size + column + n * across for n in range(3)])
        return found

    def deal(self, seed):
        return Position(self, FREE * len(self.all_moves))

    def restore(self, snapshot):
        return Position(self, snapshot)

    def table(self, state, seat):
        size = self.options["size"]
        return Table(tuple(state.cells[at : at + size] for at in range(0, size * size, size)))

    def describe(self, kind, seat, card, a, b):
        return Event("mark", seat, f"marks {self.all_moves[a].text.split()[1]}")

    def rulebook(self):
        return [Chapter("The game", ["Mark a free square in turn. Three in a line win."])]
