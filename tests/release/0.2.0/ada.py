from arena import Bot, Move, View


class Eager(Bot):
    """Pays its staff, plays whatever it can afford, and always submits."""

    games = ("mmoist",)

    def act(self, view: View) -> Move:
        for kind in ("pay", "hire", "play", "submit", "done"):
            if moves := [move for move in view.moves if move.kind == kind]:
                return self.rng.choice(moves)
        return self.rng.choice(view.moves)
