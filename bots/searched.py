"""What `mcts` makes of every move, in a game with no chance and no secrets."""

import random
from functools import lru_cache
from typing import Any

from bots.mcts import MctsBot, Weighed
from engine.game import Game
from engine.pile import Choices
from engine.state import State
from engine.view import View

TRIAL_GAMES = 8


class WinnerTakesAll(State):
    """A position in which a seat scores only its share of the win, however close the game was."""

    def __init__(self, inner: State) -> None:
        super().__init__(inner.game, inner.players)
        inner.is_logging = False
        self.inner = inner
        self.to_move = inner.to_move

    def list_moves(self, choices: Choices) -> None:
        self.inner.list_moves(choices)

    def apply(self, move: int) -> None:
        self.inner.apply(move)
        self.to_move = self.inner.to_move

    def score(self, seat: int) -> float:
        return self.game.win(self.inner, seat)

    def redeal(self, seat: int, seed: int) -> None:
        """Nothing is hidden."""

    def playout(self, seed: Any) -> int:
        count = self.inner.playout(seed)
        self.to_move = self.inner.to_move
        return count

    def copy(self) -> State:
        return WinnerTakesAll(self.inner.copy())


@lru_cache(maxsize=16)
def scores_are_wins(game: Game) -> bool:
    """Return whether a score says no more than who won, as far as a few games show."""
    for seed in range(TRIAL_GAMES):
        state = game.deal(seed)
        state.playout(seed)
        if any(abs(state.score(n) - game.win(state, n)) > 1e-9 for n in range(game.players)):
            return False
    return True


def weigh_every_move(view: View, sims: int, most_ms: float | None, seed: int) -> list[Weighed]:
    """Return the moves, best first. Between rivals, each score is a chance of winning."""
    game = view.game
    bot = MctsBot(sims, most_ms=most_ms)
    if not (game.is_cooperative or scores_are_wins(game)):
        bot = MctsBot(sims, most_ms=most_ms, playouts="random")  # a policy reads the game's states
        view = View(WinnerTakesAll(view.sample(0)), view.seat, view.moves, [])
    bot.rng = random.Random(seed)
    return bot.weigh(view, every=True)
