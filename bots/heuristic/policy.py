"""What search needs from a game's rules of thumb."""

from mypy_extensions import i64, mypyc_attr

from engine.move import Move
from engine.state import NOBODY, State


@mypyc_attr(allow_interpreted_subclasses=True)
class Policy:
    """Chooses from a state, reading only what the seat to move may know. It keeps no memory."""

    def pick(self, state: State) -> i64:
        """The id of a legal move."""
        raise NotImplementedError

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
