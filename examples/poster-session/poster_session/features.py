"""A position as a row of numbers, from which `arena train` learns and luck is measured."""

from engine.features import NO_MOVE, Features
from poster_session.rules import NEIGHBOURS, PINS, POSTERS, RANKS, citations


class SessionFeatures(Features):
    def write(self, state, seat, move, rows):
        if move != NO_MOVE:
            state = state.copy()
            state.pin(seat, *PINS[move])  # and no draw, which would show the top of the deck
        hand = [POSTERS[card] for card in state.hands[seat]]
        free = [board for board, pinned in enumerate(state.hall) if pinned is None]
        sides = [[state.hall[each] for each in NEIGHBOURS[board]] for board in free]
        exposed = [(POSTERS[each[0]], each[1]) for side in sides for each in side if each]

        rows.flags(1 << len(free), 13)
        for rank in RANKS:
            rows.put(sum(poster.rank == rank for poster in hand), 2)
        for step in range(state.players):  # from its own seat on, so that one model serves all
            owner = (seat + step) % state.players
            rows.put(state.cited[owner] - state.cited[seat], 8)  # below 0 counts as 0
            rows.put(state.cited[seat] - state.cited[owner], 8)
            posters = [poster for poster, whose in exposed if whose == owner]
            for rank in RANKS:
                rows.put(sum(poster.rank == rank for poster in posters), 2)
            rows.put(max([citations(a, b) for a in hand for b in posters], default=0), 8)
