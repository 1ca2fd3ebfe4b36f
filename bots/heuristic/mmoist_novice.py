"""How a beginner plays MMOIST: for reasons, though not always good ones, and never by chance."""

from bots.heuristic.mmoist import WIN, LabHead
from bots.heuristic.policy import Policy
from engine.mmoist.cards import ATTACK, DONE, PLAY, REACTION, RETHINK, STRENGTH, Card
from engine.mmoist.game import Mmoist
from engine.mmoist.lab import Lab
from engine.mmoist.rules import Duel
from engine.mmoist.state import HAND_LIMIT, MAIN
from engine.state import State


class Fresher(Policy):
    """Knows which cards are of use, and takes a win that is in its hand. It never attacks.

    Until its first lesson it spends without a thought for its paper. Until its second it takes the
    dearest card for the best, and lays only one reaction at a time.
    """

    def __init__(self, game: Mmoist, lessons: int) -> None:
        self.box = game.box
        self.head = LabHead(game)
        self.minds_its_paper = lessons >= 1
        self.compares_cards = lessons >= 2

    def pick(self, state: State) -> int:
        assert isinstance(state, Duel)
        if state.step == MAIN:
            return self.pick_play(state)
        if state.step == HAND_LIMIT:
            for number in state.lab.hand.to_list():
                if self.box.cards[number].kind == ATTACK:
                    return self.box.discard + number
        return self.head.pick(state)

    def pick_play(self, duel: Duel) -> int:
        lab = duel.lab
        turns = self.head.turns_left(duel)
        appeals: dict[int, tuple[float, float]] = {}
        for number in lab.hand.to_list():
            card = self.box.cards[number]
            if not duel.can_play(card) or self.overlooks(lab, card):
                continue
            worth = self.head.worth(duel, card, turns)
            if worth >= WIN:
                return PLAY + number
            if self.minds_its_paper:
                worth -= self.loss_to_paper(lab, card)
            if worth > 0:
                price = float(card.bp)
                appeals[number] = 0 if self.compares_cards else price, worth / (price + 2)
        if appeals:
            return PLAY + max(appeals, key=appeals.__getitem__)
        return RETHINK if not duel.has_played and self.head.is_stuck(lab) else DONE

    def overlooks(self, lab: Lab, card: Card) -> bool:
        if card.kind == REACTION:
            return not self.compares_cards and lab.reactions.size() > 0
        return card.kind == ATTACK

    def loss_to_paper(self, lab: Lab, card: Card) -> float:
        """The IF that playing a card would take from this turn's paper, on average."""
        bonus = lab.power(STRENGTH)
        bp = lab.bp - card.bp + card.gain_bp
        ap = lab.ap - card.ap + card.first_ap + card.gain_ap
        return self.head.paper(lab.bp, lab.ap, bonus) - self.head.paper(bp, ap, bonus)
