"""What a seat sees of MMOIST: the type of `view.table`."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from engine.errors import unknown
from engine.view import View

Step = Literal["payroll", "hand limit", "main", "target", "bid", "rethink", "manuscript", "over"]
CardKind = Literal["staff", "conference", "grant", "attack", "reaction"]
Trigger = Literal["paper", "conference", "grant", "hire", "attack"]
EffectKind = Literal[
    "first_ap", "later_ap", "wage", "student", "protected", "stays", "draw_for",
    "budget", "discount", "strength", "recruit", "scout", "crank",
    "needs_staff", "gain_if", "gain_bs", "gain_bp", "gain_ap", "draw", "cure",
    "perk_bp", "perk_ap", "perk_turns",
    "lose_if", "lose_bs", "discard", "ill", "distracted",
    "deny", "halve", "cite", "copy", "steal", "least_if", "bid",
]  # fmt: skip
EFFECT_KINDS = frozenset(get_args(EffectKind))


@dataclass(frozen=True, slots=True)
class Effect:
    """One thing that a card does. The `amount` of one that has no number is 1."""

    kind: EffectKind
    amount: int


@dataclass(frozen=True, slots=True)
class Card:
    """A kind of card. It costs `bp` and `ap`, and `text` puts its `effects` into words."""

    name: str
    kind: CardKind
    bp: int
    """Its cost; the lowest bid, for a card that is bid for."""
    ap: int
    """Its cost before any discount."""
    text: str
    effects: tuple[Effect, ...] = field(default=(), compare=False)
    when: Trigger | None = field(default=None, compare=False)
    """What a reaction waits for."""

    def amount(self, kind: EffectKind) -> int:
        """How much of an effect it has: `card.amount("gain_if")`. It is 0 if it has none."""
        if kind not in EFFECT_KINDS:
            raise unknown("effect", kind, sorted(EFFECT_KINDS))
        for effect in self.effects:
            if effect.kind == kind:
                return effect.amount
        return 0


@dataclass(frozen=True, slots=True)
class Staff:
    """Someone who works in a lab, and supplies `ap` at each payroll for a `wage` in BP."""

    name: str
    field: str
    ap: int
    """What they supply at payroll, in their present condition."""
    wage: int
    is_ill: bool
    is_distracted: bool
    turns_to_stay: int | None
    """Counted in their owner's turns. None if no end is in sight."""
    turns_ill: int | None
    """Counted as `turns_to_stay` is."""
    turns_distracted: int | None
    """Counted as `turns_to_stay` is."""


@dataclass(frozen=True, slots=True)
class Reaction:
    """A card that is set face down, with what was paid for it."""

    name: str | None
    """None for the opponent's, which lie face down."""
    bp: int
    ap: int


@dataclass(frozen=True, slots=True)
class Perk:
    """A conference that will help for so many more `turns`."""

    name: str
    turns: int


@dataclass(frozen=True, slots=True)
class Lab:
    """One player's side of the table.

    `impact` is their IF. `slots` are their BS, which grow each turn up to `ceiling`, and refill
    `bp`. Of the opponent's `hand`, you see only the cards that they took face up.
    """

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
    """The `chance` that a manuscript appears in a journal, and earns its `impact`."""

    journal: str
    impact: int
    chance: float


@dataclass(frozen=True, slots=True)
class Table:
    """What one seat sees of MMOIST: the labs `me` and `opponent`, and the `step` of the turn.

    `odds` say where a manuscript made of your present AP would appear.
    """

    me: Lab
    opponent: Lab
    active: int
    """The seat whose turn it is."""
    step: Step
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


@dataclass(frozen=True, slots=True)
class MoveInfo:
    """A legal move in MMOIST: its `card`, and the `bp` and `ap` that it costs as things stand.

    For `target` and `bid`, the card is the one being played. `staff` is who is fired or targeted.
    A card that is bid for costs nothing until the bid.
    """

    card: Card | None
    bp: int
    ap: int
    staff: Staff | None


MmoistView = View[Table, MoveInfo]
