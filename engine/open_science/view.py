"""What a seat sees of Open Science: the type of `view.table`."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from engine.errors import unknown
from engine.view import View

Step = Literal[
    "action", "role", "arrange", "search", "forget", "flip", "may flip", "teach", "meet", "offer",
    "retract", "over",
]  # fmt: skip
EffectKind = Literal[
    "research_cost", "publish_cost", "teach_cost", "points", "tool_limit", "no_open", "bar",
    "unbar", "can_look", "can_arrange", "can_search", "can_proxy", "research_points", "look",
    "flip", "each_may_flip", "teach", "exchange", "change_role", "end_turn", "lose_unpublished",
    "retract", "open_cost", "no_restricted", "draw",
]  # fmt: skip
Target = Literal["method", "data", "analysis", "insight", "any"]
Token = Literal["open", "restricted", "unpublished"]
TOKENS: tuple[Token, ...] = get_args(Token)
EFFECT_KINDS = frozenset(get_args(EffectKind))


@dataclass(frozen=True, slots=True)
class Effect:
    """One thing that a card does, in a deck file's words. With no number, its amount is 1."""

    kind: EffectKind
    amount: int
    target: Target
    """The type of Idea that it concerns."""
    duration: Literal["now", "turn", "next_turn", "game", "held"]


@dataclass(frozen=True, slots=True)
class Objective:
    """What a Role needs for a Personal Victory, in a deck file's words."""

    goal: Literal["most", "some", "none", "none_anywhere"]
    of: Literal[
        "outputs", "published", "open", "restricted", "unpublished", "tools_in_hand", "tools"
    ]
    target: Target


@dataclass(frozen=True, slots=True)
class Card:
    """An Idea, an Event, a Tool or a Role. An Idea `requires` the Ideas with those ids."""

    id: str
    name: str
    kind: str
    """An Idea's type ("method", "data", "analysis", "insight"), "event", "tool" or "role"."""
    cost: int
    """To research or learn it, before any change."""
    requires: tuple[str, ...]
    text: str
    effects: tuple[Effect, ...] = field(default=(), compare=False)
    objective: Objective | None = field(default=None, compare=False)

    def amount(self, kind: EffectKind) -> int:
        """How much of an effect it has in all: `card.amount("points")`. It is 0 if it has none."""
        if kind not in EFFECT_KINDS:
            raise unknown("effect", kind, sorted(EFFECT_KINDS))
        return sum(effect.amount for effect in self.effects if effect.kind == kind)


@dataclass(frozen=True, slots=True)
class Output:
    """An Idea that has been researched, and lies on a table."""

    id: str
    kind: str
    token: Token


@dataclass(frozen=True, slots=True)
class Player:
    """One player's hand and table. Of another's `hand`, you see only the Ideas that you know of.

    `access` has the ids of the Ideas that they may build on. `tools` are the active ones.
    """

    role: Card | None
    hand: tuple[Card, ...]
    """All of your own Ideas in hand; of another's, those that you know of."""
    hand_size: int
    outputs: tuple[Output, ...]
    access: tuple[str, ...]
    """The ids of the Ideas that they may build on."""
    tools: tuple[Card, ...]
    tools_in_hand: tuple[Card, ...]
    tool_limit: int
    kept_events: tuple[Card, ...]
    next_turn_bonus: int
    deck_cards_known: int
    meets_objective: bool
    """Whether they would have a Personal Victory if the group won now."""


@dataclass(frozen=True, slots=True)
class Table:
    """What one seat sees of Open Science: the `players`, of whom one is `me`, and the `step`.

    The group wins when `insights` reaches `target`, and loses when `deck_size` runs out.
    """

    seat: int
    players: tuple[Player, ...]
    active: int
    """The seat whose turn it is. Events and lessons can make another seat decide."""
    turn: int
    step: Step
    points: int
    research_points: int
    event: Card | None
    """The Event being resolved."""
    partner: int | None
    """The other seat in an exchange."""
    offered: str | None
    """The Idea that you have picked for an exchange."""
    insights: int
    target: int
    deck_size: int
    """The cards that can be drawn before the ideas run out."""
    deck_top: tuple[Card, ...]
    """The cards that you know, topmost first."""
    ideas_in_deck: tuple[str, ...]
    """Shown only while you search."""
    past_events: tuple[str, ...]
    tool_box: tuple[Card, ...]
    tool_deck_size: int

    @property
    def me(self) -> Player:
        return self.players[self.seat]


class Faces(NamedTuple):
    """Each kind of card, by number."""

    deck: tuple[Card, ...]
    """The Ideas, then the Events."""
    events: tuple[Card, ...]
    tools: tuple[Card, ...]
    roles: tuple[Card, ...]
    outputs: tuple[Output, ...]
    """Each Idea with each token in turn."""


@dataclass(frozen=True, slots=True)
class MoveInfo:
    """A legal move in Open Science: its `card`, and the `points` that it costs as things stand.

    `token` is that of the Output published or retracted, and `seat` is the other player concerned.
    `order` is the top cards as they would then lie, topmost first.
    """

    card: Card | None
    points: int
    token: Token | None
    seat: int | None
    order: tuple[Card, ...]


OpenScienceView = View[Table, MoveInfo]
