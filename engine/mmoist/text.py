"""MMOIST in words: moves, card text and events, all made from the cards' effects."""

from functools import lru_cache
from typing import Final

from engine.mmoist import cards, rules
from engine.mmoist.cards import Box, Card
from engine.move import Move, MoveList
from engine.state import HIDDEN
from engine.view import Event
from engine.words import article, count, listing, sentences

KINDS: Final = "staff", "conference", "grant", "attack", "reaction"
CONDITIONS = ("", "(distracted)", "(ill)", "(ill, distracted)")
TRIGGERS = {
    cards.STAFF: "hires someone",
    cards.CONFERENCE: "plays a conference card",
    cards.GRANT: "plays a grant",
    cards.ATTACK: "plays an attack",
    cards.PAPER: "has a paper accepted",
}
HARMS = {
    cards.NONE: "",
    cards.DISMISS: "discard one of the opponent's staff",
    cards.SICKEN: "one of the opponent's staff falls ill",
    cards.DISTRACT: "one of the opponent's working staff is distracted",
}
GAINS = {
    rules.GAINS_IF: ("impact", "IF"),
    rules.GAINS_BS: ("slots", "BS"),
    rules.GAINS_BP: ("bp", "BP"),
    rules.GAINS_AP: ("ap", "AP"),
}


def list_moves(box: Box) -> tuple[Move, ...]:
    """In the order of the ids that `cards` gives them."""
    moves = MoveList()
    for kind in ("pay", "done", "rethink", "draw", "submit", "pass"):
        moves.add(kind)
    moves.add("buy", "a card")
    verbs = {cards.STAFF: "hire", cards.REACTION: "set"}
    for card in box.cards:
        moves.add(verbs.get(card.kind, "play"), card.name, card=card.name)
    for card in box.cards:
        moves.add("discard", card.name, card=card.name)
    staff = [card for card in box.cards if card.kind == cards.STAFF]
    for kind in ("fire", "target"):
        for card in staff:
            for condition in CONDITIONS:
                moves.add(kind, card.name, condition, card=card.name)
    for bid in box.bids:
        moves.add("bid", bid)
    return tuple(moves.moves)


def card_text(card: Card, box: Box) -> str:
    if card.kind == cards.STAFF:
        work = f"{card.first_ap} AP now, then {card.later_ap} a turn for a wage of {card.wage} BP"
        return sentences([work, *traits(card), power_text(card, box)])
    if card.kind == cards.REACTION:
        size = f" for {card.least_if} IF or more" if card.least_if > 1 else ""
        size += " who costs less than your bid" if card.is_bid else ""
        return f"When the opponent {TRIGGERS[card.trigger]}{size}, {answer_text(card)}."
    gains = amounts(BS=card.gain_bs, IF=card.gain_if, BP=card.gain_bp, AP=card.gain_ap)
    losses = amounts(IF=card.lose_if, BS=card.lose_bs)
    perk = amounts(BP=card.perk_bp, AP=card.perk_ap) if card.perk_turns else ""
    return sentences(
        [
            f"needs {card.needs_staff} staff" if card.needs_staff else "",
            gains and f"gain {gains}",
            "all your ill and distracted staff recover" if card.cures else "",
            f"draw {count(card.draw, 'card')}" if card.draw else "",
            perk and f"gain {perk} a turn for your next {count(card.perk_turns, 'turn')}",
            losses and f"the opponent loses {losses}",
            HARMS[card.harm],
        ]
    )


def cost_text(card: Card) -> str:
    if card.is_bid:
        return listing(["a bid", *([f"{card.ap} AP"] if card.ap else [])])
    return amounts(BP=card.bp, AP=card.ap).replace(" and", ",") or "free"


def amounts(**units: int) -> str:
    return listing([f"{amount} {unit}" for unit, amount in units.items() if amount])


def traits(card: Card) -> list[str]:
    return [
        "a student" if card.is_student else "",
        "attacks cannot target them" if card.is_protected else "",
        f"leaves after {count(card.stays, 'turn')}" if card.stays else "",
        f"once a turn, you may buy a card for {card.draw_for} BP" if card.draw_for else "",
    ]


def power_text(card: Card, box: Box) -> str:
    amount = card.power_amount
    top = box.journals[0].name
    last = box.journals[-1].name
    looks = "turn up a card" if amount == 1 else f"turn up as many as {amount} cards"
    return {
        cards.NONE: "",
        cards.BUDGET: f"when hired, gain {amount} BS",
        cards.DISCOUNT: f"your attacks cost {amount} AP less",
        cards.STRENGTH: f"your manuscripts have +{amount} strength",
        cards.RECRUIT: f"when hired, {looks} and keep the first student",
        cards.SCOUT: f"when hired, {looks} and keep the first action or reaction",
        cards.CRANK: f"your manuscripts have +{amount} strength at {top}, but {last} refuses "
        "them (more such staff add nothing)",
    }[card.power]


def answer_text(card: Card) -> str:
    if card.effect == cards.DENY:
        denials = {cards.STAFF: "the hire is discarded", cards.PAPER: "it earns nothing"}
        return denials.get(card.trigger, "it has no effect")
    return {
        cards.HALVE: "it earns half, rounded up",
        cards.CITE: "you gain half as much, rounded down",
        cards.COPY: "you get its effect too",
        cards.STEAL: "the hire joins your lab instead",
    }[card.effect]


@lru_cache(maxsize=4096)
def describe(box: Box, kind: int, seat: int, card: int, a: int, b: int) -> Event:
    if kind in (rules.IS_ACCEPTED, rules.IS_REJECTED):
        return review(box.journals[card], kind == rules.IS_ACCEPTED, seat, roll=a, needed=b)
    if kind == rules.ENDS:
        if card == 0:
            return Event("end", seat, "wins: the other lab has no budget left")
        return Event("end", seat, f"{'draws' if a == b else 'wins'}, {a} IF to {b}", amount=a)
    if kind in GAINS:
        name, unit = GAINS[kind]
        verb = "gains" if a > 0 else "loses"
        return Event(name, seat, f"{verb} {abs(a)} {unit}, and has {b}", amount=a)
    plain = {
        rules.BEGINS: ("turn", f"begins turn {a} with {b} BP"),
        rules.PAYS: ("pay", f"pays {a} BP in wages, and has {b} AP"),
        rules.RESHUFFLES: ("reshuffle", f"shuffles {count(a, 'discard')} into a new deck"),
        rules.RETHINKS: ("rethink", "rethinks"),
        rules.BUYS: ("buy", f"pays {a} BP for a card"),
        rules.SUBMITS: ("submit", f"submits a manuscript of strength {a}"),
    }
    if kind in plain:
        return Event(plain[kind][0], seat, plain[kind][1], amount=a)
    return card_event(None if card == HIDDEN else box.cards[card], kind, seat, a, b)


def card_event(card: Card | None, kind: int, seat: int, a: int, b: int) -> Event:
    price = amounts(BP=a, AP=b) or "nothing"
    if card is None:
        if kind == rules.DRAWS:
            return Event("draw", seat, "draws a card")
        return Event("set", seat, f"sets a reaction face down for {price}", amount=a)
    name = article(card.name) if card.kind == cards.STAFF else card.name
    if kind == rules.REACTS:
        return Event("react", seat, f"reacts with {name}", card.name)
    if kind == rules.SUFFERS:
        texts = {
            cards.DISMISS: f"loses {name}",
            cards.SICKEN: f"has {name} fall ill",
            cards.DISTRACT: f"has {name} distracted",
        }
        return Event("suffer", seat, texts[a], card.name)
    word, text = {
        rules.FIRES: ("fire", f"fires {name}"),
        rules.DRAWS: ("draw", f"draws {name}"),
        rules.DISCARDS: ("discard", f"discards {name}"),
        rules.HIRES: ("hire", f"hires {name} for {price}"),
        rules.PLAYS: ("play", f"plays {name} for {price}"),
        rules.SETS: ("set", f"sets {name} face down for {price}"),
        rules.TURNS_UP: ("turn up", f"turns up {name}, and {'keeps' if a else 'discards'} it"),
        rules.RECOVERS: ("recover", f"has {name} recover"),
        rules.LOSES_VISITOR: ("leave", f"says goodbye to {name}"),
    }[kind]
    is_paid = kind in (rules.HIRES, rules.PLAYS, rules.SETS)
    return Event(word, seat, text, card.name, a if is_paid else None)


def review(journal: cards.Journal, is_accepted: bool, seat: int, roll: int, needed: int) -> Event:
    rolled = f" (rolled {roll} against {needed})"
    if not 0 < needed < journal.difficulty:
        rolled = ""
    if is_accepted:
        return Event("accepted", seat, f"is accepted by {journal.name}{rolled}", journal.name, roll)
    return Event("rejected", seat, f"is rejected by {journal.name}{rolled}", journal.name, roll)
