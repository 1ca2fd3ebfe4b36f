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
from tournaments.schedule.seeds import derive

Values = Callable[[Iterable[State]], NDArray[np.float64]]
"""Gives each position's worth to a duel's first seat, or to a group."""


def luck_of(
    game: Game,
    deal: int,
    moves: Sequence[Move],
    values: Values | None = None,
    ways: int = LUCK_WAYS,
) -> float:
    """Return what chance gave a duel's first seat, or a group, by the end of these moves.

    A forfeited game keeps the luck that it had. Otherwise a bot could choose which luck counts.
    """
    # Both games of a deal try the same other ways, so that even the error of trying few cancels.
    outcomes = Outcomes(derive(deal, "luck"), ways)
    worth = (values or judge_for(game).values)(outcomes.states(game, deal, moves))
    return round(float((worth * outcomes.weights).sum()), 6) + 0.0
