"""OpenSpiel's own Monte Carlo tree search, in C++, as a yardstick."""

from typing import Any

from arena import Bot, Move, View
from arena_openspiel import OpenSpielGames
from arena_openspiel.library import pyspiel
from bots.budget import check_budget

USUAL_SIMS = 1000
EXPLORATION = 2.0
ROLLOUTS = 1
MOST_MEGABYTES = 1000


class OpenSpielMcts(Bot):
    """OpenSpiel's `MCTSBot`, with its usual settings: UCT, one random rollout, and the solver.

    The budget for a move is `sims` simulations, which is repeatable, or else `ms` milliseconds,
    which is not. In a game with secrets it searches one guess at them.
    """

    games = tuple(f"{OpenSpielGames.name}:{name}" for name in OpenSpielGames.members())

    def __init__(self, sims: int = USUAL_SIMS, ms: float | None = None) -> None:
        check_budget(sims, ms, USUAL_SIMS)
        self.sims = sims
        self.ms = ms

    def act(self, view: View) -> Move:
        if len(view.moves) == 1:
            return view.moves[0]
        guess: Any = view.sample(self.rng.getrandbits(64))
        root = self.searcher(view.game).mcts_search(guess.spiel)
        self.note = f"{root.explore_count} simulations"
        if not root.children:  # as after one simulation
            return self.rng.choice(view.moves)
        place: int = guess.spiel.legal_actions().index(root.best_child().action)
        return view.moves[place]

    def searcher(self, game: Any) -> Any:
        library = pyspiel()
        return library.MCTSBot(
            game.spiel,
            library.RandomRolloutEvaluator(ROLLOUTS, self.rng.getrandbits(31)),
            uct_c=EXPLORATION,
            max_simulations=self.sims,
            max_memory_mb=MOST_MEGABYTES,
            solve=True,
            seed=self.rng.getrandbits(31),
            verbose=False,
            max_wall_clock_time=-1.0 if self.ms is None else self.ms / 1000,
        )
