"""Values positions for the measuring of luck. Unlike a player, a judge sees every hand.

A few sets of rules have a shipped network, which `python -m benchmarks.judges` trains. For any
others, a rougher judge is fitted on the spot to games that the heuristic plays out.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bots.features import features_of
from bots.heuristic import policy_for
from bots.ml.model import fitting_network
from bots.ml.network import ONE_THREAD, Bytes, Network, as_array
from engine.errors import UsageError
from engine.features import ONE
from engine.game import Game
from engine.state import NOBODY, State
from tournaments.ratings.chances import PositionRows
from tournaments.schedule.seeds import derive

CELLS_AT_ONCE = 15_000  # a larger array would be fetched from the system each time, page by page
PLAYOUTS = 500
ENOUGH_POSITIONS = 40_000
RIDGE = 30.0
STEPS = 40
STEEPEST = 0.25  # that the logistic curve gets
TRUST = 0.4  # lambda, in the literature

Floats = NDArray[np.float64]


class Positions(NamedTuple):
    """Positions as a judge reads them."""

    rows: Bytes
    """Each seat's features in turn, from the seat to move on."""
    is_turned: NDArray[np.bool_]
    """Whether the seat to move is a duel's second, so that its gain is the first's loss."""
    results: Floats
    """Of finished games, and otherwise NaN."""

    @classmethod
    def of(cls, game: Game, states: Iterable[State]) -> "Positions":
        features = features_of(game)
        written = PositionRows(features, states)
        movers: Any = written.movers
        results: Any = written.results
        rows = as_array(written.rows, features).reshape(-1, features.width * game.players)
        is_turned = (np.frombuffer(movers, np.int64) == 1) & (not game.is_cooperative)
        return cls(rows, is_turned, np.frombuffer(results))

    def turned(self, values: Floats) -> Floats:
        """Turn the mover's values into the first seat's, or back."""
        return np.where(self.is_turned, 1 - values, values)

    def worth(self, values: Floats) -> Floats:
        """Return the first seat's worth, given the mover's. A finished game is worth its result."""
        return np.where(np.isnan(self.results), self.turned(values), self.results)

    def targets(self, values: Floats, trust: float) -> Floats:
        """For whole games in a row, return what each position was worth to the mover."""
        return self.turned(returns(self.worth(values), np.isnan(self.results), trust))


def returns(worth: Floats, is_on: NDArray[np.bool_], trust: float) -> Floats:
    """For whole games in a row, return what each position turned out to be worth.

    That is the next one's worth, plus most of the surprise that came after.
    """
    targets = worth.copy()
    places = np.flatnonzero(~is_on)
    while len(places := places[is_on[places - 1]] - 1):
        targets[places] = worth[places + 1] + trust * (targets[places + 1] - worth[places + 1])
    return targets


@dataclass(frozen=True)
class Judge:
    game: Game
    network: Network
    """Gives the mover's log odds of winning a duel, or a group's mean score."""

    def values(self, states: Iterable[State]) -> Floats:
        """Return each position's worth to a duel's first seat, or to a group."""
        positions = Positions.of(self.game, states)
        with ONE_THREAD:
            outputs = self.network(positions.rows, 1 + CELLS_AT_ONCE // positions.rows.shape[1])
        return positions.worth(as_values(self.game, outputs))


def as_values(game: Game, outputs: Floats) -> Floats:
    return outputs if game.is_cooperative else (1 + np.tanh(outputs / 2)) / 2


def has_judge(game: Game) -> bool:
    return bool(game.chance_events and game.parts.policy and game.features)


def check_has_judge(game: Game) -> None:
    if not has_judge(game):
        raise UsageError(
            f"Luck cannot be measured in {game.title}, which gives no way to value its "
            "positions. Leave `adjust_luck` out."
        )


@lru_cache(maxsize=16)
def judge_for(game: Game) -> Judge:
    check_has_judge(game)
    network = fitting_network(game, game.parts.judges())
    return Judge(game, network) if network else fitted_judge(game)


def after_chances(state: State, pick: Callable[[State], int]) -> Iterator[State]:
    """Play a game out in place, yielding it at the start, after each chance, and at the end."""
    yield state
    while state.to_move != NOBODY:
        mark = state.event_count
        state.apply(pick(state))
        if state.to_move == NOBODY or state.has_logged(state.game.chance_events, mark):
            yield state


def playouts(game: Game) -> Iterator[State]:
    """Yield the positions of whole games of the heuristic's: fewer games, if they are long."""
    policy = policy_for(game)
    positions = 0
    assert policy is not None
    for number in range(PLAYOUTS):
        for state in after_chances(game.deal(derive("judge", number)), policy.pick):
            positions += 1
            yield state
        if positions > ENOUGH_POSITIONS:
            return


def fitted_judge(game: Game) -> Judge:
    """Return a judge with one layer, by ridge regression on the heuristic's playouts."""
    positions = Positions.of(game, playouts(game))
    is_on = np.isnan(positions.results)
    # A group's rows say much the same, so the mover's is enough.
    used = features_of(game).width * (1 if game.is_cooperative else game.players)
    inputs = np.ones((len(is_on), used + 1), np.float32)
    inputs[:, :-1] = positions.rows[:, :used] / np.float32(ONE)
    ridge = np.append(np.full(used, RIDGE), 1e-6)
    slope = 1 if game.is_cooperative else STEEPEST
    weights = np.zeros(used + 1)
    with ONE_THREAD:
        inverse = np.linalg.inv((inputs.T @ inputs).astype(float) + np.diag(ridge))
        for _ in range(STEPS):
            values = as_values(game, (inputs @ weights.astype(np.float32)).astype(float))
            errors = np.where(is_on, positions.targets(values, TRUST) - values, 0)
            weights += inverse @ (errors.astype(np.float32) @ inputs / slope - ridge * weights)
    layer = np.zeros((positions.rows.shape[1], 1), np.float32)
    layer[:used, 0] = weights[:-1] / ONE
    return Judge(game, Network((layer,), (weights[-1:].astype(np.float32),)))
