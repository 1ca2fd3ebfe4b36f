"""An opponent who is still learning the game."""

from collections.abc import Callable
from functools import lru_cache
from pkgutil import resolve_name

from bots.base import PickingBot
from bots.heuristic import required_policy
from bots.heuristic.policy import Policy
from bots.heuristic.whimsical import Whimsical
from engine.game import Game
from engine.state import State

MOST_LESSONS = 2


@lru_cache(maxsize=16)
def novice_policy(game: Game, lessons: int) -> Policy | None:
    """Return the game's own beginner, if it has one."""
    if game.novice is None:
        return None
    policy: Policy = resolve_name(game.novice)(game, lessons)
    return policy


class NoviceBot(PickingBot):
    """Has a beginner's bad habits, and loses one with each of its `lessons`.

    Where a game describes no beginner, it plays as `casual` does, with fewer whims for each lesson.
    """

    def __init__(self, lessons: int = 0) -> None:
        if not 0 <= lessons <= MOST_LESSONS:
            raise ValueError(f"lessons must be from 0 to {MOST_LESSONS}")
        self.lessons = lessons

    def start(self, game: Game, seat: int) -> None:
        required_policy(game, "novice")

    def picker(self, game: Game) -> Callable[[State], int]:
        if beginner := novice_policy(game, self.lessons):
            return beginner.pick
        whims = 1 - self.lessons / (MOST_LESSONS + 1)
        return Whimsical(required_policy(game, "novice"), whims, game.guide.drastic, self.rng).pick
