"""Searches the last few moves of a game exhaustively. It must have no chance and no secrets."""

import math
from typing import Final, final

from mypy_extensions import i64

from engine.chance import Rng
from engine.state import NOBODY, State

MOST_POSITIONS: Final[i64] = 400  # for one try
MOST_ENDINGS: Final[i64] = 1000  # that a position may seem to have, and still be tried
GLANCES: Final[i64] = 2


@final
class Endgame:
    def __init__(self, start: State, rng: Rng) -> None:
        self.rng = rng
        self.top_score: float = float(start.game.score_range)
        self.is_cooperative: bool = start.game.is_cooperative
        self.positions: i64 = 0  # that the last try looked at

    def best_end(self, state: State) -> State | None:
        """Return how the game ends if every seat plays its best, or None if that is too far off."""
        for _ in range(GLANCES):
            if not self.looks_near(state.copy()):
                return None
        self.positions = 0
        return self.search(state, self.top_score)

    def looks_near(self, world: State) -> bool:
        """Estimate the number of endings by the choices along one random way (Knuth, 1975)."""
        world.is_logging = False
        endings: i64 = 1
        while world.to_move != NOBODY:
            choices = world.choices()
            endings *= choices.size
            if endings > MOST_ENDINGS:
                return False
            world.apply(choices.ids[self.rng.below(choices.size)])
        return True

    def search(self, state: State, enough: float) -> State | None:
        """Once the mover can score `enough`, the seat before it would not have come here."""
        seat = state.to_move
        best: State | None = None
        most = -math.inf
        for move in state.moves():
            self.positions += 1
            if self.positions > MOST_POSITIONS:
                return None
            after = after_move(state, move.id)
            is_rival = after.to_move != seat and not self.is_cooperative
            left = self.top_score - (max(most, 0.0) if is_rival else 0.0)
            end = after if after.to_move == NOBODY else self.search(after, left)
            if end is None:
                return None
            score = float(end.score(seat))
            if score > most:
                best = end
                most = score
            if most >= enough:
                break
        return best


def after_move(state: State, move: i64) -> State:
    after = state.copy()
    after.is_logging = False
    after.apply(move)
    return after
