"""Rules of thumb for Kuhn poker, which `heuristic` plays by."""

from bots.heuristic.policy import Policy
from kuhn_poker import BET, CALL, CARDS, CHECK, FOLD


class Cautious(Policy):
    """Bets on the King, and folds only the Jack."""

    def __init__(self, game):
        pass

    def pick(self, state):
        card = CARDS[state.cards[state.to_move]]  # never the other seat's
        if BET in state.betting:
            return FOLD if card == "Jack" else CALL
        return BET if card == "King" else CHECK
