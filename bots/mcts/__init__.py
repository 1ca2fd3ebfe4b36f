"""Monte Carlo tree search, for any game."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from bots.base import Bot
from bots.budget import MOST_MS, MOST_SIMS, Budget, check_budget, without_collections
from bots.evaluators import Evaluator, RandomPlayouts
from bots.heuristic import policy_for
from bots.heuristic.policy import Playouts, Policy
from bots.mcts.proof_tree import ProofSearch
from bots.mcts.tree import DOUBT, TRUST, Search
from engine.game import Game
from engine.move import Move
from engine.view import View

DEFAULT_SIMS = 300
# Compiled code holds the GIL and delays Ctrl-C, so it gets a few milliseconds at a time.
SLICE_SECONDS = 0.005


class Weighed(NamedTuple):
    move: Move
    score: float
    """What the seat can expect after it."""
    visits: int
    is_proven: bool = False
    """Whether the score is certain, if every seat plays its best."""


def is_transparent(game: Game) -> bool:
    """Return whether a view is the whole truth about a game, and about what each move does."""
    return not (game.has_chance or game.has_secrets)


class MctsBot(Bot):
    """Searches guesses at the hidden cards, playing each out with the game's heuristic.

    The budget for a move is `sims` simulations, which is repeatable, or else `ms` milliseconds,
    which is not. `most_ms` cuts `sims` short in a slow game. `playouts=random` leaves the heuristic
    out, and `whims` is the share of its moves that it makes at random.

    A move must beat the heuristic's by `doubt` standard errors. Inside the tree, the heuristic's
    move is explored more, by `trust`. A node grows children after `ripe` visits.

    A game with no chance and no secrets needs no guesses, and those three options do not apply.
    There it proves what it can, and stops as soon as it is sure.
    """

    added_options = ("doubt", "trust", "ripe", "most_ms", "whims")

    def __init__(
        self,
        sims: int = DEFAULT_SIMS,
        ms: float | None = None,
        playouts: Literal["heuristic", "random"] = "heuristic",
        doubt: float = DOUBT,
        trust: float = TRUST,
        ripe: int = 0,
        most_ms: float | None = None,
        whims: float = 0.0,
    ) -> None:
        if min(doubt, trust) < 0 or not 0 <= ripe <= MOST_SIMS:
            raise ValueError(f"doubt and trust cannot be below 0, and ripe is 0 to {MOST_SIMS:,}")
        if not 0 <= whims <= 1:
            raise ValueError("whims must be from 0 to 1")
        if most_ms is not None and not (ms is None and 0 < most_ms <= MOST_MS):
            raise ValueError(f"most_ms goes with sims, and is above 0 and at most {MOST_MS:,}")
        check_budget(sims, ms, DEFAULT_SIMS)
        self.sims = sims
        self.ms = ms
        self.playouts = playouts
        self.doubt = float(doubt)
        self.trust = float(trust)
        self.ripe = ripe
        self.most_ms = most_ms
        self.whims = whims

    @classmethod
    def version_in(cls, game: Game, options: Mapping[str, object]) -> int:
        return 2 if is_transparent(game) else 1

    def start(self, game: Game, seat: int) -> None:
        self.proves(game)  # which may take longer to find out than a move may

    def proves(self, game: Game) -> bool:
        return is_transparent(game)

    @without_collections()
    def act(self, view: View) -> Move:
        if len(view.moves) == 1:
            return view.moves[0]
        if self.whims and self.rng.random() < self.whims:
            return self.rng.choice(view.moves)
        policy = self.policy(view)
        guess = view.sample(0)
        if policy is not None and policy.is_obvious(guess):
            return policy.choose(guess)
        moves = self.weigh(view)
        best = moves[0]
        simulations = sum(each.visits for each in moves)
        kind = "proven" if best.is_proven else "mean"
        self.note = f"{simulations} simulations, {kind} score {best.score:.3f}"
        return best.move

    def weigh(self, view: View, every: bool = False) -> list[Weighed]:
        """Spend one move's budget, and return the moves, best first.

        With `every`, a search that proves spends as much on the poor moves as on the good.
        """
        moves = view.game.all_moves
        if self.proves(view.game):
            return [
                Weighed(moves[each.move], each.score(), each.visits, each.is_proven())
                for each in self.proof_search(view, every).ranking()
            ]
        search = self.search(view)
        best = search.best()
        tried = [each for each in (search.favourite, *search.challengers) if each.node.visits]
        tried.sort(key=lambda each: (each is not best, -each.gain()))
        return [
            Weighed(moves[each.node.move], each.scores / float(each.node.visits), each.node.visits)
            for each in tried
        ]

    def policy(self, view: View) -> Policy | None:
        return policy_for(view.game) if self.playouts == "heuristic" else None

    def evaluator(self, view: View) -> Evaluator:
        """Values the position in which a simulation leaves the tree. A subclass may replace it."""
        policy = self.policy(view)
        return RandomPlayouts() if policy is None else Playouts(policy)

    def search(self, view: View) -> Search:
        """Spend one move's budget on guesses at the view."""
        budget = Budget(self.sims, self.ms, self.most_ms)
        policy = self.policy(view)
        evaluator = self.evaluator(view)
        search = Search(view.sample(0), policy, evaluator, self.rng.getrandbits(64))
        search.doubt = self.doubt
        search.trust = self.trust
        search.ripe = self.ripe or search.ripe
        for count in slices(budget):
            search.run(count)
        return search

    def proof_search(self, view: View, every: bool) -> ProofSearch:
        budget = Budget(self.sims, self.ms, self.most_ms)
        seed = self.rng.getrandbits(64)
        search = ProofSearch(view.sample(0), self.policy(view), self.evaluator(view), seed, every)
        for count in slices(budget):
            if not search.run(count):
                break
        return search


class MctsVersion1(MctsBot):
    """It proves nothing. In a game with chance or secrets, `mcts` is still this version."""

    def proves(self, game: Game) -> bool:
        return False


def slices(budget: Budget) -> Iterator[int]:
    """Yield how many simulations to run next, until the budget is spent."""
    count = 1
    while count > 0:
        yield count
        budget.done += count
        a_slice = max(1, int(SLICE_SECONDS * budget.done / budget.seconds))
        count = min(a_slice, 2 * budget.done, budget.allowance())
