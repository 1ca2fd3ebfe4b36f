"""Random openings, which make the deals of a game with no chance differ."""

import math
from functools import lru_cache
from statistics import fmean

from engine.errors import UsageError
from engine.game import Game
from engine.move import Move
from engine.state import State
from tournaments.defaults import MOST_OPENINGS
from tournaments.record import Record
from tournaments.schedule.seeds import derive

ENOUGH_OPENINGS = 10_000
LONGEST_USUAL = 16  # moves
SHARE_OF_A_GAME = 4  # the usual opening is at most one part in so many
TRIAL_GAMES = 32


def opening_of(game: Game, deal: int, length: int) -> tuple[Move, ...]:
    """Return the random moves with which a deal begins: fewer, if any more would end the game."""
    if not length:
        return ()
    state = game.deal(deal)
    moves: list[Move] = []
    while len(moves) < length and (move := harmless_move(state, deal, len(moves))):
        state.apply(move.id)
        moves.append(move)
    return tuple(moves)


def harmless_move(state: State, deal: int, number: int) -> Move | None:
    """Return a random move of those that do not end the game, if there are any."""
    moves = list(state.moves())
    while moves:
        move = moves.pop(derive(deal, "opening", number, len(moves)) % len(moves))
        after = state.copy()
        after.apply(move.id)
        if not after.is_over:
            return move
    return None


def opened(game: Game, deal: int, length: int) -> Record:
    """Return a game in which only the opening has been played."""
    moves = opening_of(game, deal, length)
    return Record(game, deal, moves, (), openings=len(moves))


def openings_for(game: Game, asked: int | None) -> int:
    """Check how many random moves are to begin each deal, or choose the default."""
    if asked is None:
        return 0 if game.has_chance else usual_openings(game)
    if not 0 <= asked <= MOST_OPENINGS:
        raise UsageError(f"`openings` must be from 0 to {MOST_OPENINGS}, not {asked:,}.")
    if asked and all(len(opening_of(game, deal, asked)) < asked for deal in range(TRIAL_GAMES)):
        raise UsageError(
            f"{game.title} is too short for {asked} random moves to leave anything to play. "
            "Give fewer `openings`."
        )
    return asked


@lru_cache(maxsize=32)
def usual_openings(game: Game) -> int:
    """Return the fewest moves that give plenty of openings, unless the game is too short for it."""
    games = [choices_in(game, deal) for deal in range(TRIAL_GAMES)]
    length = fmean(map(len, games))
    if length <= game.players:  # a seat would be left with nothing to decide
        return 0
    most = min(max(1, int(length - 1) // SHARE_OF_A_GAME), LONGEST_USUAL)
    for moves in range(1, most):
        if fmean(math.prod(choices[:moves]) for choices in games) >= ENOUGH_OPENINGS:
            return moves
    return most


def choices_in(game: Game, deal: int) -> list[int]:
    """Return how many moves were legal at each turn of a random game, as far as that matters."""
    state = game.deal(deal)
    counts: list[int] = []
    while not state.is_over and len(counts) <= 2 * SHARE_OF_A_GAME * LONGEST_USUAL:
        moves = state.moves()
        state.apply(moves[derive(deal, "trial", len(counts)) % len(moves)].id)
        counts.append(len(moves))
    return counts
