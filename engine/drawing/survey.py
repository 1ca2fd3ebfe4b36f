"""What a game's tables look like over a few random games, since one table's shape can mislead.

A hand of two cards is not a value for each of two seats. No real game goes into a survey.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from functools import lru_cache
from typing import Any

from engine.checks.probing import random_moves
from engine.drawing.grid_habits import GridHabits
from engine.game import Game
from engine.move import Move
from engine.state import State

GAMES = 3
MOST_MOVES = 40  # in each
Path = tuple[str, ...]
"""The names of the fields that lead from a table to a value."""


def fields_of(value: Any) -> dict[str, Any] | None:
    """Return the fields of a dataclass, a named tuple or a dict. Anything else has none."""
    if is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in fields(value) if field.repr}
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value, strict=True))
    if isinstance(value, Mapping):
        return {str(key): each for key, each in value.items()}
    return None


def is_list(value: object) -> bool:
    return isinstance(value, tuple | list) and not hasattr(value, "_fields")


def value_at(table: Any, path: Path) -> Any:
    for name in path:
        table = (fields_of(table) or {}).get(name)
    return table


def random_positions(game: Game) -> Iterator[tuple[Move | None, State]]:
    """Yield each position of a few random games, with the move that led to it.

    A state is played on once the next is asked for.
    """
    for seed in range(GAMES):
        state = game.deal(seed)
        yield None, state
        for move in random_moves(state, seed, MOST_MOVES):
            yield move, state


class Survey:
    def __init__(self, game: Game) -> None:
        self.moves: list[Move | None] = []
        self.movers: list[int] = []
        self.tables: list[list[Any]] = []
        """For each position, each seat's."""
        for move, state in random_positions(game):
            kept = state.copy()
            self.moves.append(move)
            self.movers.append(state.to_move)
            self.tables.append([game.table(kept, seat) for seat in range(game.players)])
        self.grids: dict[tuple[Path, int, int], GridHabits] = {}
        """By a grid's path and size, once they are worked out."""
        self.cards = {move.card for move in game.all_moves} - {None}
        self._values: dict[Path, list[list[Any]]] = {}

    def values(self, path: Path) -> list[list[Any]]:
        """Return a field's value for each position, and for each seat."""
        if path not in self._values:
            self._values[path] = [[value_at(each, path) for each in seen] for seen in self.tables]
        return self._values[path]

    def is_shared(self, path: Path) -> bool:
        """Return whether the seats always see the same there."""
        return all(seen.count(seen[0]) == len(seen) for seen in self.values(path))

    def keeps_length(self, path: Path) -> bool:
        found = [seen[0] for seen in self.values(path) if seen[0] is not None]
        return len({len(each) if isinstance(each, Sequence) else -1 for each in found}) <= 1


def survey_of(game: Game) -> Survey:
    return kept_survey(type(game), game)


@lru_cache(maxsize=32)
def kept_survey(kind: type, game: Game) -> Survey:
    return Survey(game)
