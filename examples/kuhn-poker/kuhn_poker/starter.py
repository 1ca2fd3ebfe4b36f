"""A bot for Kuhn poker. `arena rules kuhn-poker` explains the game."""

from arena import Bot, Move, View


class MyBot(Bot):
    games = ("kuhn-poker",)

    def act(self, view: View) -> Move:
        timid, bold = view.moves  # check and bet, or fold and call
        return bold if view.table.card == "King" else timid
