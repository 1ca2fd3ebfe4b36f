"""The strongest bot: a learned network, checked by search."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

from bots.attachment import Attachment
from bots.base import Bot
from bots.budget import MOST_SIMS, Budget, check_budget, without_collections
from bots.evaluators import Evaluator
from bots.mcts import MctsBot, MctsVersion1, is_transparent
from bots.ml import network_for, retired_network_for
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

    In a duel with no chance and no secrets, those four do not apply: it follows the best lines, and
    a simulation weighs the moves of one position.
    """

    version = 2
    unaided: ClassVar[type[MctsBot]] = MctsBot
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
    def version_in(cls, game: Game, options: Mapping[str, object]) -> int:
        if is_transparent(game) or retired_network_for(game, options.get("model")):
            return 3
        has_gained_a_model = network_for(game, None) and not ChampionVersion1().network(game)
        return 2 if has_gained_a_model else 1

    def start(self, game: Game, seat: int) -> None:
        self.network(game)
        is_transparent(game)  # which may take longer to find out than a move may

    def network(self, game: Game) -> "Network | None":
        return network_for(game, self.model)

    def evaluator(self, view: View) -> Evaluator:
        """Values the position after a candidate move. A subclass may replace it."""
        from bots.ml.search import NetworkEvaluator

        network = self.network(view.game)
        return NetworkEvaluator(network, self.rounds) if network else MctsBot().evaluator(view)

    @without_collections()
    def act(self, view: View) -> Move:
        from bots.ml.best_first import BestFirst
        from bots.ml.search import Halving

        if len(view.moves) == 1:
            return view.moves[0]
        network = self.network(view.game)
        if network is None:
            return self.search_unaided(view)
        budget = Budget(self.sims, self.ms)
        if self.follows_lines(view.game):
            move, value = BestFirst(network, view.sample(0)).search(budget)
        else:
            evaluator = self.evaluator(view)
            halving = Halving(network, evaluator, self.candidates, self.hopeless, self.trust)
            move, value = halving.search(view, budget, self.rng.getrandbits(64))
        self.note = f"{budget.done} simulations, value {value:.3f}"
        return move

    def follows_lines(self, game: Game) -> bool:
        is_duel = game.players == 2 and not game.is_cooperative
        has_own_evaluator = type(self).evaluator is not ChampionBot.evaluator
        return is_duel and is_transparent(game) and not has_own_evaluator

    def search_unaided(self, view: View) -> Move:
        # A playout by rules of thumb costs about a tenth of one by the network.
        sims = min(10 * self.sims, MOST_SIMS)
        helper = self.unaided(sims=sims) if self.ms is None else self.unaided(ms=self.ms)
        helper.rng = self.rng
        helper.evaluator = self.evaluator  # type: ignore[method-assign]
        move = helper.act(view)
        self.note = helper.note
        return move


class ChampionVersion2(ChampionBot):
    """It follows no lines, and keeps to retired models.

    The earlier versions are in daily use. Wherever nothing later changed its play, `champion` is
    still one of them, and so keeps its identity and its ratings.
    """

    unaided = MctsVersion1

    def network(self, game: Game) -> "Network | None":
        return retired_network_for(game, self.model) or super().network(game)

    def follows_lines(self, game: Game) -> bool:
        return False


class ChampionVersion1(ChampionVersion2):
    """It has only the models that release 0.1.0 shipped."""

    def network(self, game: Game) -> "Network | None":
        from bots.ml.model import shipped_network

        if self.model:
            return super().network(game)
        return retired_network_for(game, None) or shipped_network(game, first_release_only=True)
