"""The search tree for a game with no chance and no secrets: UCT, which also proves results.

A position is proven once its mover has a move that is proven to score all that can be scored, or
once all its moves are proven. One that is near the end is searched exhaustively. No simulation is
then spent below it.
"""

import math
from typing import Final, final

from mypy_extensions import i64, mypyc_attr, u64

from bots.evaluators import Evaluator
from bots.heuristic.policy import Policy
from bots.mcts.endgame import Endgame, after_move
from bots.mcts.tree import MOST_NODES
from engine.chance import Rng, to_seed
from engine.state import NOBODY, State

BOLDNESS: Final = 0.7  # UCB1's constant, for grades that span 1


@final
@mypyc_attr(acyclic=True)
class Proof:
    """How the game ends, if every seat plays its best."""

    def __init__(self, scores: list[float], grades: list[float], length: i64) -> None:
        self.scores = scores
        self.grades = grades
        self.length: i64 = length  # in moves, at the most


@final
@mypyc_attr(acyclic=True)
class Branch:
    """A move, and all that is known of the position after it."""

    def __init__(self, move: i64, seat: i64) -> None:
        self.move: i64 = move
        self.seat: i64 = seat  # who makes the move
        self.visits: i64 = 0
        self.grades = 0.0
        self.scores = 0.0
        self.children: list[Branch] = []
        self.proof: Proof | None = None

    def is_proven(self) -> bool:
        return self.proof is not None

    def score(self) -> float:
        proof = self.proof
        if proof is not None:
            return proof.scores[self.seat]
        return self.scores / float(max(self.visits, 1))

    def grade(self) -> float:
        proof = self.proof
        if proof is not None:
            return proof.grades[self.seat]
        return self.grades / float(max(self.visits, 1))


@final
class ProofSearch:
    """One decision's search. With `is_even`, every move at the root gets the same effort."""

    def __init__(
        self, start: State, policy: Policy | None, evaluator: Evaluator, seed: int, is_even: bool
    ) -> None:
        self.start = start
        self.policy = policy
        self.evaluator = evaluator
        self.is_even = is_even
        self.rng = Rng(to_seed(seed))
        self.endgame = Endgame(start, self.rng)
        self.top_score: float = float(start.game.score_range)
        self.lowest = math.inf  # of the grades so far
        self.highest = -math.inf
        self.nodes: i64 = 0
        self.simulations: i64 = 0
        self.root = Branch(-1, start.to_move)
        start.is_logging = False
        self.grow(self.root, start)

    def run(self, simulations: i64) -> bool:
        """Return whether more could tell anything."""
        for _ in range(simulations):
            first = self.next_to_try()
            if first is None:
                return False
            self.simulate(first)
        return True

    def next_to_try(self) -> Branch | None:
        root = self.root
        if not self.is_even:
            return None if root.is_proven() else self.select(root, False)
        least: Branch | None = None
        for child in root.children:
            if not child.is_proven() and (least is None or child.visits < least.visits):
                least = child
        return least

    def simulate(self, first: Branch) -> None:
        world = self.start.copy()
        world.is_logging = False
        path = [self.root]
        node: Branch | None = first
        while node is not None:
            path.append(node)
            if node.is_proven():
                break
            world.apply(node.move)
            if not node.children and node.visits > 0 and self.nodes < MOST_NODES:
                self.solve_or_grow(node, world)
            node = None if node.is_proven() else self.select(node, True)
        end = path[-1].proof or self.judge(world)
        for step in reversed(path):
            grade = end.grades[step.seat]
            step.visits += 1
            step.grades += grade
            step.scores += end.scores[step.seat]
            self.lowest = min(self.lowest, grade)
            self.highest = max(self.highest, grade)
        place = len(path) - 1
        while place > 0 and path[place].is_proven():
            place -= 1
            self.prove(path[place])
        self.simulations += 1

    def judge(self, world: State) -> Proof:
        """Return the evaluator's opinion, which is a proof only of a game that was over."""
        seed: u64 = self.rng.next()
        seats = range(world.players)
        grades = [self.evaluator.values([world], seat, seed)[0] for seat in seats]
        if world.to_move != NOBODY:
            return Proof(grades, grades, 0)
        return Proof([float(world.score(seat)) for seat in seats], grades, 0)

    def solve_or_grow(self, node: Branch, world: State) -> None:
        end = self.endgame.best_end(world)
        if end is None:
            self.grow(node, world)
        else:
            proof = self.judge(end)
            node.proof = Proof(proof.scores, proof.grades, self.endgame.positions)

    def grow(self, node: Branch, world: State) -> None:
        """Add the moves in a random order, the policy's first, and see which end the game."""
        moves = [move.id for move in world.moves()]
        for place in range(1, len(moves)):
            other = self.rng.below(place + 1)
            moves[place], moves[other] = moves[other], moves[place]
        policy = self.policy
        if policy is not None:
            moves.insert(0, moves.pop(moves.index(policy.pick(world))))
        for move in moves:
            child = Branch(move, world.to_move)
            after = after_move(world, move)
            if after.to_move == NOBODY:
                child.proof = self.judge(after)
            node.children.append(child)
        self.nodes += len(moves)
        self.prove(node)

    def prove(self, node: Branch) -> None:
        best: Branch | None = None
        is_open = False
        for child in node.children:
            if not child.is_proven():
                is_open = True
            elif best is None or self.merit(child) > self.merit(best):
                best = child
        if best is not None and (not is_open or best.score() >= self.top_score):
            proof = best.proof
            assert proof is not None
            node.proof = Proof(proof.scores, proof.grades, proof.length + 1)

    def merit(self, proven: Branch) -> float:
        """Return its score, by a hair more for a quick win or a slow defeat."""
        proof = proven.proof
        assert proof is not None
        score = proven.score()
        return score + 1e-9 * float(-proof.length if score > 0 else proof.length)

    def select(self, parent: Branch, takes_proven: bool) -> Branch | None:
        """UCB1, in which a proven move is worth just what it was proven to be."""
        span = self.highest - self.lowest if self.highest > self.lowest else 1.0
        boldness = BOLDNESS * span * math.sqrt(math.log(float(parent.visits + 1)))
        best: Branch | None = None
        most = -math.inf
        for child in parent.children:
            if child.is_proven():
                if not takes_proven:
                    continue
                hope = child.grade()
            elif child.visits == 0:
                return child
            else:
                hope = child.grade() + boldness / math.sqrt(float(child.visits))
            if hope > most:
                best = child
                most = hope
        return best

    def ranking(self) -> list[Branch]:
        """Return the root's moves, best first."""
        children = self.root.children
        proven = [child for child in children if child.is_proven()]
        proven.sort(key=self.merit, reverse=True)
        open_ones = [child for child in children if not child.is_proven()]
        open_ones.sort(key=self.promise, reverse=True)
        ranked: list[Branch] = []
        while proven and open_ones:
            sure = proven[0].score()
            is_better = sure >= self.top_score or (0 < sure >= open_ones[0].score())
            ranked.append(proven.pop(0) if is_better else open_ones.pop(0))
        return ranked + proven + open_ones

    def promise(self, unproven: Branch) -> tuple[float, float]:
        visits = min(unproven.visits, 1) if self.is_even else unproven.visits
        return float(visits), unproven.grade()
