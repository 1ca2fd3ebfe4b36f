"""Rules of thumb, which `heuristic` plays by and `mcts` imagines the others by."""

from bots.heuristic.policy import Policy
from poster_session.rules import NEIGHBOURS, PINS, POSTERS, citations

RISK = {1: 0.6, 2: 1.2, 3: 1.2, 4: 1.6}  # what a free side is likely to cost, by rank
PROMISE = {1: 1.5, 2: 0.0, 3: 1.0, 4: 1.5}  # what a poster is worth in the hand


class Opportunist(Policy):
    """Takes the most citations now, while leaving few sides open and keeping its best posters."""

    def __init__(self, game):
        pass

    def pick(self, state):
        return max(state.moves(), key=lambda move: worth(state, *PINS[move.id])).id


def worth(state, card, board):
    """It reads only the hall: never another seat's hand, nor the deck."""
    poster = POSTERS[card]
    total = -PROMISE[poster.rank]
    for pinned in (state.hall[each] for each in NEIGHBOURS[board]):
        if pinned is None:
            total -= RISK[poster.rank]
            continue
        other, owner = POSTERS[pinned[0]], pinned[1]
        if owner == state.to_move:
            total += RISK[other.rank]  # it covers a side of one's own
        else:
            total += citations(poster, other) - citations(other, poster)
    return total
