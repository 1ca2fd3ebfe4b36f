"""MMOIST for learning."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from engine.features import NO_MOVE, Features, Rows
from engine.mmoist.cards import (
    BUY,
    CONFERENCE,
    CRANK,
    DISCOUNT,
    DONE,
    DRAW,
    GOAL,
    GRANT,
    MOST_DRAWS,
    NONE,
    PASS,
    PLAY,
    REACTION,
    RECRUIT,
    SCOUT,
    STAFF,
    STRENGTH,
    SUBMISSION_FEE,
    SUBMIT,
    Box,
)
from engine.mmoist.lab import Lab
from engine.mmoist.rules import Duel
from engine.mmoist.staff import is_ill, work_of
from engine.mmoist.state import BID, HAND_LIMIT, MAIN, OVER, PAYROLL, RETHINKING, TARGET
from engine.pile import empty
from engine.state import State

STRONGEST: Final[i64] = 200
LEAD_WORTH: Final = 0.01  # of each IF of lead at the end, where a win is 1
PRICES: Final[i64] = 8  # kinds of face-down reaction, told apart by what was paid


@final
class LabFeatures(Features):
    def __init__(self, start: Duel) -> None:
        super().__init__()
        box: Box = start.box
        self.box = box
        # In sixteenths of an IF
        self.papers = vec[i64]([int(16 * box.mean_impact(n, 0)) for n in range(STRONGEST + 1)])
        kinds = [card.kind for card in box.cards]
        self.first_reaction: i64 = kinds.index(REACTION) if REACTION in kinds else len(kinds)
        self.blank = Duel(
            start.game, start.luck, start.lab.copy(), start.rival.copy(), empty(), empty()
        )
        self.measure(start)

    def worth(self, state: State, seat: i64) -> float:
        assert isinstance(state, Duel)
        lead = state.lab_of(seat).impact - state.lab_of(1 - seat).impact
        return state.score(seat) + LEAD_WORTH * float(lead)

    def write(self, state: State, seat: i64, move: i64, rows: Rows) -> None:
        assert isinstance(state, Duel)
        box = self.box
        before = state.lab_of(seat)
        is_ending = move in (DONE, DRAW, SUBMIT, PASS)
        duel = state if move == NO_MOVE or is_ending else self.after(state, move, rows)
        me = duel.lab_of(seat)
        rival = duel.lab_of(1 - seat)
        is_mine = state.lab is before and state.step != OVER
        step = duel.step if is_mine and not is_ending else OVER
        draws: i64 = state.rethought - 1 if move == DRAW else i64(0)
        if move == BUY or (state.step == PAYROLL and duel.step != PAYROLL):
            draws = 1
        elif PLAY <= move < box.discard:
            draws = state.draws_allowed(box.cards[move - PLAY])

        self.write_lab(me, rows)
        self.write_lab(rival, rows)
        rows.put(GOAL + me.impact - rival.impact, 16)
        rows.put(me.turns, 16)
        rows.put(4 + me.turns + me.seat - box.turn_cap, 4)
        self.write_purse(me, step, is_mine and move != PASS, rows)
        rows.flag(is_mine and not is_ending)
        rows.flag(step == PAYROLL)
        rows.flag(step == HAND_LIMIT)
        rows.flag(step == RETHINKING)
        rows.flag(step == MAIN and not duel.has_played)
        rows.flag(step == MAIN and duel.can_buy())
        rows.flag(step == BID)
        rows.flags(1 << box.cards[duel.pending].harm >> 1 if step == TARGET else i64(0), 3)
        rows.put(draws, 2)
        rows.put(duel.rethought if step == RETHINKING else i64(0), 2)
        self.write_risks(state.lab_of(1 - seat), move, rows)
        self.write_cards(duel, me, step, rows)

    def after(self, state: Duel, move: i64, rows: Rows) -> Duel:
        """Makes the move where there is nothing to draw, and no reaction to meet."""
        trial = rows.scratch_like(self.blank)
        assert isinstance(trial, Duel)
        trial.copy_turn(state)
        trial.lab.become(state.lab)
        trial.rival.become(state.rival)
        trial.rival.reactions.clear()
        trial.discards.clear()
        trial.drawn = MOST_DRAWS
        trial.apply(move)
        return trial

    def paper(self, strength: i64) -> i64:
        return self.papers[min(strength, STRONGEST)]

    def write_lab(self, lab: Lab, rows: Rows) -> None:
        wages: i64 = 0
        work: i64 = 0
        best: i64 = 0
        idle: i64 = 0
        for member in lab.staff.cards:
            card = lab.card(member)
            wages += card.wage
            work += work_of(member, card)
            best = max(best, work_of(member, card))
            idle += card.wage * i64(is_ill(member))
        bonus = lab.power(STRENGTH)
        slots = lab.slots + i64(lab.slots < lab.ceiling)
        rows.put(lab.impact, 16)
        rows.put(lab.impact - 12, 8)
        rows.put(lab.impact - 20, 4)
        rows.put(lab.impact - 25, 2)
        rows.flag(lab.impact >= GOAL - 1)
        rows.flag(lab.impact >= GOAL or lab.slots == 0)
        rows.put(lab.slots, 8)
        rows.put(lab.ceiling - lab.slots, 8)
        rows.put(slots - wages + idle, 8)
        rows.put(5 - slots + wages - idle, 2)
        rows.put(wages, 4)
        rows.put(idle, 2)
        rows.put(work, 16)
        rows.put(min(work, 5), 4)
        rows.put(min(work, 10), 8)
        rows.put(min(work, 15), 8)
        rows.put(best, 4)
        rows.put(lab.staff.size(), 4)
        rows.put(min(lab.staff.size(), 5), 4)
        rows.put(bonus, 2)
        rows.put(lab.power(DISCOUNT), 8)
        rows.flag(lab.power(CRANK) > 0)
        rows.put(self.paper(work + bonus) * i64(work > 0), 64)
        rows.put(lab.perks.size(), 2)
        rows.put(lab.hand.size(), 4)

    def write_purse(self, me: Lab, step: i64, may_submit: bool, rows: Rows) -> None:
        bp, ap = (me.bp - me.wages(), me.work()) if step == PAYROLL else (me.bp, me.ap)
        can_submit = may_submit and bp >= SUBMISSION_FEE and ap > 0
        rows.flag(can_submit)
        rows.put(self.paper(ap + me.power(STRENGTH)) if can_submit else i64(0), 32)
        # Once the turn is ending, nothing is left of them but the manuscript.
        is_on = i64(step != OVER)
        rows.put(bp * is_on, 8)
        rows.put(min(bp, 4) * is_on, 4)
        rows.put(ap * is_on, 16)

    def write_risks(self, rival: Lab, move: i64, rows: Rows) -> None:
        """The rival's face-down reactions, and what the move has laid open to them."""
        box = self.box
        first = rows.blanks(PRICES)
        for place in range(rival.reactions.size()):
            bp = rival.prices.cards[place]
            costs_ap = box.cards[rival.reactions.cards[place]].ap > 0  # its price is public
            rows.add(first + (min(bp // 2, 1) if costs_ap else min(max(bp, 2), PRICES - 1)))
        rows.put(rival.shown.size(), 2)
        kind = i64(REACTION)
        power = i64(NONE)
        cost = i64(0)
        if PLAY <= move < box.discard:
            card = box.cards[move - PLAY]
            kind = card.kind
            power = card.power
            cost = card.bp
        is_watched = rival.reactions.size() > 0
        rows.put(cost if is_watched and kind == STAFF else i64(0), 4)
        rows.put(cost if is_watched and kind == CONFERENCE else i64(0), 2)
        rows.put(box.cards[move - PLAY].gain_if if is_watched and kind == GRANT else i64(0), 4)
        rows.flag(power == RECRUIT or power == SCOUT)

    def write_cards(self, duel: Duel, me: Lab, step: i64, rows: Rows) -> None:
        kinds = len(self.box.cards)
        held = rows.blanks(kinds)
        playable = rows.blanks(kinds)
        may_play = step != OVER and step != RETHINKING
        discount = duel.lab.power(DISCOUNT)
        for number in me.hand.cards:
            rows.add(held + number)
            if may_play and duel.can_play_with(self.box.cards[number], discount):
                rows.add(playable + number)
        first = rows.blanks(kinds - self.first_reaction)
        bids: i64 = 0
        for place in range(me.reactions.size()):
            rows.add(first + me.reactions.cards[place] - self.first_reaction)
            bids += (
                me.prices.cards[place] if self.box.cards[me.reactions.cards[place]].is_bid else 0
            )
        rows.put(bids, 4)
        rows.put(me.reactions.size(), 2)
