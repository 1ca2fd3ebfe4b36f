"""Bots that have learned by self-play. NumPy is imported only when one plays."""

from collections.abc import Callable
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


class MlBot(PickingBot):
    """Makes the move that its network values most, with no search and no guess at hidden cards."""

    def __init__(self, model: Attachment | None = None) -> None:
        self.model = model

    def start(self, game: Game, seat: int) -> None:
        self.network(game)

    def network(self, game: Game) -> "Network":
        from bots.ml.model import no_model

        if network := network_for(game, self.model):
            return network
        raise no_model(game)

    def picker(self, game: Game) -> Callable[[State], int]:
        return self.network(game).pick
