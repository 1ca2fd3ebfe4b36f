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
    RESTRICTED_OUTPUTS,
    TOOL_LIMIT,
    TOOLS_IN_HAND,
    UNPUBLISHED,
    UNPUBLISHED_OUTPUTS,
    Box,
    Card,
    Objective,
    Traits,
)
from engine.open_science.sets import Bag, bag_of, first_of, has, in_row, rest_of
from engine.pile import Pile, empty, pile_of

NO_ROLE: Final[i64] = -1


def sighting(idea: i64, observer: i64) -> i64:
    """That a seat knows of one copy of an Idea in this hand, as one number."""
    return idea << 3 | observer


@final
@mypyc_attr(acyclic=True)
class Player:
    def __init__(self, box: Box, seat: i64, bags: list[Bag], sightings: Pile) -> None:
        self.box = box
        self.seat: i64 = seat
        self.role: i64 = NO_ROLE
        self.rested: i64 = 0  # extra points for their next turn
        self.sees: i64 = 0  # how many of the deck's top cards they know
        self.starters: i64 = 0  # Starting Ideas that anyone can tell are still in the hand
        self.hand = bags[0]
        self.open = bags[1]
        self.restricted = bags[2]
        self.unpublished = bags[3]
        self.tools = bags[4]  # active
        self.spare_tools = bags[5]  # in hand
        self.kept = bags[6]  # permanent Events
        self.sightings = sightings  # sorted
        self.career = Traits()  # from the Role and kept Events; replaced, never changed
        self.traits = Traits()  # from those and the active Tools

    def bags(self) -> list[Bag]:
        outputs = [self.open, self.restricted, self.unpublished]
        return [self.hand, *outputs, self.tools, self.spare_tools, self.kept]

    def copy(self) -> "Player":
        twin = Player(
            self.box, self.seat, [bag.copy() for bag in self.bags()], self.sightings.copy()
        )
        twin.role = self.role
        twin.rested = self.rested
        twin.sees = self.sees
        twin.starters = self.starters
        twin.career = self.career
        twin.traits.become(self.traits)
        return twin

    def become(self, other: "Player") -> None:
        """Like `copy`, but into a player who exists, which is several times quicker."""
        self.role = other.role
        self.rested = other.rested
        self.sees = other.sees
        self.starters = other.starters
        self.career = other.career
        self.traits.become(other.traits)
        self.sightings.become(other.sightings)
        self.hand.become(other.hand)
        self.open.become(other.open)
        self.restricted.become(other.restricted)
        self.unpublished.become(other.unpublished)
        self.tools.become(other.tools)
        self.spare_tools.become(other.spare_tools)
        self.kept.become(other.kept)

    def snapshot(self) -> list[list[int]]:
        numbers: list[int] = [self.role, self.rested, self.sees, self.starters]
        return [numbers, self.sightings.to_list()] + [bag.to_list() for bag in self.bags()]

    def outputs(self, token: i64) -> Bag:
        return (
            self.open
            if token == OPEN
            else self.restricted
            if token == RESTRICTED
            else self.unpublished
        )

    def published(self) -> i64:
        return self.open.kinds | self.restricted.kinds

    def sum_career(self) -> None:
        self.career = Traits()
        if self.role != NO_ROLE:
            self.career.add(self.box.roles[self.role].traits)
        add_traits(self.career, self.kept, self.box.events)
        self.sum_tools()

    def sum_tools(self) -> None:
        self.traits.become(self.career)
        add_traits(self.traits, self.tools, self.box.tools)

    def activate(self, tool: i64) -> None:
        self.tools.add(tool)
        self.traits.add(self.box.tools[tool].traits)

    # Costs and limits

    def research_cost(self, number: i64) -> i64:
        idea = self.box.ideas[number]
        return max(self.box.cost_floor, idea.cost + in_row(self.traits.research_costs, idea.type))

    def publish_cost(self, idea: i64, token: i64, base: i64 = 1) -> i64:
        changes = self.traits.publish_costs + self.traits.open_costs * i64(token == OPEN)
        return max(self.box.cost_floor, base + in_row(changes, self.box.ideas[idea].type))

    def may_publish(self, idea: i64, token: i64) -> bool:
        return not has(self.traits.no_open if token == OPEN else self.traits.no_restricted, idea)

    def teach_cost(self) -> i64:
        return max(self.box.cost_floor, 1 + self.traits.teach_cost)

    def tool_limit(self) -> i64:
        return max(1, TOOL_LIMIT + self.traits.tools)

    def count(self, objective: Objective) -> i64:
        """How many they have of what an objective counts."""
        of = objective.of
        if of == TOOLS_IN_HAND or of == ALL_TOOLS:
            return self.spare_tools.size + (self.tools.size if of == ALL_TOOLS else 0)
        count: i64 = 0
        for token in range(UNPUBLISHED + 1):
            if is_counted(token, of):
                count += self.outputs(token).count(objective.ideas)
        return count

    # What others know of the hand

    def known_to(self, observer: i64) -> Bag:
        if observer == self.seat or self.box.has_open_hands:
            return self.hand.copy()
        known = Bag()
        for each in self.sightings.cards:
            if each & 7 == observer:
                known.add(each >> 3)
        return known

    def keep_sightings(self, observer: i64) -> None:
        """Everyone else loses track of the hand."""
        before = self.sightings
        self.sightings = empty()
        for each in before.cards:
            if each & 7 == observer:
                self.sightings.put(each)

    def show_and_remove(self, idea: i64) -> None:
        """An Idea leaves the hand face up."""
        self.hand.remove(idea)
        if self.starters > 0 and self.box.requires[idea] == 0:
            self.starters -= 1
        if self.sightings.size() > 0:
            for observer in range(self.box.players):
                self.sightings.remove(sighting(idea, observer))


def add_traits(traits: Traits, held: Bag, cards: list[Card]) -> None:
    kinds = held.kinds
    while kinds != 0:
        traits.add(cards[first_of(kinds)].traits)
        kinds = rest_of(kinds)
    for copy in held.copies:
        traits.add(cards[copy].traits)


def is_counted(token: i64, of: i64) -> bool:
    if of == PUBLISHED_OUTPUTS:
        return token != UNPUBLISHED
    if of == OPEN_OUTPUTS:
        return token == OPEN
    if of == RESTRICTED_OUTPUTS:
        return token == RESTRICTED
    return token == UNPUBLISHED if of == UNPUBLISHED_OUTPUTS else of == OUTPUTS


def new_player(box: Box, seat: i64) -> Player:
    return Player(box, seat, [Bag(), Bag(), Bag(), Bag(), Bag(), Bag(), Bag()], empty())


def restore_player(box: Box, seat: i64, snapshot: list[list[int]]) -> Player:
    player = Player(box, seat, [bag_of(each) for each in snapshot[2:]], pile_of(snapshot[1]))
    player.role, player.rested, player.sees, player.starters = snapshot[0]
    player.sum_career()
    return player
