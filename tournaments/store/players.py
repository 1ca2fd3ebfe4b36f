"""Stores what the site remembers of each player, apart from their games.

A player's `key` is `visitor.key`, from the routes' `Visitor` in arena/web/core/auth.py: their
account's while they are signed in, and otherwise the hash of their browser's key.
"""

from typing import NamedTuple

from sqlmodel import select

from tournaments.store.database import Database
from tournaments.store.interrupts import uninterrupted
from tournaments.store.schema import PuzzleRow


class PuzzleResult(NamedTuple):
    tries: int
    """Up to the one that solved it."""
    is_solved: bool

    @property
    def was_right_first(self) -> bool:
        return self.is_solved and self.tries == 1


class Players:
    def __init__(self, database: Database) -> None:
        self.database = database

    @uninterrupted
    def answer_puzzle(self, key: str, game: str, number: int, is_right: bool) -> PuzzleResult:
        """Count a try. A puzzle that is solved stays as it was."""
        with self.database.writing(syncs=False) as session:
            row = session.get(PuzzleRow, (key, game, number))
            if row is None:
                row = PuzzleRow(player=key, game_name=game, number=number, tries=0, is_solved=False)
                session.add(row)
            if not row.is_solved:
                row.tries += 1
                row.is_solved = is_right
            return PuzzleResult(row.tries, row.is_solved)

    def puzzles(self, key: str, game: str) -> dict[int, PuzzleResult]:
        """Return the puzzles that a player has tried, by number."""
        query = select(PuzzleRow).filter_by(player=key, game_name=game)
        with self.database.reading() as session:
            return {
                row.number: PuzzleResult(row.tries, row.is_solved) for row in session.exec(query)
            }
