"""What a seat sees of Open Science: the type of `view.table`."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from engine.open_science import player as players
from engine.open_science.sets import has
from engine.open_science.state import NOTHING, SEARCHING, Position

STEPS = (
    *("action", "role", "arrange", "search", "forget", "flip", "may flip", "teach", "meet"),
    *("offer", "retract", "over"),
)
TOKENS = ("open", "restricted", "unpublished")


@dataclass(frozen=True, slots=True)
class Card:
    id: str
    name: str
    kind: str
    """An Idea's type ("method", "data", "analysis", "insight"), "event", "tool" or "role"."""
    cost: int
    """To research or learn it, before any change."""
    requires: tuple[str, ...]
    text: str


@dataclass(frozen=True, slots=True)
class Output:
    id: str
    kind: str
    token: str
    """"open", "restricted" or "unpublished"."""


@dataclass(frozen=True, slots=True)
class Player:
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
    seat: int
    players: tuple[Player, ...]
    active: int
    """The seat whose turn it is. Events and lessons can make another seat decide."""
    turn: int
    step: str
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


def table_of(state: Position, seat: int, faces: Faces) -> Table:
    deck, is_active = state.deck.to_list(), state.player.seat == seat
    is_searching = is_active and state.step == SEARCHING
    return Table(
        seat=seat,
        players=tuple(player_of(state, player, seat, faces) for player in state.group),
        active=state.player.seat,
        turn=state.turn,
        step=STEPS[state.step],
        points=state.points(),
        research_points=state.grant,
        event=None if state.event == NOTHING else faces.events[state.event],
        partner=None if state.partner == NOTHING else state.partner,
        offered=faces.deck[state.offered].id if is_active and state.offered != NOTHING else None,
        insights=state.insights,
        target=state.box.target,
        deck_size=state.cards_left(),
        deck_top=tuple(faces.deck[card] for card in deck[::-1][: state.group[seat].sees]),
        ideas_in_deck=tuple(
            faces.deck[card].id
            for card in (sorted(deck) if is_searching else [])
            if card < state.box.first_event
        ),
        past_events=tuple(faces.events[event].id for event in state.past.cards),
        tool_box=tuple(faces.tools[tool] for tool in state.tool_box.to_list()),
        tool_deck_size=state.tool_deck.size(),
    )


def public_table_of(state: Position, faces: Faces) -> Table:
    """Seat 0's table, less all that a spectator does not know."""
    table = table_of(state, 0, faces)
    players = table.players
    if not state.box.has_open_hands:
        players = tuple(replace(player, hand=()) for player in players)
    return replace(table, players=players, offered=None, deck_top=(), ideas_in_deck=())


def player_of(state: Position, player: players.Player, viewer: int, faces: Faces) -> Player:
    access = state.access(player)
    outputs = sorted(
        (idea, token) for token in range(len(TOKENS)) for idea in player.outputs(token).to_list()
    )
    return Player(
        role=None if player.role == players.NO_ROLE else faces.roles[player.role],
        hand=tuple(faces.deck[idea] for idea in player.known_to(viewer).to_list()),
        hand_size=player.hand.size,
        outputs=tuple(Output(faces.deck[n].id, faces.deck[n].kind, TOKENS[t]) for n, t in outputs),
        access=tuple(faces.deck[n].id for n in range(state.box.first_event) if has(access, n)),
        tools=tuple(faces.tools[tool] for tool in player.tools.to_list()),
        tools_in_hand=tuple(faces.tools[tool] for tool in player.spare_tools.to_list()),
        tool_limit=player.tool_limit(),
        kept_events=tuple(faces.events[event] for event in player.kept.to_list()),
        next_turn_bonus=player.rested,
        deck_cards_known=player.sees,
        meets_objective=state.meets_objective(player),
    )
