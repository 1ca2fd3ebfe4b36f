"""MMOIST's cards as a bot reads them. Effects go by a deck file's words, where it has one."""

from typing import Any

from engine.mmoist import cards, view
from engine.mmoist.deck import EFFECTS, HARMS, POWERS, TRIGGERS
from engine.mmoist.text import KINDS, card_text
from engine.words import word_for

NUMBERS = (
    *("first_ap", "later_ap", "wage", "stays", "draw_for", "needs_staff", "least_if"),
    *("gain_if", "gain_bs", "gain_bp", "perk_bp", "perk_ap", "perk_turns", "lose_if", "lose_bs"),
    *("gain_ap", "draw"),
)


def face_of(card: cards.Card, box: cards.Box) -> view.Card:
    amounts: dict[Any, int] = {name: getattr(card, name) for name in NUMBERS}
    amounts |= {"student": card.is_student, "protected": card.is_protected, "bid": card.is_bid}
    amounts["cure"] = card.cures
    amounts[word_for(card.power, POWERS)] = card.power_amount
    amounts[word_for(card.harm, HARMS)] = amounts[word_for(card.effect, EFFECTS)] = 1
    effects = [view.Effect(kind, int(n)) for kind, n in amounts.items() if n and kind != "none"]
    when = word_for(card.trigger, TRIGGERS) if card.kind == cards.REACTION else None
    words = card_text(card, box)
    return view.Card(card.name, KINDS[card.kind], card.bp, card.ap, words, tuple(effects), when)
