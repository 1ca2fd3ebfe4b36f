"""An opponent for a first game."""

from bots.base import Bot
from bots.heuristic import required_policy
from engine.game import Game
from engine.move import Move
from engine.view import View


class CasualBot(Bot):
    """Plays like `heuristic`, but this share of its open choices are made on a whim."""

    def __init__(self, whims: float = 0.8) -> None:
        if not 0 <= whims <= 1:
            raise ValueError("whims must be from 0 to 1")
        self.whims = whims

    def start(self, game: Game, seat: int) -> None:
        required_policy(game, "casual")

    def act(self, view: View) -> Move:
        policy = required_policy(view.game, "casual")
        drastic = view.game.guide.drastic
        guess = view.sample(0)
        sound = policy.choose(guess)
        if policy.is_obvious(guess) or sound.kind in drastic or self.rng.random() >= self.whims:
            return sound
        return self.rng.choice([move for move in view.moves if move.kind not in drastic])
