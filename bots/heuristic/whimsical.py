"""How `casual` chooses."""

from collections.abc import Container
from random import Random
from typing import final

from mypy_extensions import i64

from bots.heuristic.policy import Policy
from engine.state import State


@final
class Whimsical:
    """Follows a policy, but makes a share of its open choices at random: never a drastic one."""

    def __init__(self, policy: Policy, whims: float, drastic: Container[str], rng: Random) -> None:
        self.policy = policy
        self.whims = whims
        self.drastic = drastic
        self.rng = rng

    def pick(self, state: State) -> i64:
        sound = self.policy.choose(state)
        if self.policy.is_obvious(state) or sound.kind in self.drastic:
            return sound.id
        if self.rng.random() >= self.whims:
            return sound.id
        return self.rng.choice([move for move in state.moves() if move.kind not in self.drastic]).id
