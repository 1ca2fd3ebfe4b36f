"""A bot for Poster Session. `arena rules poster-session` explains the game."""

from arena import Bot, Move, View


class MyBot(Bot):
    games = ("poster-session",)

    def act(self, view: View) -> Move:
        # view.table is all that you can see: try view.table.hand and view.table.hall.
        return max(view.moves, key=lambda move: self.lead_after(view, move))

    def lead_after(self, view: View, move: Move) -> int:
        state = view.sample(self.rng.getrandbits(64))  # a guess at the cards that you cannot see
        state.play(move)
        citations = list(state.view(view.seat).table.citations)
        return citations.pop(view.seat) - max(citations)

    # Things to try:
    # - Every free side of your poster is an offer to the next player. Leave fewer.
    # - Count the Undergrads that are up before you risk a Professor.
