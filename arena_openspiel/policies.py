"""Rules of thumb for the two smallest pokers. With one, a game's luck can be taken out."""

from typing import Any

from arena import Game
from bots.heuristic.policy import Policy


class SpielPolicy(Policy):
    def __init__(self, game: Game) -> None:
        super().__init__()


class KuhnPoker(SpielPolicy):
    """Bets on the best card, and calls with the best two."""

    PASS, BET = range(2)

    def pick(self, state: Any) -> int:
        history = state.spiel.history()
        best = state.players
        is_facing_a_bet = self.BET in history[state.players :]
        return self.BET if history[state.to_move] >= best - is_facing_a_bet else self.PASS


class LeducPoker(SpielPolicy):
    """Raises on a pair, or on the top rank before the shared card. Folds the lowest rank."""

    FOLD, CALL, RAISE = range(3)

    def pick(self, state: Any) -> int:
        spiel = state.spiel
        rank = spiel.private_card(state.to_move) // 2
        shared = spiel.public_card()
        is_strong = rank == (state.players if shared < 0 else shared // 2)
        legal = spiel.legal_actions()
        if is_strong and self.RAISE in legal:
            return self.RAISE
        return self.FOLD if rank == 0 and not is_strong and self.FOLD in legal else self.CALL
