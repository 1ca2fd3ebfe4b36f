"""Turns a MMOIST deck file and the options into a box of cards, or lists what is wrong."""

from collections.abc import Mapping
from typing import NamedTuple

from engine.entry import Entry
from engine.mmoist import cards
from engine.mmoist.cards import Box, Card, Journal
from engine.mmoist.rules import MOST_JOURNALS
from engine.options import Value

MOST_CARDS = 5000
COLOURS = ("blue", "red", "green", "white", "cyan", "magenta", "yellow")
DRAWINGS = (
    *("undergrad", "msc", "phd", "postdoc", "scientist", "technician", "visitor", "assistant"),
    *("staff", "workshop", "conference", "talk", "pittance", "windfall", "cheque", "grant"),
    *("job", "fabricate", "explosion", "illness", "distract", "attack", "referee", "cite"),
    *("shredder", "stowaway", "grounded", "padlock", "freeze", "magnet", "reaction"),
)
"""What a card's `art` may name."""
POWERS = {
    "none": cards.NONE,
    "budget": cards.BUDGET,
    "discount": cards.DISCOUNT,
    "strength": cards.STRENGTH,
    "recruit": cards.RECRUIT,
    "scout": cards.SCOUT,
    "crank": cards.CRANK,
}
ACTIONS = {"conference": cards.CONFERENCE, "grant": cards.GRANT, "attack": cards.ATTACK}
HARMS = {
    "none": cards.NONE,
    "discard": cards.DISMISS,
    "ill": cards.SICKEN,
    "distracted": cards.DISTRACT,
}
TRIGGERS = {
    "paper": cards.PAPER,
    "conference": cards.CONFERENCE,
    "grant": cards.GRANT,
    "hire": cards.STAFF,
    "attack": cards.ATTACK,
}
EFFECTS = {
    "deny": cards.DENY,
    "halve": cards.HALVE,
    "cite": cards.CITE,
    "copy": cards.COPY,
    "steal": cards.STEAL,
}
EFFECTS_BY_TRIGGER = {
    "paper": ("deny", "halve", "cite"),
    "conference": ("deny", "copy"),
    "grant": ("deny", "copy"),
    "hire": ("deny", "steal"),
    "attack": ("deny",),
}


class Field(NamedTuple):
    name: str
    colour: str
    power: int
    amount: int


def fill_box(top: Entry, options: Mapping[str, Value]) -> Box:

    def in_use(entry: Entry) -> bool:
        """Asked after an entry is read, so that those left out are checked too."""
        return not entry.switch("expansion") or bool(options["expansion"])

    fields = [(read_field(entry, options), entry) for entry in top.parts("field", 1, 12)]
    in_play = [field for field, entry in fields if in_use(entry)]
    ranks = [(read_staff(entry, in_play, options), entry) for entry in top.parts("staff", 1, 20)]
    staff = [card for rank, entry in ranks if in_use(entry) for card in rank if card.copies]
    # The smallest bids that beat each hire cost
    bids = sorted({card.bp + 1 for card in staff})
    others = [(read_action(entry, options), entry) for entry in top.parts("action")]
    others += [(read_reaction(entry, options, bids), entry) for entry in top.parts("reaction")]
    everything = staff + [card for card, entry in others if in_use(entry) and card.copies]
    journals = read_journals(top, int(options["journal_scale"]))

    top.require_distinct("fields", [field.name for field, _ in fields])
    names = [card.name for card in everything]
    afflicted = ("ill", "distracted", "ill, distracted")
    names += [f"{card.name} ({condition})" for card in staff for condition in afflicted]
    if len({field.name.casefold() for field in in_play}) == len(in_play):
        top.require_distinct("cards", names[: len(everything)])
        if not top.faults:
            top.require_distinct("choices of staff", names)
    size = sum(card.copies for card in everything)
    if not staff:
        top.fault("there are no staff in play, so nobody could ever work.")
    elif not 2 * cards.OPENING_HAND <= size <= MOST_CARDS:
        top.fault(f"{size} cards are in play, but there must be 10 (to deal) to {MOST_CARDS}.")
    top.close()

    box = Box(everything, journals, bids)
    box.ceiling = int(options["ceiling"])
    box.ceiling_moves = options["card_slots"] == "move"
    box.affliction_turns = int(options["affliction_turns"])
    box.hand_limit = int(options["hand_limit"])
    box.turn_cap = int(options["turn_cap"])
    return box


def read_field(entry: Entry, options: Mapping[str, Value]) -> Field:
    name = entry.name()
    colour = entry.word("colour", COLOURS, "white")
    power = POWERS.get(entry.word("power", POWERS), cards.NONE)
    amount = entry.number("amount", 1, least=1)
    return Field(name, colour, power if options["field_powers"] else cards.NONE, amount)


def read_staff(entry: Entry, fields: list[Field], options: Mapping[str, Value]) -> list[Card]:
    rank = entry.name()
    entry.art(DRAWINGS)
    hire = entry.number("hire")
    wage = entry.number("wage")
    first_ap = entry.number("first_ap")
    later_ap = entry.number("ap")
    copies = entry.number("per_field", most=100)
    is_student = entry.switch("student")
    is_protected = entry.switch("protected")
    stays = entry.number("stays", 0)
    draw_for = entry.number("draw_for", 0)
    printed = []
    for field in fields:
        card = Card(f"{field.name} {rank}", cards.STAFF, copies, hire, 0)
        card.rank = rank
        card.field = field.name
        card.colour = field.colour
        card.first_ap = first_ap
        card.later_ap = later_ap
        card.wage = hire if options["wages"] == "hire_cost" else wage
        card.power = field.power
        card.power_amount = field.amount
        card.is_student = is_student
        card.is_protected = is_protected
        card.stays = stays
        card.draw_for = draw_for
        printed.append(card)
    return printed


def read_copies(entry: Entry, options: Mapping[str, Value]) -> int:
    return entry.number("copies", int(options["action_copies"]), most=100)


def read_action(entry: Entry, options: Mapping[str, Value]) -> Card:
    name = entry.name()
    entry.art(DRAWINGS)
    kind = entry.word("kind", ACTIONS)
    bp = entry.number("bp")
    ap = entry.number("ap")
    card = Card(name, ACTIONS.get(kind, cards.GRANT), read_copies(entry, options), bp, ap)
    card.needs_staff = entry.number("needs_staff", 0)
    effects = entry.part("effects")
    if not effects.fields:
        entry.fault("effects is missing or empty.")
    card.gain_if = effects.number("gain_if", 0)
    card.gain_bs = effects.number("gain_bs", 0)
    card.gain_bp = effects.number("gain_bp", 0)
    card.gain_ap = effects.number("gain_ap", 0)
    card.draw = effects.number("draw", 0, most=cards.MOST_DRAWS)
    card.lose_if = effects.number("lose_if", 0)
    card.lose_bs = effects.number("lose_bs", 0)
    staff = effects.word("staff", [*HARMS, "cure"], "none")
    card.harm = HARMS.get(staff, cards.NONE)
    card.cures = staff == "cure"
    if kind not in ("attack", "") and (card.lose_if or card.lose_bs or card.harm):
        entry.fault(
            f'a {kind} cannot harm the opponent. Give it kind = "attack", which can gain too.'
        )
    perk = entry.part("perk")
    gives = perk.number("bp", 0), perk.number("ap", 0)
    turns = perk.number("turns", None if perk.fields else 0, most=20)
    if options["expansion"]:
        (card.perk_bp, card.perk_ap) = gives
        card.perk_turns = turns
    return card


def read_reaction(entry: Entry, options: Mapping[str, Value], bids: list[int]) -> Card:
    name = entry.name()
    entry.art(DRAWINGS)
    when = entry.word("when", TRIGGERS)
    is_bid = entry.has("bp") and str(entry.get("bp")).strip().casefold() == "bid"
    if is_bid:
        entry.settle("bp", "bid")
    if is_bid and when not in ("hire", ""):
        entry.fault('bp can be "bid" only with when = "hire".')
    bp = min(bids, default=1) if is_bid else entry.number("bp")
    card = Card(name, cards.REACTION, read_copies(entry, options), bp, entry.number("ap"))
    card.is_bid = is_bid
    card.trigger = TRIGGERS.get(when, cards.PAPER)
    card.effect = EFFECTS.get(entry.word("effect", EFFECTS_BY_TRIGGER.get(when, EFFECTS)), 0)
    if card.trigger == cards.PAPER:
        card.least_if = entry.number("least_if", 0)
    return card


def read_journals(top: Entry, scale: int) -> list[Journal]:
    journals = [
        Journal(
            entry.name(),
            entry.number("impact", least=1),
            entry.number("difficulty", least=1, most=10_000),
        )
        for entry in top.parts("journal", 1, MOST_JOURNALS)
    ]
    for journal in journals[:-1]:
        journal.difficulty *= scale
    return journals
