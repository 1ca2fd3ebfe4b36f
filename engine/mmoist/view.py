"""What a seat sees of MMOIST: the type of `view.table`."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

from engine.mmoist import staff
from engine.mmoist.cards import CRANK, Box
from engine.mmoist.lab import Lab as LabState
from engine.mmoist.state import BID, MAIN, TARGET, Position

STEPS = ("payroll", "hand limit", "main", "target", "bid", "rethink", "manuscript", "over")


@dataclass(frozen=True, slots=True)
class Card:
    name: str
    kind: str
    """One of "staff", "conference", "grant", "attack" and "reaction"."""
    bp: int
    """Its cost; the lowest bid, for a card that is bid for."""
    ap: int
    """Its cost before any discount."""
    text: str


@dataclass(frozen=True, slots=True)
class Staff:
    name: str
    field: str
    ap: int
    """What they supply at payroll, in their present condition."""
    wage: int
    is_ill: bool
    is_distracted: bool
    turns_to_stay: int | None
    """This and the next two count their owner's turns, and are None where no end is in sight."""
    turns_ill: int | None
    turns_distracted: int | None


@dataclass(frozen=True, slots=True)
class Reaction:
    name: str | None
    """None for the opponent's, which lie face down."""
    bp: int
    ap: int


@dataclass(frozen=True, slots=True)
class Perk:
    name: str
    turns: int


@dataclass(frozen=True, slots=True)
class Lab:
    impact: int
    slots: int
    ceiling: int
    bp: int
    ap: int
    turn: int
    """How many turns its player has begun."""
    hand: tuple[Card, ...]
    """All of your own hand; of the opponent's, the cards that you saw them take."""
    hand_size: int
    staff: tuple[Staff, ...]
    reactions: tuple[Reaction, ...]
    """Oldest first."""
    perks: tuple[Perk, ...]


@dataclass(frozen=True, slots=True)
class Odds:
    journal: str
    impact: int
    chance: float


@dataclass(frozen=True, slots=True)
class Table:
    me: Lab
    opponent: Lab
    active: int
    """The seat whose turn it is."""
    step: str
    pending: str | None
    """The card that awaits a target, or your bid."""
    has_played: bool
    has_bought: bool
    rethought: int
    """Cards discarded so far in a rethink."""
    odds: tuple[Odds, ...] = field(repr=False)
    """Where a manuscript made of your present AP would appear."""
    deck_size: int
    discards: tuple[str, ...]


def mean_impact(table: Table) -> float:
    """The IF that a manuscript made of the present AP would earn on average."""
    return sum(odds.chance * odds.impact for odds in table.odds)


def table_of(state: Position, seat: int, faces: tuple[Card, ...]) -> Table:
    me, box = state.lab_of(seat), state.box
    step = MAIN if state.step == BID and me is not state.lab else state.step
    return Table(
        me=lab_of(me, faces, is_mine=True),
        opponent=lab_of(state.lab_of(1 - seat), faces, is_mine=False),
        active=state.lab.seat,
        step=STEPS[step],
        pending=faces[state.pending].name if step in (TARGET, BID) else None,
        has_played=state.has_played,
        has_bought=state.has_bought,
        rethought=state.rethought,
        odds=odds_of(box, me.strength(), me.power(CRANK), me.ap != 0),
        deck_size=state.deck.size(),
        discards=tuple([faces[card].name for card in state.discards.cards]),
    )


@lru_cache(maxsize=512)
def odds_of(box: Box, strength: int, crank: int, has_paper: bool) -> tuple[Odds, ...]:
    return tuple(
        Odds(journal.name, journal.impact, chance if has_paper else 0.0)
        for journal, chance in zip(box.journals, box.odds(strength, crank), strict=True)
    )


def public_table_of(state: Position, faces: tuple[Card, ...]) -> Table:
    """Each lab as its rival sees it, with seat 0's as `me`, and the odds of the lab in play."""
    active = state.lab.seat
    first, second = (lab_of(state.lab_of(seat), faces, is_mine=False) for seat in (0, 1))
    odds = table_of(state, active, faces).odds
    return replace(table_of(state, 1 - active, faces), me=first, opponent=second, odds=odds)


def lab_of(lab: LabState, faces: tuple[Card, ...], is_mine: bool) -> Lab:
    perks = lab.perks.to_list()
    return Lab(
        impact=lab.impact,
        slots=lab.slots,
        ceiling=lab.ceiling,
        bp=lab.bp,
        ap=lab.ap,
        turn=lab.turns,
        hand=tuple(faces[card] for card in (lab.hand if is_mine else lab.shown).cards),
        hand_size=lab.hand.size(),
        staff=tuple([staff_of(lab.box, member) for member in lab.staff.cards]),
        reactions=tuple(
            Reaction(faces[card].name if is_mine else None, price, faces[card].ap)
            for card, price in zip(lab.reactions.cards, lab.prices.cards, strict=True)
        ),
        perks=tuple(Perk(faces[card].name, perks.count(card)) for card in dict.fromkeys(perks)),
    )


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
