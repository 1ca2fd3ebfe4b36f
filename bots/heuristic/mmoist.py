"""Rules of thumb for MMOIST.

Everything is priced in IF. A card is played when it is worth more than what it takes out of this
turn's manuscript; lasting gains and harms are worth more the longer the game has to run.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from bots.heuristic.policy import Policy
from engine.mmoist.cards import (
    ATTACK,
    BUY,
    CITE,
    CONFERENCE,
    DENY,
    DISTRACT,
    DONE,
    DRAW,
    GOAL,
    GRANT,
    NONE,
    PAPER,
    PAY,
    PLAY,
    REACTION,
    RETHINK,
    SICKEN,
    STAFF,
    STRENGTH,
    SUBMISSION_FEE,
    SUBMIT,
    Card,
)
from engine.mmoist.game import Mmoist
from engine.mmoist.lab import Lab
from engine.mmoist.rules import Duel
from engine.mmoist.staff import choice_of, cured, is_ill, turns_to_stay, work_of
from engine.mmoist.state import BID, HAND_LIMIT, MAIN, MANUSCRIPT, PAYROLL, TARGET
from engine.state import State

WIN: Final = 1000.0
IF_A_TURN: Final = 3.0  # how fast the leader closes on the goal
AP_WORTH: Final = 0.2
BP_WORTH: Final = 0.08
POWER_WORTH: Final = 0.12  # of a field power, each turn
CARD_WORTH: Final = 0.8  # of one drawn, with turns left to play it
LEAD_WORTH: Final = 0.05  # of each IF of lead at the end, where a win is 1
STRONGEST: Final[i64] = 200


@final
class LabHead(Policy):
    def __init__(self, game: Mmoist) -> None:
        self.box = game.box
        self.papers = vec[float]([game.box.mean_impact(ap, 0) for ap in range(STRONGEST + 1)])

    def pick(self, state: State) -> i64:
        assert isinstance(state, Duel)
        step = state.step
        if step == MAIN:
            return self.pick_play(state)
        if step == PAYROLL:
            return self.pick_payroll(state.lab)
        if step == MANUSCRIPT:
            return SUBMIT
        if step == TARGET:
            harm = self.box.cards[state.pending].harm
            return self.box.target + choice_of(self.best_target(state.rival, harm))
        if step == BID:
            return self.box.bid + self.pick_bid(state.lab)
        worst = self.worst_card(state.lab)
        if step == HAND_LIMIT or state.rethought == 0:
            return self.box.discard + worst
        if worst >= 0 and self.is_out_of_reach(state.lab, self.box.cards[worst]):
            return self.box.discard + worst
        return DRAW

    def is_obvious(self, state: State) -> bool:
        assert isinstance(state, Duel)
        if state.step == PAYROLL:
            return self.pick_payroll(state.lab) == PAY
        return state.step == MANUSCRIPT

    def grade(self, state: State, seat: i64) -> float:
        """Mostly the lead in IF, since a wide one would have survived worse luck."""
        assert isinstance(state, Duel)
        lead = state.lab_of(seat).impact - state.lab_of(1 - seat).impact
        return state.score(seat) + LEAD_WORTH * float(lead)

    def pick_payroll(self, lab: Lab) -> i64:
        """Fire those who do nothing for their wage, or else only to afford a manuscript."""
        worst: i64 = -1
        least = WIN
        for member in lab.staff.cards:
            card = lab.card(member)
            if card.wage == 0:
                continue
            if is_ill(member) and self.box.affliction_turns == 0 and not self.holds_cure(lab):
                return self.box.fire + choice_of(member)
            return_on_wage = float(work_of(member, card)) / float(card.wage)
            if worst < 0 or return_on_wage < least:
                worst = member
                least = return_on_wage
        if worst < 0 or lab.wages() + SUBMISSION_FEE <= lab.bp:
            return PAY
        return self.box.fire + choice_of(worst)

    def holds_cure(self, lab: Lab) -> bool:
        for number in lab.hand.cards:
            if self.box.cards[number].cures:
                return True
        return False

    def pick_play(self, duel: Duel) -> i64:
        lab = duel.lab
        turns = self.turns_left(duel)
        bonus = lab.power(STRENGTH)
        paper = self.paper(lab.bp, lab.ap, bonus)
        best = DONE
        most = 0.0
        for number in lab.hand.cards:
            card = self.box.cards[number]
            if not duel.can_play(card):
                continue
            bp = lab.bp - card.bp + card.gain_bp
            ap = lab.ap - lab.ap_cost(card) + card.first_ap + card.gain_ap
            gain = self.worth(duel, card, turns) + self.paper(bp, ap, bonus) - paper
            # Money is what runs out, so the best return on it goes first.
            gain /= float(card.bp + 2)
            if gain > most:
                best = PLAY + number
                most = gain
        if best != DONE:
            return best
        if duel.can_buy() and lab.draw_price() + SUBMISSION_FEE <= lab.bp:
            return BUY
        return RETHINK if not duel.has_played and self.is_stuck(lab) else DONE

    def turns_left(self, duel: Duel) -> float:
        lead = max(duel.lab.impact, duel.rival.impact)
        return min(float(GOAL - lead) / IF_A_TURN, float(self.box.turn_cap - duel.lab.turns))

    def paper(self, bp: i64, ap: i64, bonus: i64) -> float:
        """The mean IF of the manuscript that these leftovers would make."""
        if bp < SUBMISSION_FEE or ap == 0:
            return 0.0
        return self.papers[min(ap + bonus, STRONGEST)]

    def worth(self, duel: Duel, card: Card, turns: float) -> float:
        if card.kind == STAFF:
            return self.hire_worth(duel.lab, card, turns)
        if card.kind == REACTION:
            return self.reaction_worth(duel.rival, card, turns)
        if duel.lab.impact + card.gain_if >= GOAL:
            return WIN
        perk = float(card.perk_bp) * BP_WORTH + float(card.perk_ap) * AP_WORTH
        lasting = float(card.gain_bs) * BP_WORTH * turns + perk * min(float(card.perk_turns), turns)
        worth = float(card.gain_if) + float(card.gain_bp) * BP_WORTH + lasting
        if card.draw > 0:
            worth += CARD_WORTH * float(duel.draws_allowed(card)) * min(1.0, turns / 3)
        if card.cures:
            worth += self.cure_worth(duel.lab, turns)
        return worth + self.attack_worth(duel.rival, card, turns) if card.kind == ATTACK else worth

    def cure_worth(self, lab: Lab, turns: float) -> float:
        lost: i64 = 0
        for member in lab.staff.cards:
            lost += work_of(cured(member), lab.card(member)) - work_of(member, lab.card(member))
        if self.box.affliction_turns > 0:
            turns = min(turns, float(self.box.affliction_turns - 1))
        return float(lost) * AP_WORTH * turns

    def hire_worth(self, lab: Lab, card: Card, turns: float) -> float:
        if card.wage > 0 and lab.wages() + card.wage > lab.slots:
            return 0.0  # They would be fired again at the next payroll.
        a_turn = float(card.later_ap) * AP_WORTH - float(card.wage) * BP_WORTH
        if card.power != NONE:
            a_turn += POWER_WORTH
        return a_turn * (min(turns, float(card.stays - 1)) if card.stays > 0 else turns)

    def attack_worth(self, rival: Lab, card: Card, turns: float) -> float:
        if card.lose_bs >= rival.slots:
            return WIN
        worth = float(min(card.lose_if, rival.impact)) + float(card.lose_bs) * BP_WORTH * turns
        if card.harm == NONE:
            return worth
        lasts = self.box.affliction_turns
        if lasts > 0 and (card.harm == SICKEN or card.harm == DISTRACT):
            turns = min(turns, float(lasts))
        return worth + self.damage(rival, self.best_target(rival, card.harm), card.harm) * turns

    def damage(self, rival: Lab, member: i64, harm: i64) -> float:
        """What an attack on this member takes from the rival each turn."""
        card = rival.card(member)
        work = work_of(member, card)
        if harm == DISTRACT:
            lost = float(work - (work >> 1)) * AP_WORTH
        else:
            lost = float(work) * AP_WORTH + (POWER_WORTH if card.power != NONE else 0.0)
        return lost / 4 if turns_to_stay(member) > 0 else lost

    def best_target(self, rival: Lab, harm: i64) -> i64:
        best: i64 = -1
        most = -1.0
        for member in rival.staff.cards:
            if rival.is_target(member, harm):
                damage = self.damage(rival, member, harm)
                if damage > most:
                    best = member
                    most = damage
        return best

    def reaction_worth(self, rival: Lab, card: Card, turns: float) -> float:
        if card.trigger == PAPER:
            paper = self.papers[min(rival.work() + 1, STRONGEST)]
            # Those that wait for a good paper take about half of it.
            return paper if card.effect == DENY else 2.0 if card.effect == CITE else 1.8
        # The rest need the rival to draw and play the right card in time.
        chance = min(1.0, turns / 5)
        if card.trigger == CONFERENCE or card.trigger == GRANT:
            return 1.2 * chance
        if card.trigger == ATTACK:
            return 2.0 * chance
        hire = 2 * AP_WORTH * turns * chance
        return hire if card.effect == DENY else 1.5 * hire

    def pick_bid(self, lab: Lab) -> i64:
        """The highest bid that leaves the fee for a manuscript, or else the lowest."""
        best: i64 = 0
        for place in range(len(self.box.bids)):
            if self.box.bids[place] + SUBMISSION_FEE <= lab.bp:
                best = place
        return best

    def is_out_of_reach(self, lab: Lab, card: Card) -> bool:
        return self.shortfall(lab, card) > 4

    def shortfall(self, lab: Lab, card: Card) -> i64:
        """How far the lab is from affording a card."""
        return max(0, card.bp - lab.slots) + max(0, lab.ap_cost(card) - lab.ap)

    def is_stuck(self, lab: Lab) -> bool:
        """A rethink costs a card, so it takes at least three useless ones to pay."""
        useless: i64 = 0
        for number in lab.hand.cards:
            if self.is_out_of_reach(lab, self.box.cards[number]):
                useless += 1
        return useless >= 3

    def worst_card(self, lab: Lab) -> i64:
        worst: i64 = -1
        furthest: i64 = -1
        for number in lab.hand.cards:
            shortfall = self.shortfall(lab, self.box.cards[number])
            if shortfall >= furthest:
                worst = number
                furthest = shortfall
        return worst
