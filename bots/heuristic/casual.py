"""An opponent for a first game."""

from bots.base import Bot
from bots.heuristic import POLICIES, policy_for
from engine.move import Move
from engine.view import View

# Kinds of move that nobody makes on a whim
DRASTIC = ("fire", "rethink", "discard", "ponder", "retract")


class CasualBot(Bot):
    """Plays like `heuristic`, but this share of its open choices are made on a whim."""

    games = tuple(POLICIES)

    def __init__(self, whims: float = 0.8) -> None:
        if not 0 <= whims <= 1:
            raise ValueError("whims must be from 0 to 1")
        self.whims = whims

    def act(self, view: View) -> Move:
        policy, guess = policy_for(view.game), view.sample(0)
        assert policy is not None
        sound = policy.choose(guess)
        if policy.is_obvious(guess) or sound.kind in DRASTIC or self.rng.random() >= self.whims:
            return sound
        return self.rng.choice([move for move in view.moves if move.kind not in DRASTIC])
