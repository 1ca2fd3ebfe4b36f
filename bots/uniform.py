"""The bot that every other should beat."""

from bots.base import Bot
from engine.move import Move
from engine.view import View


class RandomBot(Bot):
    """Picks any legal move."""

    def act(self, view: View) -> Move:
        return self.rng.choice(view.moves)
