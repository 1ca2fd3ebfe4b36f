"""The cards that one game of Open Science is played with, and the vocabulary of effects."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from engine.open_science.sets import ALL, in_row, only, row_with
from engine.pile import empty, pile_of, zeros

POINTS_A_TURN: Final[i64] = 2
OPENING_HAND: Final[i64] = 2
TOOL_BOX: Final[i64] = 3
TOOL_LIMIT: Final[i64] = 2
LOOK_DEPTH: Final[i64] = 3
DEAREST: Final[i64] = 9
NEVER: Final[i64] = 1 << 20  # the cost of an Action that nothing grants

# Types of Idea
METHOD: Final[i64] = 0
DATA: Final[i64] = 1
ANALYSIS: Final[i64] = 2
INSIGHT: Final[i64] = 3
ANY: Final[i64] = 4

# Tokens
OPEN: Final[i64] = 0
RESTRICTED: Final[i64] = 1
UNPUBLISHED: Final[i64] = 2

# Effects that last
RESEARCH_COST: Final[i64] = 0
PUBLISH_COST: Final[i64] = 1
TEACH_COST: Final[i64] = 2
POINTS: Final[i64] = 3
TOOLS: Final[i64] = 4
NO_OPEN: Final[i64] = 5
BAR: Final[i64] = 6
UNBAR: Final[i64] = 7
CAN_LOOK: Final[i64] = 8
CAN_ARRANGE: Final[i64] = 9
CAN_SEARCH: Final[i64] = 10
CAN_PROXY: Final[i64] = 11
NO_RESTRICTED: Final[i64] = 22
OPEN_COST: Final[i64] = 23
DRAW: Final[i64] = 24  # which may instead happen once
# Effects that happen
RESEARCH_POINTS: Final[i64] = 12
PEEK: Final[i64] = 13
FLIP: Final[i64] = 14
EACH_MAY_FLIP: Final[i64] = 15
TEACH: Final[i64] = 16
EXCHANGE: Final[i64] = 17
CHANGE_ROLE: Final[i64] = 18
END_TURN: Final[i64] = 19
LOSE_UNPUBLISHED: Final[i64] = 20
RETRACT: Final[i64] = 21

# Durations
NOW: Final[i64] = 0
TURN: Final[i64] = 1
NEXT_TURN: Final[i64] = 2
GAME: Final[i64] = 3
HELD: Final[i64] = 4

# What an objective asks for...
MOST: Final[i64] = 0
SOME: Final[i64] = 1
NONE: Final[i64] = 2
NONE_ANYWHERE: Final[i64] = 3
# ...and of what
OUTPUTS: Final[i64] = 0
PUBLISHED_OUTPUTS: Final[i64] = 1
OPEN_OUTPUTS: Final[i64] = 2
UNPUBLISHED_OUTPUTS: Final[i64] = 3
TOOLS_IN_HAND: Final[i64] = 4
ALL_TOOLS: Final[i64] = 5
RESTRICTED_OUTPUTS: Final[i64] = 6

# Moves that name no card. The ids of the others follow: see `Box`.
END: Final[i64] = 0
PONDER: Final[i64] = 1
LOOK: Final[i64] = 2
ARRANGE: Final[i64] = 3
SEARCH: Final[i64] = 4
DECLINE: Final[i64] = 5
ORDER: Final[i64] = 6
# The new order of the top cards, each by how deep it lies now
ORDERS: Final[list[list[int]]] = [
    [0, 1, 2],
    [0, 2, 1],
    [1, 0, 2],
    [1, 2, 0],
    [2, 0, 1],
    [2, 1, 0],
    [0, 1],
    [1, 0],
    [0],
]


@final
@mypyc_attr(acyclic=True)
class Idea:
    def __init__(self, id: str, name: str, type: i64, copies: i64, cost: i64) -> None:
        self.id = id
        self.name = name
        self.type: i64 = type
        self.copies: i64 = copies
        self.cost: i64 = cost
        self.requires: i64 = 0  # a set of Ideas; empty for a Starting Idea


@final
@mypyc_attr(acyclic=True)
class Effect:
    def __init__(self, kind: i64, target: i64, ideas: i64, amount: i64, duration: i64) -> None:
        self.kind: i64 = kind
        self.target: i64 = target  # a type of Idea, or ANY
        self.ideas: i64 = ideas  # the set of those
        self.amount: i64 = amount
        self.duration: i64 = duration


@final
@mypyc_attr(acyclic=True)
class Objective:
    def __init__(self, goal: i64, of: i64, target: i64, ideas: i64) -> None:
        self.goal: i64 = goal
        self.of: i64 = of
        self.target: i64 = target
        self.ideas: i64 = ideas


@final
@mypyc_attr(acyclic=True)
class Traits:
    """Lasting effects, summed: those of one card, or of all that a player has."""

    def __init__(self) -> None:
        self.research_costs: i64 = 0  # a row
        self.publish_costs: i64 = 0  # a row
        self.open_costs: i64 = 0  # a row, added to those for Open publishing
        self.draws: i64 = 0  # more at the start of a turn
        self.teach_cost: i64 = 0
        self.points: i64 = 0
        self.tools: i64 = 0
        self.no_open: i64 = 0  # a set of Ideas
        self.no_restricted: i64 = 0  # a set of Ideas
        self.bar: i64 = 0  # a set of Ideas
        self.unbar: i64 = 0  # a set of Ideas
        self.look: i64 = NEVER
        self.arrange: i64 = NEVER
        self.search: i64 = NEVER
        self.proxy: i64 = NEVER

    def become(self, other: "Traits") -> None:
        self.research_costs = other.research_costs
        self.publish_costs = other.publish_costs
        self.teach_cost = other.teach_cost
        self.points = other.points
        self.tools = other.tools
        self.no_open = other.no_open
        self.bar = other.bar
        self.unbar = other.unbar
        self.open_costs = other.open_costs
        self.draws = other.draws
        self.no_restricted = other.no_restricted
        self.look = other.look
        self.arrange = other.arrange
        self.search = other.search
        self.proxy = other.proxy

    def add(self, other: "Traits") -> None:
        self.research_costs += other.research_costs
        self.publish_costs += other.publish_costs
        self.open_costs += other.open_costs
        self.draws += other.draws
        self.teach_cost += other.teach_cost
        self.points += other.points
        self.tools += other.tools
        self.no_open |= other.no_open
        self.no_restricted |= other.no_restricted
        self.bar |= other.bar
        self.unbar |= other.unbar
        self.look = min(self.look, other.look)
        self.arrange = min(self.arrange, other.arrange)
        self.search = min(self.search, other.search)
        self.proxy = min(self.proxy, other.proxy)


def traits_of(effect: Effect) -> Traits:
    traits = Traits()
    kind = effect.kind
    amount = effect.amount
    row: i64 = 0
    for idea_type in range(ANY):
        if effect.target in (idea_type, ANY):
            row += row_with(idea_type, amount)
    traits.research_costs = row if kind == RESEARCH_COST else 0
    traits.publish_costs = row if kind == PUBLISH_COST else 0
    traits.open_costs = row if kind == OPEN_COST else 0
    traits.draws = amount if kind == DRAW else 0
    traits.teach_cost = amount if kind == TEACH_COST else 0
    traits.points = amount if kind == POINTS else 0
    traits.tools = amount if kind == TOOLS else 0
    traits.no_open = effect.ideas if kind == NO_OPEN else 0
    traits.no_restricted = effect.ideas if kind == NO_RESTRICTED else 0
    traits.bar = effect.ideas if kind == BAR else 0
    traits.unbar = effect.ideas if kind == UNBAR else 0
    traits.look = amount if kind == CAN_LOOK else NEVER
    traits.arrange = amount if kind == CAN_ARRANGE else NEVER
    traits.search = amount if kind == CAN_SEARCH else NEVER
    traits.proxy = amount if kind == CAN_PROXY else NEVER
    return traits


@final
@mypyc_attr(acyclic=True)
class Card:
    """An Event, a Tool or a Role."""

    def __init__(self, id: str, name: str, copies: i64, effects: list[Effect]) -> None:
        self.id = id
        self.name = name
        self.copies: i64 = copies
        self.effects = effects
        self.traits = Traits()
        self.is_kept = False
        self.script: list[Effect] = []  # what happens when it is drawn, a card at a time
        self.cost: i64 = 0  # to learn a Tool
        self.skills: i64 = 0  # how many of a Role's effects are skills; the rest are limitations
        self.objective: Objective | None = None
        for effect in effects:
            if effect.duration == GAME or effect.duration == HELD:
                self.traits.add(traits_of(effect))
                self.is_kept = True
            elif effect.kind in (FLIP, EACH_MAY_FLIP, TEACH, EXCHANGE, RETRACT):
                self.script += [effect] * effect.amount
            else:
                self.script.append(effect)


@final
@mypyc_attr(acyclic=True)
class Box:
    """A deck with the options applied. In the Ideas Deck, Events are numbered after the Ideas."""

    def __init__(
        self,
        ideas: list[Idea],
        events: list[Card],
        tools: list[Card],
        roles: list[Card],
        players: i64,
    ) -> None:
        self.ideas = ideas
        self.events = events
        self.tools = tools
        self.roles = roles
        self.players: i64 = players
        self.deals_roles = False
        self.has_open_hands = False
        self.target: i64 = 0
        self.needs_distinct_insights = True
        self.cost_floor: i64 = 0
        self.shares_restricted = True
        self.early_end: i64 = 0
        self.first_event: i64 = len(ideas)
        self.kinds: i64 = len(ideas) + len(events)
        self.insights: i64 = ideas_of(ideas, INSIGHT)
        self.event_cards: i64 = sum([card.copies for card in events])
        self.requires = vec[i64]([idea.requires for idea in ideas])
        self.of_type = vec[i64]([ideas_of(ideas, idea_type) for idea_type in range(ANY)])
        self.costing_at_most = zeros(DEAREST + 1)
        self.tools_costing_at_most = zeros(DEAREST + 1)
        for number, tool in enumerate(tools):
            for cost in range(tool.cost, DEAREST + 1):
                self.tools_costing_at_most[cost] |= only(number)
        for number, idea in enumerate(ideas):
            for cost in range(idea.cost, DEAREST + 1):
                self.costing_at_most[cost] |= only(number)
        # Each card of the Ideas Deck, and which of its kind's copies it is
        self.cards = empty()
        self.copy_numbers = empty()
        for number, copies in enumerate(
            [each.copies for each in ideas] + [e.copies for e in events]
        ):
            for copy in range(copies):
                self.cards.put(number)
                self.copy_numbers.put(copy)
        self.tool_cards = pile_of([n for n, tool in enumerate(tools) for _ in range(tool.copies)])
        self.role_cards = pile_of(range(len(roles)))
        # The first id of each run of moves
        self.research: i64 = ORDER + len(ORDERS)
        self.publish: i64 = self.research + len(ideas)  # idea * 2 + token
        self.learn: i64 = self.publish + 2 * len(ideas)
        self.teach: i64 = self.learn + len(tools)  # tool * players + pupil
        self.proxy: i64 = self.teach + len(tools) * players  # idea * players + owner
        self.forget: i64 = self.proxy + len(ideas) * players
        self.take: i64 = self.forget + len(tools)
        self.flip: i64 = self.take + len(ideas)
        self.meet: i64 = self.flip + len(ideas)
        self.offer: i64 = self.meet + players
        self.retract: i64 = self.offer + len(ideas)  # (idea * players + owner) * 2 + token
        self.become: i64 = self.retract + len(ideas) * players * 2

    def has_effect(self, kind: i64) -> bool:
        cards = self.events + self.tools + self.roles
        return any(effect.kind == kind for card in cards for effect in card.effects)

    def dependants(self, ideas: i64) -> i64:
        """The Ideas that require any of these."""
        found: i64 = 0
        for idea in range(self.first_event):
            if self.requires[idea] & ideas != 0:
                found |= only(idea)
        return found

    def researchable(self, changes: i64, points: i64) -> i64:
        """The Ideas that these points can research, given a row of changes to their costs."""
        if points < self.cost_floor:
            return 0
        ideas: i64 = 0
        for idea_type in range(ANY):
            most = min(points - in_row(changes, idea_type), DEAREST)
            ideas |= self.costing_at_most[max(most, 0)] & self.of_type[idea_type] * i64(most >= 0)
        return ideas

    def publishable(self, changes: i64, base: i64, points: i64) -> i64:
        """The same for publishing, which has one base cost for all."""
        if points < self.cost_floor:
            return 0
        ideas: i64 = 0
        for idea_type in range(ANY):
            ideas |= self.of_type[idea_type] * i64(base + in_row(changes, idea_type) <= points)
        return ideas


def ideas_of(ideas: list[Idea], target: i64) -> i64:
    """The set of the Ideas of one type."""
    found: i64 = ALL if target == ANY else 0
    for number, idea in enumerate(ideas):
        if idea.type == target:
            found |= only(number)
    return found
