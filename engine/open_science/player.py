"""One player's hand and table, and what others know of that hand."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from engine.open_science.cards import (
    ALL_TOOLS,
    OPEN,
    OPEN_OUTPUTS,
    OUTPUTS,
    PUBLISHED_OUTPUTS,
    RESTRICTED,
    TOOL_LIMIT,
    TOOLS_IN_HAND,
    UNPUBLISHED,
    UNPUBLISHED_OUTPUTS,
    Box,
    Objective,
    Traits,
)
from engine.open_science.sets import has, in_row, only
from engine.pile import Pile, empty, pile_of

NO_ROLE: Final[i64] = -1


def output(idea: i64, token: i64) -> i64:
    """An Idea on a table, as one number. Sorted, copies in the same state lie together."""
    return idea << 2 | token


def idea_of(output: i64) -> i64:
    return output >> 2


def token_of(output: i64) -> i64:
    return output & 3


def sighting(idea: i64, observer: i64) -> i64:
    """That a seat knows of one copy of an Idea in this hand, as one number."""
    return idea << 3 | observer


@final
@mypyc_attr(acyclic=True)
class Player:
    def __init__(
        self,
        box: Box,
        seat: i64,
        traits: Traits,
        hand: Pile,
        outputs: Pile,
        tools: Pile,
        spare_tools: Pile,
        kept: Pile,
        sightings: Pile,
    ) -> None:
        self.box = box
        self.seat: i64 = seat
        self.role: i64 = NO_ROLE
        self.rested: i64 = 0  # extra points for their next turn
        self.sees: i64 = 0  # how many of the deck's top cards they know
        self.starters: i64 = 0  # Starting Ideas that anyone can tell are still in the hand
        # All these piles are sorted.
        self.hand = hand
        self.outputs = outputs
        self.tools = tools  # active
        self.spare_tools = spare_tools  # in hand
        self.kept = kept  # permanent Events
        self.sightings = sightings
        # Worked out from the above, by `sum_traits` and `index_outputs`
        self.traits = traits
        self.unpublished: i64 = 0
        self.open: i64 = 0
        self.restricted: i64 = 0

    def copy(self) -> "Player":
        twin = Player(
            self.box,
            self.seat,
            self.traits,
            self.hand.copy(),
            self.outputs.copy(),
            self.tools.copy(),
            self.spare_tools.copy(),
            self.kept.copy(),
            self.sightings.copy(),
        )
        twin.role, twin.rested, twin.sees = self.role, self.rested, self.sees
        twin.starters, twin.unpublished = self.starters, self.unpublished
        twin.open, twin.restricted = self.open, self.restricted
        return twin

    def snapshot(self) -> list[list[int]]:
        piles = [self.hand, self.outputs, self.tools, self.spare_tools, self.kept, self.sightings]
        numbers: list[int] = [self.role, self.rested, self.sees, self.starters]
        return [numbers] + [pile.to_list() for pile in piles]

    def sum_traits(self) -> None:
        box, traits = self.box, Traits()
        if self.role != NO_ROLE:
            traits.add(box.roles[self.role].traits)
        for tool in self.tools.cards:
            traits.add(box.tools[tool].traits)
        for event in self.kept.cards:
            traits.add(box.events[event].traits)
        self.traits = traits

    def index_outputs(self) -> None:
        self.unpublished = self.open = self.restricted = 0
        for each in self.outputs.cards:
            token, idea = token_of(each), only(idea_of(each))
            if token == OPEN:
                self.open |= idea
            elif token == RESTRICTED:
                self.restricted |= idea
            else:
                self.unpublished |= idea

    # Costs and limits

    def research_cost(self, number: i64) -> i64:
        idea = self.box.ideas[number]
        return max(self.box.cost_floor, idea.cost + in_row(self.traits.research_costs, idea.type))

    def publish_cost(self, idea: i64, base: i64) -> i64:
        change = in_row(self.traits.publish_costs, self.box.ideas[idea].type)
        return max(self.box.cost_floor, base + change)

    def teach_cost(self) -> i64:
        return max(self.box.cost_floor, 1 + self.traits.teach_cost)

    def tool_limit(self) -> i64:
        return max(1, TOOL_LIMIT + self.traits.tools)

    def count(self, objective: Objective) -> i64:
        """How many they have of what an objective counts."""
        of = objective.of
        if of == TOOLS_IN_HAND or of == ALL_TOOLS:
            return self.spare_tools.size() + (self.tools.size() if of == ALL_TOOLS else 0)
        count: i64 = 0
        for each in self.outputs.cards:
            if has(objective.ideas, idea_of(each)) and is_counted(token_of(each), of):
                count += 1
        return count

    # What others know of the hand

    def known_to(self, observer: i64) -> Pile:
        if observer == self.seat or self.box.has_open_hands:
            return self.hand.copy()
        known = empty()
        for each in self.sightings.cards:
            if each & 7 == observer:
                known.put(each >> 3)
        return known

    def keep_sightings(self, observer: i64) -> None:
        """Everyone else loses track of the hand."""
        before, self.sightings = self.sightings, empty()
        for each in before.cards:
            if each & 7 == observer:
                self.sightings.put(each)

    def show_and_remove(self, idea: i64) -> None:
        """An Idea leaves the hand face up."""
        self.hand.remove(idea)
        if self.starters > 0 and self.box.ideas[idea].requires == 0:
            self.starters -= 1
        if self.sightings.size() > 0:
            for observer in range(self.box.players):
                self.sightings.remove(sighting(idea, observer))


def is_counted(token: i64, of: i64) -> bool:
    if of == PUBLISHED_OUTPUTS:
        return token != UNPUBLISHED
    if of == OPEN_OUTPUTS:
        return token == OPEN
    return token == UNPUBLISHED if of == UNPUBLISHED_OUTPUTS else of == OUTPUTS


def new_player(box: Box, seat: i64) -> Player:
    return Player(box, seat, Traits(), empty(), empty(), empty(), empty(), empty(), empty())


def restore_player(box: Box, seat: i64, snapshot: list[list[int]]) -> Player:
    hand, outputs, tools, spare_tools, kept, sightings = [pile_of(each) for each in snapshot[1:]]
    player = Player(box, seat, Traits(), hand, outputs, tools, spare_tools, kept, sightings)
    player.role, player.rested, player.sees, player.starters = snapshot[0]
    player.sum_traits()
    player.index_outputs()
    return player
