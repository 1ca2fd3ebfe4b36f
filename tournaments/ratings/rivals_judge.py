"""Values positions to each of three or more rivals, for the measuring of luck.

A seat's worth has two figures: its score, and its mean result against the others. They differ in
a game whose scores are close, where a little score decides a place.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bots.features import features_of
from bots.ml.network import ONE_THREAD, as_array
from engine.features import ONE
from engine.game import Game
from engine.state import NOBODY, State
from tournaments.ratings.chances import PositionRows
from tournaments.ratings.judge import (
    RIDGE,
    STEEPEST,
    STEPS,
    TRUST,
    as_values,
    check_has_judge,
    playouts,
    returns,
)
from tournaments.ratings.matrices import Floats, Ints
from tournaments.record import pair_results


class RivalsPositions(NamedTuple):
    """Positions as the judge reads them. A worth goes by position, seat and figure."""

    inputs: NDArray[np.float32]
    """Each seat's features in turn, from the seat to move on, and then a 1."""
    movers: Ints
    results: Floats
    """The worth of finished games, and otherwise NaN."""

    @classmethod
    def of(cls, game: Game, states: Iterable[State]) -> "RivalsPositions":
        ends: list[Floats] = []

        def noting_ends() -> Iterator[State]:
            for state in states:
                if state.is_over:
                    ends.append(final_worth(state))
                yield state

        features = features_of(game)
        written = PositionRows(features, noting_ends())
        buffer: Any = written.movers
        movers = np.frombuffer(buffer, np.int64)
        rows = as_array(written.rows, features).reshape(len(movers), -1)
        inputs = np.ones((len(movers), rows.shape[1] + 1), np.float32)
        inputs[:, :-1] = rows / np.float32(ONE)
        results = np.full((len(movers), game.players, 2), np.nan)
        results[movers == NOBODY] = np.reshape(ends, (-1, game.players, 2))
        return cls(inputs, movers, results)

    def turned(self, worth: Floats, direction: int) -> Floats:
        """With 1, put each position's mover first. With -1, put the seats back."""
        seats = np.arange(worth.shape[1])
        order = (seats + direction * self.movers[:, None]) % len(seats)
        return np.take_along_axis(worth, order[:, :, None], axis=1)

    def worth(self, values: Floats) -> Floats:
        """Return the seats' worth, given values that start at the mover's."""
        guesses = self.turned(values.reshape(self.results.shape), -1)
        return np.where(np.isnan(self.results), guesses, self.results)


def final_worth(end: State) -> Floats:
    scores = end.scores()
    results = np.zeros(end.players)
    for one, other, result in pair_results(scores):
        results[one] += result
        results[other] += 1 - result
    return np.column_stack([scores, results / (end.players - 1)])


@dataclass(frozen=True)
class RivalsJudge:
    game: Game
    weights: NDArray[np.float32]
    """Give the log odds of each seat's two figures, from the mover's on."""

    def values(self, states: Iterable[State]) -> Floats:
        positions = RivalsPositions.of(self.game, states)
        with ONE_THREAD:
            outputs = positions.inputs @ self.weights
        return positions.worth(as_values(self.game, outputs.astype(float)))


@lru_cache(maxsize=16)
def rivals_judge_for(game: Game) -> RivalsJudge:
    """Return a judge with one layer, by ridge regression on the heuristic's playouts."""
    check_has_judge(game)
    positions = RivalsPositions.of(game, playouts(game))
    inputs = positions.inputs
    is_on = positions.movers != NOBODY
    ridge = np.append(np.full(inputs.shape[1] - 1, RIDGE), 1e-6)
    weights = np.zeros((len(ridge), 2 * game.players))
    with ONE_THREAD:
        inverse = np.linalg.inv((inputs.T @ inputs).astype(float) + np.diag(ridge))
        for _ in range(STEPS):
            values = as_values(game, (inputs @ weights.astype(np.float32)).astype(float))
            targets = positions.turned(returns(positions.worth(values), is_on, TRUST), 1)
            errors = (targets.reshape(values.shape) - values) * is_on[:, None]
            slope = inputs.T @ errors.astype(np.float32) / STEEPEST
            weights += inverse @ (slope - ridge[:, None] * weights)
    return RivalsJudge(game, weights.astype(np.float32))
