"""Measures a game's luck: the chance term of AIVAT (Burch and others, 2018).

Wherever chance acts, luck is the value of what happened less the mean value of what might have.
Chance is only what no seat has yet seen, so that has a mean of 0, whatever the players do and
however wrong the values are. Good values only make a score less its luck steadier.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.chance import OtherLuck, branch
from engine.game import Game
from engine.move import Move
from engine.state import State
from tournaments.ratings.judge import has_met_chance, judge_for
from tournaments.schedule.seeds import derive

OTHER_WAYS = 23  # that each chance is tried; a prime number

Values = Callable[[Iterable[State]], NDArray[np.float64]]
"""Gives each position's worth to a duel's first seat, or to a group."""


def luck_of(game: Game, deal: int, moves: Sequence[Move], values: Values | None = None) -> float:
    """Return what chance gave a duel's first seat, or a group, by the end of these moves.

    A forfeited game keeps the luck that it had. Otherwise a bot could choose which luck counts.
    """
    worth = (values or judge_for(game).values)(outcomes(game, deal, moves))
    chances = worth.reshape(-1, 1 + OTHER_WAYS)
    return round(float((chances[:, 0] - chances[:, 1:].mean(axis=1)).sum()), 6)


def outcomes(game: Game, deal: int, moves: Sequence[Move]) -> Iterator[State]:
    """For the deal and each move that met chance, yield what came of it, then the other ways.

    Each must be valued before the next is asked for.
    """
    # Both games of a deal try the same other ways, so that even the error of trying few cancels.
    state = game.deal(deal)
    seed = derive(deal, "luck")
    chances = 0
    yield state
    for way in range(OTHER_WAYS):
        yield game.deal(branch(branch(seed, 0), way))
    for move in moves:
        before = state.copy()
        mark = state.event_count
        state.play(move)
        if has_met_chance(state, mark):
            yield state
            chances += 1
            occasion = branch(seed, chances)
            for way in range(OTHER_WAYS):
                other = before.copy()
                other.is_logging = False
                other.reshuffle(OtherLuck(occasion, way, OTHER_WAYS))
                other.apply(move.id)
                yield other
