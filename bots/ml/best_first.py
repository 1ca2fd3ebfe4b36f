"""Best-first minimax on a network's values, for a duel with no chance and no secrets.

A simulation goes down the line that looks best for both seats, leaning a little to moves that have
been tried less. It weighs every move at the line's end, and carries the best value back up.
"""

import math

from bots.budget import Budget
from bots.features import features_of
from bots.mcts.endgame import after_move
from bots.ml.network import ONE_THREAD, Network
from engine.move import Move
from engine.state import State

BOLDNESS = 0.1
MOST_POSITIONS = 100_000  # which bounds memory


class Line:
    """A move, with what is known of it. Its value and score are for the seat that makes it."""

    __slots__ = ("children", "length", "move", "score", "seat", "state", "value", "visits")

    def __init__(self, move: Move, seat: int, value: float) -> None:
        self.move = move
        self.seat = seat
        self.value = value
        self.score: float | None = None  # once it is proven
        self.length = 0  # of the proof, in moves
        self.visits = 0
        self.state: State | None = None
        self.children: list[Line] = []

    def merit(self) -> tuple[int, float]:
        """A proven win comes first, the quickest of them; and a proven defeat last."""
        if self.score == 1:
            return 1, -self.length
        if self.score == 0:
            return -1, self.length
        return 0, self.value


class BestFirst:
    def __init__(self, network: Network, start: State) -> None:
        self.network = network
        self.features = features_of(start.game)
        self.start = start
        end = start.copy()
        end.playout(0)
        self.both = self.features.worth(end, 0) + self.features.worth(end, 1)
        """What the two seats' values add up to."""

    def search(self, budget: Budget) -> tuple[Move, float]:
        """Return the best move, and its value."""
        root = Line(self.start.moves()[0], self.start.to_move, 0.0)
        with ONE_THREAD:
            self.grow(root, self.start)
            self.back_up(root)
            budget.done += 1
            while root.score is None and budget.done < MOST_POSITIONS and budget.allowance() > 0:
                self.simulate(root)
                budget.done += 1
        best = max(root.children, key=Line.merit)
        return best.move, best.value

    def simulate(self, root: Line) -> None:
        path = [root]
        while path[-1].children:
            path.append(most_promising(path[-1]))
        before = path[-2].state
        assert before is not None
        self.grow(path[-1], after_move(before, path[-1].move.id))
        for line in reversed(path):
            self.back_up(line)

    def grow(self, line: Line, state: State) -> None:
        line.state = state
        seat = state.to_move
        moves = state.moves()
        for move, value in zip(
            moves, self.network.values_after(state, moves).tolist(), strict=True
        ):
            child = Line(move, seat, value)
            end = after_move(state, move.id)
            if end.is_over:
                child.value = self.features.worth(end, seat)
                child.score = end.score(seat)
            line.children.append(child)

    def back_up(self, line: Line) -> None:
        best = max(line.children, key=Line.merit)
        is_own = best.seat == line.seat
        line.visits += 1
        line.value = best.value if is_own else self.both - best.value
        if best.score is None:
            return
        if best.score == 1 or all(child.score is not None for child in line.children):
            line.score = best.score if is_own else 1 - best.score
            line.length = best.length + 1


def most_promising(parent: Line) -> Line:
    boldness = BOLDNESS * math.sqrt(math.log(parent.visits + 1))
    unproven = [child for child in parent.children if child.score is None]
    return max(unproven, key=lambda child: child.value + boldness / math.sqrt(child.visits + 1))
