"""The strongest bot: a learned network, checked by search."""

from typing import TYPE_CHECKING

from bots.attachment import Attachment
from bots.base import Bot
from bots.budget import MOST_SIMS, Budget, check_budget, without_collections
from bots.evaluators import Evaluator
from bots.mcts import MctsBot
from bots.ml import network_for
from engine.game import Game
from engine.move import Move
from engine.view import View

if TYPE_CHECKING:
    from bots.ml.network import Network

DEFAULT_SIMS = 100


class ChampionBot(Bot):
    """The budget for a move is `sims` simulations, which is repeatable, or else `ms` milliseconds.

    Where no shipped model fits the rules, and none is given, it searches as `mcts` does.

    It tries the network's best `candidates`, but none that is `hopeless` or more below the best. A
    simulation lasts `rounds` of the table. The network's own values count as `trust` guesses.
    """

    version = 2
    added_options = ("candidates", "hopeless", "rounds", "trust")

    def __init__(
        self,
        sims: int = DEFAULT_SIMS,
        ms: float | None = None,
        model: Attachment | None = None,
        candidates: int = 4,
        hopeless: float = 0.06,
        rounds: int = 1,
        trust: float = 20.0,
    ) -> None:
        if not (candidates > 0 and hopeless > 1e-6 and 0 <= rounds <= 1000 and trust >= 0):
            raise ValueError(
                "candidates and hopeless must be above 0, trust at least 0, and rounds 0 to 1,000"
            )
        check_budget(sims, ms, DEFAULT_SIMS)
        self.sims = sims
        self.ms = ms
        self.model = model
        self.candidates = candidates
        self.hopeless = hopeless
        self.rounds = rounds
        self.trust = trust

    @classmethod
    def version_in(cls, game: Game) -> int:
        has_gained_a_model = network_for(game, None) and not ChampionVersion1().network(game)
        return 2 if has_gained_a_model else 1

    def start(self, game: Game, seat: int) -> None:
        self.network(game)

    def network(self, game: Game) -> "Network | None":
        return network_for(game, self.model)

    def evaluator(self, view: View) -> Evaluator:
        """Values the position after a candidate move. A subclass may replace it."""
        from bots.ml.search import NetworkEvaluator

        network = self.network(view.game)
        return NetworkEvaluator(network, self.rounds) if network else MctsBot().evaluator(view)

    @without_collections()
    def act(self, view: View) -> Move:
        from bots.ml.search import Halving

        if len(view.moves) == 1:
            return view.moves[0]
        network = self.network(view.game)
        if network is None:
            return self.search_unaided(view)
        budget = Budget(self.sims, self.ms)
        halving = Halving(network, self.evaluator(view), self.candidates, self.hopeless, self.trust)
        move, value = halving.search(view, budget, self.rng.getrandbits(64))
        self.note = f"{budget.done} simulations, value {value:.3f}"
        return move

    def search_unaided(self, view: View) -> Move:
        # A playout by rules of thumb costs about a tenth of one by the network.
        sims = min(10 * self.sims, MOST_SIMS)
        helper = MctsBot(sims=sims) if self.ms is None else MctsBot(ms=self.ms)
        helper.rng = self.rng
        helper.evaluator = self.evaluator  # type: ignore[method-assign]
        move = helper.act(view)
        self.note = helper.note
        return move


class ChampionVersion1(ChampionBot):
    """`champion` with only the models that release 0.1.0 shipped.

    It is in daily use. Wherever no later model changed its play, `champion` is still this version,
    and so keeps its identity and its ratings.
    """

    version = 1

    def network(self, game: Game) -> "Network | None":
        from bots.ml.model import shipped_network

        if self.model:
            return super().network(game)
        return shipped_network(game, first_release_only=True)
