"""Moves whose names depend on the position, as "Nxf3+" does in chess.

Such a game sets `names_by_position`, gives `all_moves` texts that hold anywhere, and has states of
a `NamingState` class. For any other game, the functions here only parse.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, cast

from engine.errors import IllegalMove, quote
from engine.move import Move, NamedMove, spelling
from engine.state import State

if TYPE_CHECKING:
    from engine.game import Game


class NamingState(State):
    """Offers its moves under their names in the position, and takes them under either name."""

    def name_of(self, move: int) -> str:
        """Return the name of a legal move. No other legal move may have it."""
        raise NotImplementedError

    def moves(self) -> tuple[Move, ...]:
        return tuple(NamedMove(move, self.name_of(move.id)) for move in super().moves())

    def play(self, move: object) -> None:
        super().play(self.legal_move(move))

    def legal_move(self, given: object) -> Move:
        """Return the one of `all_moves` that is meant, or raise `IllegalMove`."""
        if isinstance(given, str):
            given = read_move(self.game, self.moves(), given)
        move = self.game.parse_move(given)
        if not self.choices().holds(move.id):
            raise not_legal(str(given), self.moves())
        return move


def not_legal(text: str, legal: Sequence[Move]) -> IllegalMove:
    if not legal:
        return IllegalMove(f"{quote(text)} is not legal: the game is over.")
    offered = ", ".join(move.text for move in legal[:8]) + (", ..." if len(legal) > 8 else "")
    return IllegalMove(f"{quote(text)} is not legal now. Legal moves: {offered}.")


def read_move(game: Game, legal: Sequence[Move], given: object) -> Move:
    """`game.parse_move`, which also knows the names that the legal moves have just now."""
    if not game.names_by_position:
        return game.parse_move(given)
    if isinstance(given, str):
        found = [move for move in legal if move.text == given.strip()]
        found = found or [move for move in legal if spelling(move.text) == spelling(given)]
        if len(found) == 1:
            return found[0]
    try:
        plain = game.parse_move(given)
    except IllegalMove:
        if isinstance(given, str):
            raise not_legal(given, legal) from None
        raise
    return next((move for move in legal if move.id == plain.id), plain)


def read_moves(game: Game, deal: int, given: Iterable[object]) -> tuple[Move, ...]:
    """Return a game's moves from its start, each under the name that it had when it was made."""
    if not game.names_by_position:
        return tuple(map(game.parse_move, given))
    state = cast("NamingState", game.deal(deal))
    moves = []
    for each in given:
        move = state.legal_move(each)
        moves.append(NamedMove(move, state.name_of(move.id)))
        state.play(move)
    return tuple(moves)
