"""MMOIST explained as it is played."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from engine.guide import CardHelp, Guide, Line, Names, Shortcut, addressed
from engine.mmoist import cards, coaching
from engine.mmoist.rules import Duel
from engine.mmoist.story import papers_in_one_line, reaction_result
from engine.mmoist.text import amounts
from engine.mmoist.view import Lab, Reaction, Staff, Table, mean_impact
from engine.move import Move
from engine.view import Event, View
from engine.words import count, tally

if TYPE_CHECKING:
    from engine.mmoist.game import Mmoist

PLAYS_A_CARD = ("hire", "play", "set")  # kinds of move
QUESTIONS = {
    "payroll": "Payroll: pay your staff, or let someone go.",
    "hand limit": "Your hand is too full. Discard a card.",
    "main": "Play cards, then choose done.",
    "target": "{pending}: on whom?",
    "bid": "{pending}: how much will you bid?",
    "rethink": "Discard what you like, then draw one fewer.",
    "manuscript": "Submit a manuscript?",
}
BUTTON_LABELS = {
    "done": "End turn",
    "pay": "Pay wages",
    "submit": "Submit a paper",
    "pass": "End turn with no paper",
    "buy": "Buy a card",
    "draw": "Draw new cards",
}
PLAIN_REMARKS = {
    "rethink": "Play nothing this turn. Discard any cards, and draw one fewer.",
    "pass": "End your turn with no manuscript. Unspent BP and AP are lost.",
    "bid": "It takes the next hire who costs less than this.",
}


def wage_bill(lab: Lab) -> int:
    return sum(each.wage for each in lab.staff)


def work_a_turn(lab: Lab) -> int:
    return sum(each.ap for each in lab.staff)


def staff_label(member: Staff, name: str) -> str:
    def lasting(condition: str, turns: int | None) -> str:
        return f"{condition} {turns}" if turns else condition

    notes = [
        lasting("ill", member.turns_ill) if member.is_ill else "",
        lasting("distracted", member.turns_distracted) if member.is_distracted else "",
        f"stays {member.turns_to_stay}" if member.turns_to_stay else "",
    ]
    return f"{name} ({', '.join(filter(None, notes))})" if any(notes) else name


def reaction_label(reaction: Reaction) -> str:
    return f"{reaction.name or 'face down'} ({price(reaction.bp, reaction.ap)})"


def price(bp: int, ap: int) -> str:
    return amounts(BP=bp, AP=ap) or "free"


def odds_of(table: Table) -> str:
    odds = [f"{o.journal} {o.impact} IF {o.chance:.0%}" for o in table.odds if o.chance > 0]
    return ", ".join(odds)


def firing_could_help(view: View) -> bool:
    """Whether wages leave no BP for a manuscript, someone is paid for nothing, or firing began."""
    me: Lab = view.table.me
    if me.bp - wage_bill(me) < cards.SUBMISSION_FEE:
        return True
    if any(each.wage and not each.ap for each in me.staff):
        return True
    return any(event.kind == "fire" for event in view.events[-1:])


class LabGuide(Guide):
    asides = ("draw", "rejected")
    suspense = ("rejected", "accepted", "paper")
    surprises = ("paper",)
    judged = ("target",)
    drastic = ("fire", "rethink", "discard")
    stop = "payroll and paper"

    def __init__(self, game: Mmoist) -> None:
        self.box = game.box
        self.faces = {card.name: card for card in game.cards}
        self.cards_by_name = {card.name: card for card in game.box.cards}
        self._endings = tuple(map(game.parse_move, ("done", "submit", "pass")))
        self.discards = {str(each.card): each for each in game.all_moves if each.kind == "discard"}

    def goal(self) -> str:
        return (
            f"Be first to {cards.GOAL} IF (Impact Factor). Spend your budget (BP) on staff. Their "
            "work (AP) pays for cards, and what is left makes a manuscript, which costs 1 BP."
        )

    def position(self, view: View, names: Names) -> list[str]:
        table: Table = view.table
        hand = [f"{card.name} ({price(card.bp, card.ap)})" for card in table.me.hand]
        known = tally(card.name for card in table.opponent.hand)
        known = known and f", among them {known}"
        return [
            *self._lab(table.opponent, names[1 - view.seat], table.active != view.seat),
            f"  Hand: {count(table.opponent.hand_size, 'card')}{known}.",
            *self._lab(table.me, f"{names[view.seat]} (you)", table.active == view.seat),
            f"  Hand: {tally(hand) or 'empty'}.",
            f"Deck: {count(table.deck_size, 'card')}. Discards: {len(table.discards)}.",
        ]

    def _lab(self, lab: Lab, name: str, is_active: bool) -> list[str]:
        purse = f" Turn {lab.turn}, with {lab.bp} BP and {lab.ap} AP left." if is_active else ""
        staff = tally(staff_label(member, member.name) for member in lab.staff)
        work = work_a_turn(lab)
        wages = wage_bill(lab)
        perks = ", ".join(f"{perk.name} for {count(perk.turns, 'turn')}" for perk in lab.perks)
        lines = [
            f"{name}: {lab.impact} of {cards.GOAL} IF, a budget of {lab.slots} BS.{purse}",
            f"  Staff: {staff}; {work} AP a turn for {wages} BP." if staff else "  Staff: none.",
        ]
        if lab.reactions:
            lines.append(f"  Reactions: {', '.join(map(reaction_label, lab.reactions))}.")
        if perks:
            lines.append(f"  Perks: {perks}.")
        return lines

    def question(self, view: View) -> str:
        table: Table = view.table
        if table.step == "payroll" and all(move.kind != "pay" for move in view.moves):
            return "You cannot pay everyone. Let someone go."
        return QUESTIONS[table.step].format(pending=table.pending)

    def usual(self, view: View) -> Move | None:
        moves = [move for move in view.moves if move.kind != "rethink"]
        usual = [move for move in moves if move.kind in ("pay", "submit")]
        return next(iter(usual or moves), None) if usual or len(moves) == 1 else None

    def brisk_question(self, view: View) -> str:
        is_main = view.table.step == "main"
        return "Play cards, then end your turn." if is_main else self.question(view)

    def routine(self, view: View, stops: bool = False) -> Move | None:
        moves = view.moves
        if len(moves) == 1:
            return moves[0]
        if stops or not moves:
            return None
        if moves[0].kind == "pay" and not firing_could_help(view):
            return moves[0]
        # Only a reaction can make a paper worse than none.
        if moves[0].kind == "submit" and not view.table.opponent.reactions:
            return moves[0]
        return None

    def shortcuts(self, view: View) -> list[Shortcut]:
        table: Table = view.table
        if not (view.moves and table.step == "main" and coaching.can_submit(table.me)):
            return []
        done, submit, decline = self._endings
        worth = f"Strength {self.strength(table.me)}, about {mean_impact(table):.1f} IF."
        return [
            Shortcut("End turn and submit", worth, (done, submit)),
            Shortcut("End turn with no paper", "Unspent BP and AP are lost.", (done, decline)),
        ]

    def may_join(self, view: View, moves: Sequence[Move]) -> bool:
        """A rethink may also come with its first discard."""
        if [move.kind for move in moves] != ["rethink", "discard"]:
            return super().may_join(view, moves)
        return moves[0] in view.moves and any(moves[1].card == c.name for c in view.table.me.hand)

    def strength(self, lab: Lab) -> int:
        """The strength of a manuscript that a lab submitted now."""
        return lab.ap + self._power(lab, cards.STRENGTH)

    def leaves_no_fee(self, lab: Lab, name: str) -> bool:
        """Whether playing a card would leave a lab too few BP to submit a manuscript."""
        card = self.cards_by_name[name]
        return lab.bp - card.bp + card.gain_bp < cards.SUBMISSION_FEE

    def ap_cost(self, lab: Lab, name: str) -> int:
        """What a card costs a lab in AP, after its discounts."""
        card = self.cards_by_name[name]
        if card.kind != cards.ATTACK or not card.ap:
            return card.ap
        return max(0, card.ap - self._power(lab, cards.DISCOUNT))

    def _power(self, lab: Lab, power: int) -> int:
        well = [self.cards_by_name[each.name] for each in lab.staff if not each.is_ill]
        return sum(card.power_amount for card in well if card.power == power)

    def reason(self, view: View, move: Move, names: Names) -> str:
        return coaching.reason(view.table, move, self.cards_by_name.get(str(move.card)), self.box)

    def lesson(self, view: View) -> str:
        return coaching.lesson(view).text

    def story(
        self, events: Sequence[Event], names: Names, start: int = 0, you: int | None = None
    ) -> list[Line]:
        lines = []
        before = None
        for at, event in papers_in_one_line(events):
            text = addressed(event, names, you)
            if event.kind == "react" and before:
                reaction = self.cards_by_name[str(event.card)]
                text = f"{text.removesuffix('.')}: {reaction_result(reaction, before, names, you)}."
            gain = event.amount if event.kind in ("impact", "paper") else None
            lines.append(Line(start + at, event.seat, event.kind, text, event.card, gain or 0))
            before = event
        return lines

    def button_label(self, view: View, move: Move, names: Names) -> str:
        return BUTTON_LABELS.get(move.text) or super().button_label(view, move, names)

    def remark(self, view: View, move: Move, names: Names) -> str:
        table: Table = view.table
        me = table.me
        if move.kind in PLAYS_A_CARD:
            card = self.cards_by_name[str(move.card)]
            face = self.faces[str(move.card)]
            cost = price(card.bp, self.ap_cost(me, card.name))
            is_broke = self.leaves_no_fee(me, card.name)
            warning = " Leaves no BP for a manuscript." if is_broke else ""
            return f"{'From ' if card.is_bid else ''}{cost}. {face.text}{warning}"
        if move.card:
            return self.faces[move.card].text
        if move.kind == "pay":
            wages = wage_bill(me)
            work = work_a_turn(me)
            return f"{wages} of your {me.bp} BP, for {work} AP. Then you draw a card."
        if move.kind == "submit":
            return (
                f"1 BP and all your AP: {mean_impact(table):.1f} IF on average. {odds_of(table)}."
            )
        if move.kind == "done" and coaching.can_submit(me):
            return f"Go on to a manuscript, worth {mean_impact(table):.1f} IF on average."
        if move.kind == "done":
            return "End your turn. A manuscript would need 1 BP and some AP."
        if move.kind == "draw":
            return f"Draw {count(table.rethought - 1, 'card')}."
        if move.kind == "buy":
            return f"{self._duel(view).lab.draw_price()} BP."
        return PLAIN_REMARKS[move.kind]

    def cards(self, view: View) -> list[CardHelp]:
        held = Counter(card.name for card in view.table.me.hand)
        return [
            CardHelp(
                name,
                name,
                f"{face.kind.capitalize()}, {price(face.bp, face.ap)}. {face.text}",
                self.hindrance(view, name) if name in held else "",
            )
            for name, face in sorted(self.faces.items(), key=lambda pair: pair[0] not in held)
        ]

    def hindrance(self, view: View, name: str) -> str:
        """Why a card in hand cannot be played now, or nothing if it can."""
        table: Table = view.table
        if table.active != view.seat or table.step == "payroll":
            return "cards are played in your own turn, after payroll"
        if table.step != "main":
            return "another choice is being made"
        if any(move.card == name for move in view.moves):
            return ""
        card = self.cards_by_name[name]
        me = table.me
        ap = self.ap_cost(me, name)
        lacks = []
        if card.bp > me.bp:
            lacks.append(f"it costs {card.bp} BP and you have {me.bp}")
        if ap > me.ap:
            lacks.append(f"it costs {ap} AP and you have {me.ap}")
        if card.needs_staff > len(me.staff):
            lacks.append(f"it needs {card.needs_staff} staff and you have {len(me.staff)}")
        if card.kind == cards.REACTION and not lacks:
            return f"you have {cards.MOST_REACTIONS} reactions set, which is the most"
        return "; ".join(lacks) or "the opponent has nobody whom it could affect"

    def _duel(self, view: View) -> Duel:
        duel = view.sample(0)
        assert isinstance(duel, Duel)
        return duel
