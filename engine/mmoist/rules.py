"""The rules of MMOIST, in the order of a turn."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, SupportsIndex, final

from mypy_extensions import i64, u64

from engine.chance import Luck, to_seed
from engine.mmoist.cards import (
    ATTACK,
    BUDGET,
    BUY,
    CITE,
    COPY,
    CRANK,
    DENY,
    DISCOUNT,
    DISMISS,
    DONE,
    DRAW,
    GOAL,
    HALVE,
    MOST_DRAWS,
    MOST_REACTIONS,
    NONE,
    OPENING_HAND,
    PAPER,
    PASS,
    PAY,
    PLAY,
    REACTION,
    RECRUIT,
    RETHINK,
    SCOUT,
    SICKEN,
    STAFF,
    STEAL,
    SUBMISSION_FEE,
    SUBMIT,
    Box,
    Card,
)
from engine.mmoist.lab import Lab, new_lab, read_lab, restore_lab
from engine.mmoist.staff import (
    GONE,
    a_turn_later,
    card_of,
    choice_of,
    cured,
    distracted,
    newcomer,
    sickened,
)
from engine.mmoist.state import (
    BID,
    HAND_LIMIT,
    MAIN,
    MANUSCRIPT,
    OVER,
    PAYROLL,
    RETHINKING,
    TARGET,
    Position,
)
from engine.pile import Choices, Reader, empty, pile_of
from engine.state import NOBODY, State, explain

if TYPE_CHECKING:
    from engine.game import Game

NO_CARD: Final[i64] = -1
MOST_JOURNALS: Final[i64] = 32

# Kinds of event, which `text` puts into words
BEGINS: Final[i64] = 0
FIRES: Final[i64] = 1
PAYS: Final[i64] = 2
DRAWS: Final[i64] = 3
DISCARDS: Final[i64] = 4
RESHUFFLES: Final[i64] = 5
RETHINKS: Final[i64] = 6
BUYS: Final[i64] = 7
HIRES: Final[i64] = 8
PLAYS: Final[i64] = 9
SETS: Final[i64] = 10
REACTS: Final[i64] = 11
TURNS_UP: Final[i64] = 12
SUFFERS: Final[i64] = 13
RECOVERS: Final[i64] = 14
LOSES_VISITOR: Final[i64] = 15
GAINS_IF: Final[i64] = 16
GAINS_BS: Final[i64] = 17
GAINS_BP: Final[i64] = 18
SUBMITS: Final[i64] = 19
IS_REJECTED: Final[i64] = 20
IS_ACCEPTED: Final[i64] = 21
ENDS: Final[i64] = 22
GAINS_AP: Final[i64] = 23


@final
class Duel(Position):
    """A game of MMOIST in progress."""

    def copy(self) -> State:
        lab = self.lab.copy()
        rival = self.rival.copy()
        twin = Duel(self.game, self.luck, lab, rival, self.deck.copy(), self.discards.copy())
        twin.copy_turn(self)
        return twin

    # The choices at each step

    def list_moves(self, choices: Choices) -> None:
        lab = self.lab
        box = self.box
        step = self.step
        if step == MAIN:
            self.list_plays(choices)
        elif step == PAYROLL:
            choices.add_if(PAY, lab.wages() <= lab.bp)
            for member in lab.staff.cards:
                choices.add_once(box.fire + choice_of(member))
        elif step == MANUSCRIPT:
            choices.add(SUBMIT)
            choices.add(PASS)
        elif step == TARGET:
            harm = box.cards[self.pending].harm
            for member in self.rival.staff.cards:
                if self.rival.is_target(member, harm):
                    choices.add_once(box.target + choice_of(member))
        elif step == BID:
            for place in range(len(box.bids)):
                if box.bids[place] <= lab.bp:
                    choices.add(box.bid + place)
        else:
            if self.rethought > 0:
                choices.add(DRAW)
            for card in lab.hand.cards:
                choices.add_once(box.discard + card)

    def list_plays(self, choices: Choices) -> None:
        lab = self.lab
        last = NO_CARD
        discount = lab.power(DISCOUNT)
        for card in lab.hand.cards:
            is_playable = self.can_play_with(self.box.cards[card], discount)
            choices.add_if(PLAY + card, is_playable & (card != last))
            last = card
        if self.can_buy():
            choices.add(BUY)
        choices.add(DONE)
        choices.add_if(RETHINK, (not self.has_played) & (lab.hand.size() > 0))

    def can_play(self, card: Card) -> bool:
        return self.can_play_with(card, self.lab.power(DISCOUNT) if card.kind == ATTACK else 0)

    def can_play_with(self, card: Card, discount: i64) -> bool:
        """`&` stands for `and`, since it gives the processor no branch to guess wrongly."""
        lab = self.lab
        can_afford = (card.bp <= lab.bp) & (card.ap - discount * i64(card.kind == ATTACK) <= lab.ap)
        has_room = (card.kind != REACTION) | (lab.reactions.size() < MOST_REACTIONS)
        is_playable = can_afford & has_room & (card.needs_staff <= lab.staff.size())
        if is_playable & (card.harm != NONE):
            return self.rival.has_target(card.harm)
        return is_playable

    def can_buy(self) -> bool:
        lab = self.lab
        if not self.box.has_assistants or self.has_bought:
            return False
        return 0 < lab.draw_price() <= lab.bp and lab.hand.size() < self.box.hand_limit

    def apply(self, move: i64) -> None:
        box = self.box
        if move >= box.discard:
            if move < box.fire:
                self.discard(move - box.discard)
            elif move < box.target:
                self.fire(move - box.fire)
            elif move < box.bid:
                self.strike(move - box.target)
            else:
                self.set_reaction(self.pending, box.bids[move - box.bid])
        elif move >= PLAY:
            self.play_card(move - PLAY)
        elif move == PAY:
            self.pay()
        elif move == DONE:
            self.offer_manuscript()
        elif move == RETHINK:
            self.announce(RETHINKS, self.lab.seat)
            self.step = RETHINKING
        elif move == DRAW:
            self.finish_rethink()
        elif move == SUBMIT:
            self.submit()
        elif move == BUY:
            self.buy()
        else:
            self.end_turn()

    # Budget and payroll

    def begin_turn(self) -> None:
        lab = self.lab
        self.to_move = lab.seat
        self.has_played = self.has_bought = False
        self.drawn = 0
        lab.turns += 1
        if lab.slots < lab.ceiling:
            lab.slots += 1
        lab.bp = lab.slots
        if lab.perks.size() > 0:
            lab.bp += self.perk_bp()
        self.announce(BEGINS, lab.seat, 0, lab.turns, lab.bp)
        self.go_to_payroll()

    def go_to_payroll(self) -> None:
        if self.lab.staff.size() > 0:
            self.step = PAYROLL
        else:
            self.pay()

    def fire(self, choice: i64) -> None:
        card = card_of(self.lab.release(choice, False))
        self.discards.put(card)
        self.announce(FIRES, self.lab.seat, card)
        self.go_to_payroll()

    def pay(self) -> None:
        lab = self.lab
        wages = lab.wages()
        lab.bp -= wages
        lab.ap = lab.work()
        if lab.perks.size() > 0:
            lab.ap += self.spend_perks()
        if lab.staff.size() > 0 or lab.ap > 0:
            self.announce(PAYS, lab.seat, 0, wages, lab.ap)
        self.draw(lab)
        self.check_hand_limit()

    def perk_bp(self) -> i64:
        total: i64 = 0
        last = NO_CARD
        for card in self.lab.perks.cards:
            if card != last:
                total += self.box.cards[card].perk_bp
            last = card
        return total

    def spend_perks(self) -> i64:
        """Use up a turn of each perk, and return the AP that they give."""
        total: i64 = 0
        last = NO_CARD
        for card in self.lab.perks.copy().cards:
            if card != last:
                total += self.box.cards[card].perk_ap
                self.lab.perks.remove(card)
            last = card
        return total

    # Drawing and discarding

    def top_card(self) -> i64:
        if self.deck.size() == 0:
            if self.discards.size() == 0:
                return NO_CARD
            self.deck, self.discards = self.discards, self.deck
            self.shuffle()
            self.announce(RESHUFFLES, self.lab.seat, 0, self.deck.size())
        return self.deck.take()

    def shuffle(self) -> None:
        self.deck.shuffle(self.luck.shuffler(self.shuffles))
        self.shuffles += 1

    def draw(self, lab: Lab) -> None:
        card = self.top_card()
        if card != NO_CARD:
            lab.hand.file(card)
            self.confide(1 << lab.seat, DRAWS, lab.seat, card, 0, 0)

    def check_hand_limit(self) -> None:
        self.step = HAND_LIMIT if self.lab.hand.size() > self.box.hand_limit else MAIN

    def discard(self, card: i64) -> None:
        self.lab.show_and_remove(card)
        self.discards.put(card)
        self.announce(DISCARDS, self.lab.seat, card)
        if self.step == RETHINKING:
            self.rethought += 1
        else:
            self.check_hand_limit()

    def finish_rethink(self) -> None:
        for _ in range(self.rethought - 1):
            self.draw(self.lab)
        self.rethought = 0
        self.offer_manuscript()

    def buy(self) -> None:
        price = self.lab.draw_price()
        self.lab.bp -= price
        self.has_played = self.has_bought = True
        self.announce(BUYS, self.lab.seat, 0, price)
        self.draw(self.lab)

    # Playing cards

    def play_card(self, number: i64) -> None:
        lab = self.lab
        card = self.box.cards[number]
        if card.is_bid:
            self.step = BID
            self.pending = number
            return
        if card.kind == REACTION:
            self.set_reaction(number, card.bp)
            return
        ap = lab.ap_cost(card)
        lab.bp -= card.bp
        lab.ap -= ap
        lab.show_and_remove(number)
        self.has_played = True
        if card.kind == STAFF:
            self.announce(HIRES, lab.seat, number, card.bp)
            self.hire(number, card)
            return
        self.discards.put(number)
        self.announce(PLAYS, lab.seat, number, card.bp, ap)
        answer = self.react(card.kind, 0)
        if answer == DENY:
            return
        if card.kind == ATTACK:
            self.attack(number, card)
            return
        self.reward(lab, number, card)
        if answer == COPY and self.step != OVER:
            self.reward(self.rival, number, card)

    def hire(self, number: i64, card: Card) -> None:
        answer = self.react(STAFF, card.bp)
        if answer == DENY:
            self.discards.put(number)
        elif answer == STEAL:
            self.rival.staff.file(newcomer(number, card.stays))
        else:
            self.lab.staff.file(newcomer(number, card.stays))
            self.lab.ap += card.first_ap
            if card.power == BUDGET:
                self.gain_slots(self.lab, card.power_amount)
            elif card.power == RECRUIT or card.power == SCOUT:
                self.turn_up(card.power, card.power_amount)

    def turn_up(self, power: i64, most: i64) -> None:
        # Those passed over are held aside, so that a reshuffle cannot bring them up again.
        passed_over = empty()
        for _ in range(most):
            number = self.top_card()
            if number == NO_CARD:
                break
            card = self.box.cards[number]
            is_wanted = card.is_student if power == RECRUIT else card.kind != STAFF
            self.announce(TURNS_UP, self.lab.seat, number, 1 if is_wanted else 0)
            if is_wanted:
                self.lab.hand.file(number)
                self.lab.shown.file(number)
                break
            passed_over.put(number)
        self.discards.put_all(passed_over)

    def reward(self, lab: Lab, number: i64, card: Card) -> None:
        self.gain_slots(lab, card.gain_bs)
        if card.gain_bp > 0:
            lab.bp += card.gain_bp
            self.announce(GAINS_BP, lab.seat, 0, card.gain_bp, lab.bp)
        if card.gain_ap > 0 and lab is self.lab:
            lab.ap += card.gain_ap
            self.announce(GAINS_AP, lab.seat, 0, card.gain_ap, lab.ap)
        if card.cures:
            self.cure(lab)
        for _ in range(self.draws_allowed(card)):
            self.drawn += 1
            self.draw(lab)
        while lab.perks.remove(number):
            pass
        for _ in range(card.perk_turns):
            lab.perks.file(number)
        self.gain_impact(lab, card.gain_if)

    def draws_allowed(self, card: Card) -> i64:
        return min(card.draw, MOST_DRAWS - self.drawn)

    def cure(self, lab: Lab) -> None:
        before = lab.staff
        lab.staff = empty()
        for member in before.cards:
            lab.staff.file(cured(member))
            if cured(member) != member:
                self.announce(RECOVERS, lab.seat, card_of(member))

    def attack(self, number: i64, card: Card) -> None:
        self.gain_impact(self.rival, -card.lose_if)
        self.gain_slots(self.rival, -card.lose_bs)
        if self.step != OVER:
            self.reward(self.lab, number, card)
        if card.harm != NONE and self.step != OVER:
            self.step = TARGET
            self.pending = number

    def strike(self, choice: i64) -> None:
        rival = self.rival
        harm = self.box.cards[self.pending].harm
        member = rival.release(choice, True)
        if harm == DISMISS:
            self.discards.put(card_of(member))
        elif harm == SICKEN:
            rival.staff.file(sickened(member, self.box.affliction_turns))
        else:
            rival.staff.file(distracted(member, self.box.affliction_turns))
        self.announce(SUFFERS, rival.seat, card_of(member), harm)
        self.step = MAIN
        self.pending = 0

    # Reactions

    def set_reaction(self, number: i64, price: i64) -> None:
        lab = self.lab
        ap = self.box.cards[number].ap
        lab.bp -= price
        lab.ap -= ap
        lab.hand.remove(number)
        lab.reactions.put(number)
        lab.prices.put(price)
        self.has_played = True
        self.step = MAIN
        self.pending = 0
        self.confide(1 << lab.seat, SETS, lab.seat, number, price, ap)
        if lab.shown.size() > 0:
            self.doubt_shown_reactions(price, ap)

    def doubt_shown_reactions(self, bp: i64, ap: i64) -> None:
        """Any known card that fits the price may be the one just set, so it is known no more."""
        last = NO_CARD
        for number in self.lab.shown.copy().cards:
            card = self.box.cards[number]
            if number != last and card.kind == REACTION and self.lab.fits_price(card, bp, ap):
                self.lab.shown.remove(number)
            last = number

    def react(self, trigger: i64, size: i64) -> i64:
        """Fire the rival's oldest reaction that fits, and return its effect, or `NONE`.

        `size` is a hire's cost, or a paper's IF.
        """
        rival = self.rival
        for place in range(rival.reactions.size()):
            number = rival.reactions.cards[place]
            card = self.box.cards[number]
            if card.trigger != trigger or size < card.least_if:
                continue
            if card.is_bid and size >= rival.prices.cards[place]:
                continue
            self.discards.put(rival.reactions.take_at(place))
            rival.prices.take_at(place)
            self.announce(REACTS, rival.seat, number)
            return card.effect
        return NONE

    # The manuscript

    def offer_manuscript(self) -> None:
        if self.lab.bp >= SUBMISSION_FEE and self.lab.ap > 0:
            self.step = MANUSCRIPT
        else:
            self.end_turn()

    def submit(self) -> None:
        lab = self.lab
        box = self.box
        strength = lab.strength()
        crank = lab.power(CRANK)
        lab.bp -= SUBMISSION_FEE
        lab.ap = 0
        self.announce(SUBMITS, lab.seat, 0, strength)
        occasion = (2 * lab.turns + lab.seat) * MOST_JOURNALS
        for place in range(len(box.journals)):
            journal = box.journals[place]
            needed = box.strength_at(place, strength, crank)
            roll = self.luck.roll_for(occasion + place, journal.difficulty, needed)
            if roll <= needed:
                self.announce(IS_ACCEPTED, lab.seat, place, roll, needed)
                self.publish(journal.impact)
                break
            self.announce(IS_REJECTED, lab.seat, place, roll, needed)
        if self.step != OVER:
            self.end_turn()

    def publish(self, impact: i64) -> None:
        answer = self.react(PAPER, impact)
        if answer != DENY:
            self.gain_impact(self.lab, (impact + 1) >> 1 if answer == HALVE else impact)
        if answer == CITE and self.step != OVER:
            self.gain_impact(self.rival, impact >> 1)

    # Scoring, and the end

    def gain_impact(self, lab: Lab, amount: i64) -> None:
        amount = max(amount, -lab.impact)
        if amount != 0:
            lab.impact += amount
            self.announce(GAINS_IF, lab.seat, 0, amount, lab.impact)
            if lab.impact >= GOAL:
                self.end_game()

    def gain_slots(self, lab: Lab, amount: i64) -> None:
        amount = max(amount, -lab.slots)
        if amount != 0:
            lab.slots += amount
            if self.box.ceiling_moves:
                lab.ceiling += amount
            self.announce(GAINS_BS, lab.seat, 0, amount, lab.slots)
            if lab.slots == 0:
                self.end_game()

    def end_turn(self) -> None:
        lab = self.lab
        lab.bp = lab.ap = 0
        if self.box.has_visitors or self.box.affliction_turns > 0:
            self.age_staff()
        if lab.seat == 1 and lab.turns >= self.box.turn_cap:
            self.end_game()
        else:
            self.lab = self.rival
            self.rival = lab
            self.begin_turn()

    def age_staff(self) -> None:
        lab = self.lab
        before = self.lab.staff
        lab.staff = empty()
        for member in before.cards:
            aged = a_turn_later(member)
            if aged == GONE:
                self.discards.put(card_of(member))
                self.announce(LOSES_VISITOR, lab.seat, card_of(member))
                continue
            lab.staff.file(aged)
            if choice_of(aged) != choice_of(member):
                self.announce(RECOVERS, lab.seat, card_of(member))

    def end_game(self) -> None:
        self.step = OVER
        self.to_move = NOBODY
        winner = self.lab if self.score(self.lab.seat) > 0 else self.rival
        loser = self.lab_of(1 - winner.seat)
        self.announce(ENDS, winner.seat, loser.slots, winner.impact, loser.impact)


explain(Duel)


def deal(game: Game, box: Box, seed: SupportsIndex) -> Duel:
    deck = box.deck.copy()
    duel = Duel(game, Luck(to_seed(seed)), new_lab(box, 0), new_lab(box, 1), deck, empty())
    duel.shuffle()
    for _ in range(OPENING_HAND):
        duel.lab.hand.file(deck.take())
        duel.rival.hand.file(deck.take())
    duel.begin_turn()
    return duel


def restore(game: Game, box: Box, snapshot: Any) -> Duel:
    lab = restore_lab(box, snapshot["seat"], snapshot["labs"][0])
    rival = restore_lab(box, 1 - lab.seat, snapshot["labs"][1])
    deck, discards = [pile_of(cards) for cards in snapshot["piles"]]
    duel = Duel(game, Luck(to_seed(snapshot["luck"])), lab, rival, deck, discards)
    duel.to_move, duel.shuffles, duel.step, duel.pending, duel.rethought = snapshot["turn"]
    duel.has_played, duel.has_bought = snapshot["flags"]
    duel.drawn = snapshot.get("drawn", 0)
    return duel


def from_bytes(game: Game, box: Box, data: bytes) -> Duel:
    reader = Reader(data)
    luck = Luck(u64(reader.number()) << 32 | u64(reader.number()))
    lab = read_lab(box, reader)
    rival = read_lab(box, reader)
    duel = Duel(game, luck, lab, rival, reader.pile(), reader.pile())
    duel.read_turn(reader)
    return duel
