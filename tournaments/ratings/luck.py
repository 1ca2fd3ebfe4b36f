"""Measures a game's luck: the chance term of AIVAT (Burch and others, 2018).

Wherever chance acts, luck is the value of what happened less the mean value of what might have.
Chance is only what no seat has yet seen, so that has a mean of 0, whatever the players do and
however wrong the values are. Good values only make a score less its luck steadier.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.game import Game
from engine.move import Move
from engine.state import State
from tournaments.defaults import LUCK_WAYS
from tournaments.ratings.chances import Outcomes
from tournaments.ratings.judge import judge_for
from tournaments.ratings.rivals_judge import rivals_judge_for
from tournaments.schedule.seeds import derive
from tournaments.schedule.terms import casual_seating
from tournaments.sums.scores import Measured

Values = Callable[[Iterable[State]], NDArray[np.float64]]
"""Gives each position's worth to a duel's first seat, or to a group, or as `RivalsJudge` does."""


def measure_game(
    game: Game,
    deal: int,
    moves: Sequence[Move],
    values: Values | None = None,
    ways: int = LUCK_WAYS,
) -> Measured:
    """Return what chance gave by the end of these moves.

    A forfeited game keeps the luck that it had. Otherwise a bot could choose which luck counts.
    """
    # All games of a deal try the same other ways, so that even the error of trying few cancels.
    outcomes = Outcomes(derive(deal, "luck"), ways)
    states = outcomes.states(game, deal, moves)
    if not casual_seating(game).has_tables:
        worth = (values or judge_for(game).values)(states)
        return Measured(round(float((worth * outcomes.weights).sum()), 6) + 0.0)
    worth = (values or rivals_judge_for(game).values)(states)
    lucks = (worth.T * outcomes.weights).sum(axis=-1).T
    lucks = (lucks - lucks.mean(axis=0)).round(6) + 0.0  # one seat's gain is the others' loss
    return Measured(float(lucks[0, 0]), lucks.tolist())


def luck_of(
    game: Game,
    deal: int,
    moves: Sequence[Move],
    values: Values | None = None,
    ways: int = LUCK_WAYS,
) -> float:
    """Return what chance added to the first seat's score, or to a group's."""
    return measure_game(game, deal, moves, values, ways).luck


def seat_lucks(game: Game, deal: int, moves: Sequence[Move]) -> list[float]:
    """Return what chance added to each seat's score."""
    luck, lucks = measure_game(game, deal, moves)
    if lucks:
        return [score for score, _ in lucks]
    return [casual_seating(game).luck_at(seat, luck) for seat in range(game.players)]
