"""The search tree: single-observer ISMCTS, written against the contract alone.

A node is a sequence of moves, shared by every guess at the hidden cards in which it is legal.

Luck swamps the difference between two moves, so the root compares them on equal luck: the n-th
simulation of every move uses the same n-th world, and is measured against what the policy's
favourite made of that world.
"""

import math
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64, mypyc_attr, u64

from bots.evaluators import Evaluator
from bots.heuristic.policy import Policy
from engine.chance import branch, mix, to_seed
from engine.state import NOBODY, State

DOUBT: Final = 0.5
TRUST: Final = 3.0
# Visits before a node grows children. A policy's own moves beat those of a barely tried tree.
RIPE: Final[i64] = 2
RIPE_WITH_POLICY: Final[i64] = 40
# These two bound memory, whatever the budget.
MOST_NODES: Final[i64] = 200_000
MOST_WORLDS: Final[i64] = 1 << 20


@final
@mypyc_attr(acyclic=True)
class Node:
    def __init__(self, move: i64, seat: i64) -> None:
        self.move: i64 = move
        self.seat: i64 = seat  # who made the move
        self.visits: i64 = 0
        self.offers: i64 = 0  # simulations in which the move was legal
        self.total = 0.0
        self.children: list[Node] = []

    def child(self, move: i64, seat: i64) -> "Node | None":
        for child in self.children:
            if child.move == move and child.seat == seat:
                return child
        return None


@final
@mypyc_attr(acyclic=True)
class Candidate:
    """A move at the root, with its gains over the favourite in the worlds that it has tried."""

    def __init__(self, move: i64, seat: i64) -> None:
        self.node = Node(move, seat)
        self.gains = 0.0
        self.squares = 0.0
        self.scores = 0.0

    def gain(self) -> float:
        return self.gains / float(max(self.node.visits, 1))

    def error(self, usual: float) -> float:
        """The standard error of `gain`, leaning on the usual variance while visits are few."""
        visits = float(self.node.visits)
        scatter = max(0.0, self.squares - self.gains * self.gain())
        return math.sqrt((scatter + 4 * usual) / (visits + 3) / visits)


@final
class Search:
    """One decision's search, from a state sampled from the view of the seat to move."""

    def __init__(
        self, start: State, policy: Policy | None, evaluator: Evaluator, seed: int
    ) -> None:
        self.start = start
        self.policy = policy
        self.evaluator = evaluator
        self.doubt = DOUBT
        self.trust = TRUST
        self.ripe: i64 = RIPE if policy is None else RIPE_WITH_POLICY
        self.seed: u64 = to_seed(seed)
        self.seat: i64 = start.to_move
        moves = [move.id for move in start.moves()]
        first = moves[seed % len(moves)] if policy is None else policy.pick(start)
        self.favourite = Candidate(first, self.seat)
        self.challengers = [Candidate(move, self.seat) for move in moves if move != first]
        self.baseline = vec[float]()  # the favourite's grade in each world
        self.squares = 0.0  # of those grades
        self.nodes: i64 = len(moves)
        self.simulations: i64 = 0
        self.moves_in_tree: i64 = 0

    def run(self, simulations: i64) -> None:
        for _ in range(simulations):
            challenger = self.most_promising()
            if challenger is None or challenger.node.visits == self.favourite.node.visits:
                self.try_favourite()
            else:
                world = challenger.node.visits % MOST_WORLDS
                gain = self.simulate(challenger) - self.baseline[world]
                challenger.gains += gain
                challenger.squares += gain * gain

    def try_favourite(self) -> None:
        grade = self.simulate(self.favourite)
        self.squares += grade * grade
        if len(self.baseline) < MOST_WORLDS:
            self.baseline = append(self.baseline, grade)

    def usual_variance(self) -> float:
        squares = 0.0
        for challenger in self.challengers:
            squares += challenger.squares
        return 1e-12 + squares / float(max(1, self.simulations - self.favourite.node.visits))

    def most_promising(self) -> Candidate | None:
        usual = self.usual_variance()
        boldness = math.sqrt(math.log(float(self.simulations + 1)))
        best: Candidate | None = None
        most = -math.inf
        for challenger in self.challengers:
            if challenger.node.visits == 0:
                return challenger
            hope = challenger.gain() + boldness * challenger.error(usual)
            if hope > most:
                best = challenger
                most = hope
        return best

    def best(self) -> Candidate:
        """The favourite, unless a challenger's gain stands out from the noise."""
        usual = self.usual_variance()
        best = self.favourite
        most = 0.0
        for challenger in self.challengers:
            if challenger.node.visits > 0:
                gain = challenger.gain() - self.doubt * challenger.error(usual)
                if gain > most:
                    best = challenger
                    most = gain
        return best

    def simulate(self, candidate: Candidate) -> float:
        """Play the candidate in its next world, down the tree and out; return the grade."""
        seed = branch(self.seed, candidate.node.visits % MOST_WORLDS)
        world = self.start.copy()
        world.is_logging = False
        world.redeal(self.seat, seed)
        path: list[Node] = []
        node: Node | None = candidate.node
        while node is not None:
            path.append(node)
            world.apply(node.move)
            if node.visits < self.ripe or world.to_move == NOBODY:
                break
            node = self.select(node, world)
        grades: dict[int, float] = {}
        for step in path:
            if step.seat not in grades:
                grades[step.seat] = self.evaluator.values([world], step.seat, mix(seed))[0]
            step.visits += 1
            step.total += grades[step.seat]
        candidate.scores += world.score(self.seat) if world.is_over else grades[self.seat]
        self.simulations += 1
        self.moves_in_tree += len(path)
        return grades[self.seat]

    def spread(self) -> float:
        """The standard deviation of grades, which scales exploration to any game's scores."""
        node = self.favourite.node
        mean = node.total / float(node.visits)
        return math.sqrt(max(self.squares / float(node.visits) - mean * mean, 1e-12))

    def select(self, parent: Node, world: State) -> Node | None:
        """UCB1 among the moves that are legal in this world, leaning to the policy's."""
        policy = self.policy
        favourite: i64 = -1
        if policy is not None:
            favourite = policy.pick(world)
            if policy.is_obvious(world):
                return self.grow(parent, favourite, world.to_move)
        choices = world.choices()
        spread = self.spread()
        best: Node | None = None
        most = -math.inf
        for place in range(choices.size):
            child = self.grow(parent, choices.ids[place], world.to_move)
            if child is None:
                return None
            child.offers += 1
            hope = math.inf
            if child.visits > 0:
                visits = float(child.visits)
                doubt = math.sqrt(math.log(float(child.offers)))
                doubt += self.trust if child.move == favourite else 0.0
                hope = child.total / visits + spread * doubt / math.sqrt(visits)
            if hope > most:
                best = child
                most = hope
        return best

    def grow(self, parent: Node, move: i64, seat: i64) -> Node | None:
        """The child for a move, made if need be; None once the tree is full."""
        child = parent.child(move, seat)
        if child is None and self.nodes < MOST_NODES:
            child = Node(move, seat)
            parent.children.append(child)
            self.nodes += 1
        return child
