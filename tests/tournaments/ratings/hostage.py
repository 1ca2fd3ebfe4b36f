from bots.heuristic import HeuristicBot


class Hostage(HeuristicBot):
    """Plays well, but withholds the winning publication until its own objective is met.

    It gives in once the deck is down to `until` cards.
    """

    def __init__(self, until: int = 0) -> None:
        super().__init__()
        self.until = until

    def act(self, view):
        move = super().act(view)
        if move.kind in ("publish", "proxy"):
            after = view.sample(0)
            after.play(move)
            table = after.view(view.seat).table
            is_win = table.insights >= table.target
            if is_win and not table.me.meets_objective and table.deck_size >= self.until:
                others = [each for each in view.moves if each.card and each.card[0] != "I"]
                helpful = [each for each in others if each.kind in ("publish", "proxy", "research")]
                return helpful[0] if helpful else view.game.parse_move("end")
        return move
