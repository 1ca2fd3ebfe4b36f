"""What search needs from a game's rules of thumb."""

from mypy_extensions import i64, mypyc_attr

from bots.evaluators import Lookahead
from engine.move import Move
from engine.state import NOBODY, State


@mypyc_attr(allow_interpreted_subclasses=True)
class Policy:
    """Chooses from a state, reading only what the seat to move may know. It keeps no memory."""

    def pick(self, state: State) -> i64:
        """The id of a legal move."""
        raise NotImplementedError

    def is_obvious(self, state: State) -> bool:
        """Whether its pick here is so surely right that search need not look at others."""
        return False

    def grade(self, state: State, seat: i64) -> float:
        """How well a finished playout went. Finer than the score, it needs fewer playouts."""
        return state.score(seat)

    def choose(self, state: State) -> Move:
        return state.game.all_moves[self.pick(state)]

    def playout(self, state: State) -> i64:
        """Play every seat to the end, in place, logging nothing; count the moves."""
        state.is_logging = False
        count: i64 = 0
        while state.to_move != NOBODY:
            state.apply(self.pick(state))
            count += 1
        return count


class Playouts(Lookahead):
    """A policy's grade for the seat, once the policy has played the game out."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy

    def values(self, states: list[State], seat: int, seed: int) -> list[float]:
        for state in states:
            self.policy.playout(state)
        return [self.policy.grade(state, seat) for state in states]
