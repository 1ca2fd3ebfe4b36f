from arena import Bot


class Employer(Bot):
    """Hires the most work that it can afford and always submits, but plays no other card."""

    games = ("mmoist",)

    def start(self, game, seat):
        self.cards = {card.name: card for card in game.box.cards}

    def act(self, view):
        return max(view.moves, key=lambda move: self.liking(move, view.table))

    def liking(self, move, table):
        card = self.cards.get(move.card)
        me = table.me
        if move.kind == "hire":
            wages = sum(member.wage for member in me.staff) + card.wage
            # Late in the game, a hire no longer repays the manuscript that it would displace.
            displaces_paper = card.bp == me.bp and me.ap > 0
            is_late = max(me.impact, table.opponent.impact) >= 20
            return -1 if wages > me.slots or (displaces_paper and is_late) else card.later_ap
        if move.kind == "fire":
            return -min(member.ap for member in me.staff if member.name == move.card) - 1
        if move.kind == "discard":
            return -card.later_ap
        return 0 if move.kind in ("pay", "done", "submit") else -1
