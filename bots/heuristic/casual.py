"""An opponent for a first game."""

from collections.abc import Callable

from bots.base import PickingBot
from bots.heuristic import required_policy
from bots.heuristic.whimsical import Whimsical
from engine.game import Game
from engine.state import State


class CasualBot(PickingBot):
    """Plays like `heuristic`, but this share of its open choices are made on a whim."""

    def __init__(self, whims: float = 0.8) -> None:
        if not 0 <= whims <= 1:
            raise ValueError("whims must be from 0 to 1")
        self.whims = whims

    def start(self, game: Game, seat: int) -> None:
        required_policy(game, "casual")

    def picker(self, game: Game) -> Callable[[State], int]:
        policy = required_policy(game, "casual")
        return Whimsical(policy, self.whims, game.guide.drastic, self.rng).pick
