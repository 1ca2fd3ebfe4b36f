"""Bots that have learned by self-play. NumPy is imported only when one plays."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from bots.attachment import Attachment
from bots.base import PickingBot
from engine.game import Game
from engine.state import State

if TYPE_CHECKING:
    from bots.ml.network import Network


def network_for(game: Game, model: Attachment | None) -> "Network | None":
    """Return the network in a file, which must fit the game; or else a shipped one that does."""
    if model is None and game.features is None:
        return None
    from bots.ml.model import own_network, shipped_network

    return shipped_network(game) if model is None else own_network(game, model)


def retired_network_for(game: Game, model: object) -> "Network | None":
    """Return the network that shipped for these rules before a better one, unless given a model."""
    if model is not None or not game.parts.retired_models():
        return None
    from bots.ml.model import retired_network

    return retired_network(game)


class MlBot(PickingBot):
    """Makes the move that its network values most, with no search and no guess at hidden cards."""

    def __init__(self, model: Attachment | None = None) -> None:
        self.model = model

    @classmethod
    def version_in(cls, game: Game, options: Mapping[str, object]) -> int:
        return 2 if retired_network_for(game, options.get("model")) else 1

    def start(self, game: Game, seat: int) -> None:
        self.network(game)

    def network(self, game: Game) -> "Network":
        from bots.ml.model import no_model

        if network := network_for(game, self.model):
            return network
        raise no_model(game)

    def picker(self, game: Game) -> Callable[[State], int]:
        return self.network(game).pick


class MlVersion1(MlBot):
    """It keeps to retired models. Under any rules that have none, `ml` is still this version."""

    def network(self, game: Game) -> "Network":
        return retired_network_for(game, self.model) or super().network(game)
