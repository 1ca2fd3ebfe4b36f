"""The bot that every other should beat."""

from collections.abc import Callable

from bots.base import PickingBot
from engine.game import Game
from engine.state import State


class RandomBot(PickingBot):
    """Picks any legal move."""

    def picker(self, game: Game) -> Callable[[State], int]:
        choose = self.rng.choice
        return lambda state: choose(state.moves()).id
