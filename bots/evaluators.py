"""How a search values a position. `mcts` and `champion` each take any `Evaluator`."""

from mypy_extensions import i64, mypyc_attr

from engine.state import State


@mypyc_attr(allow_interpreted_subclasses=True)
class Evaluator:
    """To write one, override `value`. Override `values` too if many at once are quicker."""

    def value(self, state: State, seat: int) -> float:
        """Return what a position, which may be over, is worth to a seat. More is better."""
        raise NotImplementedError

    def values(self, states: list[State], seat: int, seed: int) -> list[float]:
        """Value a search's own guesses, in which it may play on. `seed` is for any chance."""
        return [self.value(state, seat) for state in states]


@mypyc_attr(allow_interpreted_subclasses=True)
class Lookahead(Evaluator):
    """One whose `values` plays on in the states, so that `value` must give it a copy."""

    def value(self, state: State, seat: int) -> float:
        state.view(seat)  # which refuses a seat that is not there
        return self.values([state.copy()], seat, 0)[0]


class RandomPlayouts(Lookahead):
    """The seat's score, once the game has been played out at random."""

    def __init__(self) -> None:
        self.moves_played: i64 = 0

    def values(self, states: list[State], seat: int, seed: int) -> list[float]:
        for state in states:
            self.moves_played += state.playout(seed)
        return [state.score(seat) for state in states]
