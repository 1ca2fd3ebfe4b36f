"""What a coach says in MMOIST: a lesson for a beginner, and what speaks for a move."""

from typing import NamedTuple

from engine.mmoist import cards
from engine.mmoist.cards import Box, Card
from engine.mmoist.text import card_text, power_text
from engine.mmoist.view import Lab, Table, mean_impact
from engine.move import Move
from engine.view import View
from engine.words import sentences


class Lesson(NamedTuple):
    text: str
    about: str = ""
    """The part of the table that it explains."""
    card: str | None = None
    """The card in hand that it explains."""


LESSONS = {
    "payroll": Lesson(
        "Wages come out of your BP first, and a paper needs 1 BP left over. Pay, or let go of "
        "someone who costs more than they give.",
        "staff",
    ),
    "hand limit": Lesson("Your hand is too full. Give up the card that you need least.", "hand"),
    "target": Lesson("Choose whom it hits. Whoever supplies the most AP is often best.", "rival"),
    "bid": Lesson(
        "Your rival sees the price, but not the card. It takes their next hire who costs less "
        "than your bid.",
        "purse",
    ),
    "rethink": Lesson("Discard what you do not want. You draw one fewer than you discard.", "hand"),
    "manuscript": Lesson(
        "Turn the AP that is left into a paper. It tries the best journal first, and falls until "
        "one accepts it.",
        "paper",
    ),
}
KIND_LESSONS = {
    "grant": "A grant brings money. Each Budget Slot (BS) is one more BP on every later turn.",
    "conference": "A conference is paid for with work that would have gone into your paper. "
    "Weigh what it gives against the weaker paper.",
    "attack": "An attack hurts your rival's lab. Its AP come out of this turn's paper.",
    "reaction": "A reaction lies face down, and fires by itself when your rival does what it "
    "names. Your rival sees only what you paid.",
}


def can_submit(lab: Lab) -> bool:
    return lab.bp >= cards.SUBMISSION_FEE and lab.ap > 0


def lesson(view: View) -> Lesson:
    """Teach the rule that matters most at this decision."""
    table: Table = view.table
    me = table.me
    if table.step != "main":
        return LESSONS.get(table.step, Lesson(""))
    playable = [card for card in me.hand if any(move.card == card.name for move in view.moves)]
    hires = [card for card in playable if card.kind == "staff"]
    if not me.staff and hires:
        return Lesson(
            f"First to {cards.GOAL} Impact Factor (IF) wins. Papers earn IF, and need staff, so "
            "hire someone. You pay for them in Budget Points (BP).",
            "card",
            hires[0].name,
        )
    if not me.staff:
        return Lesson(
            f"First to {cards.GOAL} Impact Factor (IF) wins, and that takes staff. You cannot "
            "hire yet, but your Budget Points (BP) grow each turn.",
            "purse",
        )
    if not me.impact:
        return Lesson(
            "Staff supply Ability Points (AP). As your turn ends, 1 BP turns all your AP into a "
            "paper, so keep 1 BP back. More AP reach better journals.",
            "paper",
        )
    others = [card for card in playable if card.kind != "staff"]
    if others:
        card = others[me.turn % len(others)]
        return Lesson(KIND_LESSONS[card.kind], "card", card.name)
    if table.opponent.reactions:
        return Lesson(
            "Your rival's face-down card is a reaction. It may spoil one hire, grant, conference "
            "or paper. Its price is your only clue.",
            "reaction",
        )
    return Lesson(
        "Wages are paid for you as each turn starts, and unspent BP and AP are lost as it ends. "
        "Hire while you can keep 1 BP for the paper.",
        "purse",
    )


def reason(table: Table, move: Move, card: Card | None, box: Box) -> str:
    """Say what speaks for a move."""
    me = table.me
    if card is not None:
        return card_reason(table, move, card, box)
    if move.kind in ("done", "submit") and can_submit(me):
        return f"Your {me.ap} AP make a paper worth about {mean_impact(table):.1f} IF."
    return {
        "pay": f"It keeps staff who supply {sum(each.ap for each in me.staff)} AP.",
        "done": "It keeps your cards for a later turn.",
        "pass": "With no paper, your rival has nothing to react to.",
        "rethink": "It swaps cards that are of little use now for new ones.",
        "draw": "It keeps the rest of your hand.",
        "buy": "It turns spare BP into another card.",
        "bid": f"It takes a hire who costs less than {move.text.split()[-1]} BP.",
    }.get(move.kind, "")


def card_reason(table: Table, move: Move, card: Card, box: Box) -> str:
    if move.kind == "hire":
        work = f"it adds {card.later_ap} AP to each later turn, for a wage of {card.wage} BP"
        return sentences([work, power_text(card, box)])
    if move.kind == "fire":
        return f"It frees {card.wage} BP on this turn and each later one."
    if move.kind == "target":
        work_lost = max(each.ap for each in table.opponent.staff if each.name == card.name)
        return f"They supply {work_lost} AP a turn to your rival."
    if move.kind == "discard":
        return "It keeps the cards that you can make more of."
    return card_text(card, box)
