"""Information-set Monte Carlo tree search, for any game."""

from typing import Literal

from bots.base import Bot
from bots.budget import MOST_SIMS, Budget, check_budget, without_collections
from bots.evaluators import Evaluator, RandomPlayouts
from bots.heuristic import policy_for
from bots.heuristic.policy import Playouts, Policy
from bots.mcts.tree import DOUBT, TRUST, Search
from engine.move import Move
from engine.view import View

DEFAULT_SIMS = 300
# Compiled code holds the GIL and delays Ctrl-C, so it gets a few milliseconds at a time.
SLICE_SECONDS = 0.005


class MctsBot(Bot):
    """Searches guesses at the hidden cards, playing each out with the game's heuristic.

    The budget for a move is `sims` simulations, which is repeatable, or else `ms` milliseconds,
    which is not. `playouts=random` leaves the heuristic out.

    A move must beat the heuristic's by `doubt` standard errors. Inside the tree, the heuristic's
    move is explored more, by `trust`. A node grows children after `ripe` visits.
    """

    added_options = ("doubt", "trust", "ripe")

    def __init__(
        self,
        sims: int = DEFAULT_SIMS,
        ms: float | None = None,
        playouts: Literal["heuristic", "random"] = "heuristic",
        doubt: float = DOUBT,
        trust: float = TRUST,
        ripe: int = 0,
    ) -> None:
        if min(doubt, trust) < 0 or not 0 <= ripe <= MOST_SIMS:
            raise ValueError(f"doubt and trust cannot be below 0, and ripe is 0 to {MOST_SIMS:,}")
        check_budget(sims, ms, DEFAULT_SIMS)
        self.sims = sims
        self.ms = ms
        self.playouts = playouts
        self.doubt = float(doubt)
        self.trust = float(trust)
        self.ripe = ripe

    @without_collections()
    def act(self, view: View) -> Move:
        if len(view.moves) == 1:
            return view.moves[0]
        policy = self.policy(view)
        guess = view.sample(0)
        if policy is not None and policy.is_obvious(guess):
            return policy.choose(guess)
        search = self.search(view)
        best = search.best()
        mean = best.scores / float(best.node.visits)
        self.note = f"{search.simulations} simulations, mean score {mean:.3f}"
        return view.game.all_moves[best.node.move]

    def policy(self, view: View) -> Policy | None:
        return policy_for(view.game) if self.playouts == "heuristic" else None

    def evaluator(self, view: View) -> Evaluator:
        """Values the position in which a simulation leaves the tree. A subclass may replace it."""
        policy = self.policy(view)
        return RandomPlayouts() if policy is None else Playouts(policy)

    def search(self, view: View) -> Search:
        """Spend one move's budget on the view."""
        budget = Budget(self.sims, self.ms)
        policy = self.policy(view)
        evaluator = self.evaluator(view)
        search = Search(view.sample(0), policy, evaluator, self.rng.getrandbits(64))
        search.doubt = self.doubt
        search.trust = self.trust
        search.ripe = self.ripe or search.ripe
        count = 1
        while count > 0:
            search.run(count)
            budget.done = int(search.simulations)
            a_slice = max(1, int(SLICE_SECONDS * budget.done / budget.seconds))
            count = min(a_slice, 2 * budget.done, budget.allowance())
        return search
