"""One player's side of the table."""

from typing import final

from librt.strings import BytesWriter, write_i64_le
from mypy_extensions import i64, mypyc_attr

from engine.mmoist.cards import ATTACK, CRANK, DISCOUNT, DISTRACT, SICKEN, STRENGTH, Box, Card
from engine.mmoist.staff import card_of, choice_of, is_distracted, is_ill, prospects, work_of
from engine.pile import Pile, Reader, empty, pile_of


@final
@mypyc_attr(acyclic=True)
class Lab:
    def __init__(
        self,
        box: Box,
        seat: i64,
        hand: Pile,
        shown: Pile,
        staff: Pile,
        reactions: Pile,
        prices: Pile,
        perks: Pile,
    ) -> None:
        self.box = box
        self.seat: i64 = seat
        self.impact: i64 = 0
        self.slots: i64 = 0
        self.ceiling: i64 = 0
        self.bp: i64 = 0
        self.ap: i64 = 0
        self.turns: i64 = 0
        self.hand = hand  # sorted
        self.shown = shown  # sorted: the part of the hand that the opponent knows of
        self.staff = staff  # sorted members
        self.reactions = reactions  # oldest first
        self.prices = prices  # the BP paid for each reaction
        self.perks = perks  # sorted: a conference's card once for each turn that it still helps

    def copy(self) -> "Lab":
        twin = Lab(
            self.box,
            self.seat,
            self.hand.copy(),
            self.shown.copy(),
            self.staff.copy(),
            self.reactions.copy(),
            self.prices.copy(),
            self.perks.copy(),
        )
        twin.impact = self.impact
        twin.slots = self.slots
        twin.ceiling = self.ceiling
        twin.bp = self.bp
        twin.ap = self.ap
        twin.turns = self.turns
        return twin

    def become(self, other: "Lab") -> None:
        """Like `copy`, but into a lab that exists, which is quicker."""
        self.seat = other.seat
        self.impact = other.impact
        self.slots = other.slots
        self.ceiling = other.ceiling
        self.bp = other.bp
        self.ap = other.ap
        self.turns = other.turns
        self.hand.become(other.hand)
        self.shown.become(other.shown)
        self.staff.become(other.staff)
        self.reactions.become(other.reactions)
        self.prices.become(other.prices)
        self.perks.become(other.perks)

    def snapshot(self) -> list[list[int]]:
        piles = [self.hand, self.shown, self.staff, self.reactions, self.prices, self.perks]
        numbers: list[int] = [self.impact, self.slots, self.ceiling, self.bp, self.ap, self.turns]
        return [numbers] + [pile.to_list() for pile in piles]

    def write(self, writer: BytesWriter) -> None:
        write_i64_le(writer, self.seat)
        self.hand.write(writer)
        self.shown.write(writer)
        self.staff.write(writer)
        self.reactions.write(writer)
        self.prices.write(writer)
        self.perks.write(writer)
        write_i64_le(writer, self.impact)
        write_i64_le(writer, self.slots)
        write_i64_le(writer, self.ceiling)
        write_i64_le(writer, self.bp)
        write_i64_le(writer, self.ap)
        write_i64_le(writer, self.turns)

    def card(self, member: i64) -> Card:
        return self.box.cards[card_of(member)]

    def wages(self) -> i64:
        total: i64 = 0
        for member in self.staff.cards:
            total += self.card(member).wage
        return total

    def work(self) -> i64:
        """The AP that the staff supply at payroll."""
        total: i64 = 0
        for member in self.staff.cards:
            total += work_of(member, self.card(member))
        return total

    def power(self, power: i64) -> i64:
        """How much of a field's power the staff give. Cranks do not add up."""
        total: i64 = 0
        for member in self.staff.cards:
            card = self.card(member)
            amount = card.power_amount * i64((card.power == power) & (not is_ill(member)))
            total = max(total, amount) if power == CRANK else total + amount
        return total

    def strength(self) -> i64:
        """The strength of a manuscript submitted now."""
        return self.ap + self.power(STRENGTH)

    def ap_cost(self, card: Card) -> i64:
        if card.kind != ATTACK:
            return card.ap
        return max(0, card.ap - self.power(DISCOUNT))

    def draw_price(self) -> i64:
        """What the cheapest assistant who is well asks for a card, or 0 with none."""
        price: i64 = 0
        for member in self.staff.cards:
            asked = self.card(member).draw_for
            if asked > 0 and not is_ill(member) and (price == 0 or asked < price):
                price = asked
        return price

    def is_target(self, member: i64, harm: i64) -> bool:
        card = self.card(member)
        if card.is_protected:
            return False
        if harm == SICKEN:
            return not is_ill(member)
        if harm == DISTRACT:
            return not is_distracted(member) and work_of(member, card) > 0
        return True

    def has_target(self, harm: i64) -> bool:
        for member in self.staff.cards:
            if self.is_target(member, harm):
                return True
        return False

    def release(self, choice: i64, best: bool) -> i64:
        """Take out the member whom `chosen` gives."""
        member = self.chosen(choice, best)
        self.staff.remove(member)
        return member

    def chosen(self, choice: i64, best: bool) -> i64:
        """Find a member by card and condition.

        Members who differ only in their countdowns are one choice, so the chooser gets the one
        that they would want: an attacker the best, an employer the worst.
        """
        found: i64 = -1
        for member in self.staff.cards:
            if choice_of(member) == choice and (
                found < 0 or (prospects(member) > prospects(found)) == best
            ):
                found = member
        return found

    def show_and_remove(self, card: i64) -> None:
        """A card leaves the hand face up."""
        self.hand.remove(card)
        self.shown.remove(card)

    def fits_price(self, card: Card, bp: i64, ap: i64) -> bool:
        """Whether a reaction could have been set for this price."""
        return card.ap == ap and (bp in self.box.bids if card.is_bid else card.bp == bp)


def restore_lab(box: Box, seat: i64, snapshot: list[list[int]]) -> Lab:
    hand, shown, staff, reactions, prices, perks = [pile_of(cards) for cards in snapshot[1:]]
    lab = Lab(box, seat, hand, shown, staff, reactions, prices, perks)
    lab.impact, lab.slots, lab.ceiling, lab.bp, lab.ap, lab.turns = snapshot[0]
    return lab


def read_lab(box: Box, reader: Reader) -> Lab:
    seat = reader.number()
    hand, shown, staff, reactions, prices, perks = [reader.pile() for _ in range(6)]
    lab = Lab(box, seat, hand, shown, staff, reactions, prices, perks)
    lab.impact, lab.slots, lab.ceiling = reader.number(), reader.number(), reader.number()
    lab.bp, lab.ap, lab.turns = reader.number(), reader.number(), reader.number()
    return lab


def new_lab(box: Box, seat: i64) -> Lab:
    """The second player starts a Budget Slot ahead."""
    lab = Lab(box, seat, empty(), empty(), empty(), empty(), empty(), empty())
    lab.slots = 1 + seat
    lab.ceiling = box.ceiling
    return lab
