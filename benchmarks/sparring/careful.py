from arena import Bot


class Careful(Bot):
    """Plays at random, but never fires by choice and always submits."""

    games = ("mmoist",)

    def act(self, view):
        for move in view.moves:
            if move.kind in ("pay", "submit"):
                return move
        return self.rng.choice(view.moves)
