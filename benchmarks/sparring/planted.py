"""A bot with a known best setting, for testing `arena tune`."""

import random

from arena import Bot, load_bot


class Planted(Bot):
    """Plays as `heuristic` at x=0.7 and y=-2, and makes more random moves the further off it is.

    `idle` changes which moves those are, and so a game's result, but not how strong the bot is.
    """

    def __init__(self, x: float = 0.2, y: float = 3.0, idle: float = 0.0):
        self.blunders = 0.6 * ((x - 0.7) ** 2 + ((y + 2) / 10) ** 2)
        self.idle = idle
        self.adviser = load_bot("heuristic")

    def start(self, game, seat):
        self.dice = random.Random(f"{self.rng.random()} {self.idle}")

    def act(self, view):
        if view.table.step == "main" and self.dice.random() < self.blunders:
            return self.dice.choice(view.moves)
        return self.adviser.act(view)
