"""Makes what a seat sees of MMOIST from a position."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, Final, get_args

from mypy_extensions import i64

from engine.frozen import frozen
from engine.mmoist import staff
from engine.mmoist.cards import BUY, CRANK, PAY, PLAY, SUBMISSION_FEE, SUBMIT, Box
from engine.mmoist.lab import Lab as LabState
from engine.mmoist.state import BID, MAIN, TARGET, Position
from engine.mmoist.view import Card, Lab, MoveInfo, Odds, Perk, Reaction, Staff, Step, Table

STEPS: Final[tuple[Any, ...]] = get_args(Step)
Faces = tuple[Card, ...]


def table_of(state: Position, seat: i64, faces: Faces) -> Table:
    me = state.lab_of(seat)
    box = state.box
    step = MAIN if state.step == BID and me is not state.lab else state.step
    fields = {
        "me": lab_of(me, faces, True),
        "opponent": lab_of(state.lab_of(1 - seat), faces, False),
        "active": state.lab.seat,
        "step": STEPS[step],
        "pending": box.cards[state.pending].name if step in (TARGET, BID) else None,
        "has_played": state.has_played,
        "has_bought": state.has_bought,
        "rethought": state.rethought,
        "odds": odds_of(box, me.strength(), me.power(CRANK), me.ap != 0),
        "deck_size": state.deck.size(),
        "discards": tuple([box.cards[card].name for card in state.discards.cards]),
    }
    return frozen(Table, fields)


@lru_cache(maxsize=512)
def odds_of(box: Box, strength: int, crank: int, has_paper: bool) -> tuple[Odds, ...]:
    return tuple(
        Odds(journal.name, journal.impact, chance if has_paper else 0.0)
        for journal, chance in zip(box.journals, box.odds(strength, crank), strict=True)
    )


def public_table_of(state: Position, faces: Faces) -> Table:
    """Each lab as its rival sees it, with seat 0's as `me`, and the odds of the lab in play."""
    active = state.lab.seat
    first, second = (lab_of(state.lab_of(seat), faces, False) for seat in (0, 1))
    odds = table_of(state, active, faces).odds
    return replace(table_of(state, 1 - active, faces), me=first, opponent=second, odds=odds)


def lab_of(lab: LabState, faces: Faces, is_mine: bool) -> Lab:
    box = lab.box
    perks = lab.perks.to_list()
    reactions = []
    for place in range(lab.reactions.size()):
        card = box.cards[lab.reactions.cards[place]]
        reactions.append(reaction(card.name if is_mine else None, lab.prices.cards[place], card.ap))
    fields = {
        "impact": lab.impact,
        "slots": lab.slots,
        "ceiling": lab.ceiling,
        "bp": lab.bp,
        "ap": lab.ap,
        "turn": lab.turns,
        "hand": tuple([faces[number] for number in (lab.hand if is_mine else lab.shown).cards]),
        "hand_size": lab.hand.size(),
        "staff": tuple([staff_of(box, member) for member in lab.staff.cards]),
        "reactions": tuple(reactions),
        "perks": tuple([Perk(faces[n].name, perks.count(n)) for n in sorted(set(perks))]),
    }
    return frozen(Lab, fields)


reaction: Final = lru_cache(maxsize=1024)(Reaction)


@lru_cache(maxsize=1024)
def staff_of(box: Box, member: int) -> Staff:
    card = box.cards[staff.card_of(member)]
    return Staff(
        name=card.name,
        field=card.field,
        ap=staff.work_of(member, card),
        wage=card.wage,
        is_ill=staff.is_ill(member),
        is_distracted=staff.is_distracted(member),
        turns_to_stay=staff.turns_to_stay(member) or None,
        turns_ill=staff.turns_ill(member) or None,
        turns_distracted=staff.turns_distracted(member) or None,
    )


def info_of(state: Position, move: i64, faces: Faces) -> MoveInfo:
    box = state.box
    lab = state.lab
    if move == PAY:
        return info(None, lab.wages(), 0)
    if move == SUBMIT:
        return info(None, SUBMISSION_FEE, lab.ap)
    if move < PLAY:
        return info(None, lab.draw_price() if move == BUY else 0, 0)
    if move < box.discard:
        card = box.cards[move - PLAY]
        if card.is_bid:
            return info(faces[move - PLAY], 0, 0)
        return info(faces[move - PLAY], card.bp, lab.ap_cost(card))
    if move < box.fire:
        return info(faces[move - box.discard], 0, 0)
    if move < box.target:
        member = lab.chosen(move - box.fire, False)
        return info(faces[staff.card_of(member)], 0, 0, staff_of(box, member))
    if move < box.bid:
        member = state.rival.chosen(move - box.target, True)
        return info(faces[state.pending], 0, 0, staff_of(box, member))
    return info(faces[state.pending], box.bids[move - box.bid], box.cards[state.pending].ap)


def info(card: Card | None, bp: i64, ap: i64, member: Staff | None = None) -> MoveInfo:
    return frozen(MoveInfo, {"card": card, "bp": bp, "ap": ap, "staff": member})
