"""What a coach says in MMOIST: a lesson for a beginner, and what speaks for a move."""

from engine.mmoist import cards
from engine.mmoist.cards import Box, Card
from engine.mmoist.text import card_text, power_text
from engine.mmoist.view import Table, mean_impact
from engine.move import Move
from engine.view import View
from engine.words import sentences

LESSONS = {
    "payroll": "Wages come out of your BP before anything else. Someone who is ill or distracted "
    "may cost more than they give, and a paper needs 1 BP left over. Pay, or let someone go.",
    "hand limit": "Your hand is over its limit. Give up the card that you are least likely to use.",
    "target": "Choose whom it hits. Whoever supplies the most AP is usually the best target.",
    "bid": "Your rival sees the price, but not the card. It takes their next hire who costs less "
    "than your bid.",
    "rethink": "Discard the cards that you do not want. You draw one fewer than you discard.",
    "manuscript": "You have nothing more to play. Turn the AP that is left into a paper: it tries "
    "the best journal first, and falls until one accepts it.",
}
KIND_LESSONS = {
    "grant": "A grant brings money. Each Budget Slot (BS) is one more BP on every later turn.",
    "conference": "A conference is paid for with the work that would have gone into your paper. "
    "Weigh what it gives against the weaker paper.",
    "attack": "An attack hurts your rival's lab. Its AP come out of this turn's paper.",
    "reaction": "A reaction lies face down, and fires by itself when your rival does what it "
    "names. Your rival sees only what you paid.",
}


def lesson(view: View) -> str:
    """Teach the rule that matters most at this decision."""
    table: Table = view.table
    me = table.me
    if table.step != "main":
        return LESSONS.get(table.step, "")
    playable = [card for card in me.hand if any(move.card == card.name for move in view.moves)]
    can_hire = any(card.kind == "staff" for card in playable)
    if not me.staff and can_hire:
        return (
            f"You run a lab, and the first to {cards.GOAL} Impact Factor (IF) wins. Papers earn "
            "IF, and papers need staff. Hire someone: pick a card with a gold edge. Its coin is "
            "its price, in Budget Points (BP)."
        )
    if not me.staff:
        return (
            f"The first lab to {cards.GOAL} Impact Factor (IF) wins, and that takes staff. You "
            "cannot hire anyone yet, but your budget (BP) grows each turn. End your turn, or "
            "Rethink to swap the cards that you do not want."
        )
    if not me.impact:
        return (
            "Staff supply work: the blue Ability Points (AP). At the end of your turn, 1 BP turns "
            "all your AP into a paper, so keep 1 BP back. More AP reach better journals. When you "
            "have nothing left to play, your turn may end by itself."
        )
    others = [card.kind for card in playable if card.kind != "staff"]
    if others:
        return KIND_LESSONS[others[me.turn % len(others)]]
    if table.opponent.reactions:
        return (
            "Your rival's face-down card is a reaction. It may spoil a hire, a grant, a conference "
            "or a paper, and then it is gone. Its price is your only clue."
        )
    return (
        "Wages are paid for you at the start of each turn, and unspent BP and AP are lost at its "
        "end. Hire while you can still keep 1 BP for the paper."
    )


def reason(table: Table, move: Move, card: Card | None, box: Box) -> str:
    """Say what speaks for a move."""
    me = table.me
    if card is not None:
        return card_reason(table, move, card, box)
    has_paper = me.bp >= cards.SUBMISSION_FEE and me.ap > 0
    if move.kind in ("done", "submit") and has_paper:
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
