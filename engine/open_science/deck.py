"""Turns an Open Science deck and the options into a box of cards, or lists what is wrong."""

import re
from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from engine.entry import Entry
from engine.errors import quote, suggest
from engine.open_science import cards
from engine.open_science.cards import Box, Card, Effect, Idea, Objective, ideas_of
from engine.open_science.sets import MOST_IDEAS
from engine.options import Value

MOST_COPIES = 10
MOST_EFFECTS = 4
DRAWINGS = (
    *("method", "data", "analysis", "insight", "phage", "tool", "event", "helix", "spectrum"),
    *("pill", "crowd", "microscope", "robot", "snake", "unlocked", "paywall", "cuts", "funded"),
    *("retraction", "bug", "deadline", "island", "seminar", "role", "undergraduate", "masters"),
    *("candidate", "fellow", "professor", "teacher", "coder", "librarian", "independent"),
)
"""What a card's `art` may name."""
TYPES = {
    "method": cards.METHOD,
    "data": cards.DATA,
    "analysis": cards.ANALYSIS,
    "insight": cards.INSIGHT,
}
TARGETS = {**TYPES, "any": cards.ANY}
DURATIONS = {
    "now": cards.NOW,
    "turn": cards.TURN,
    "next_turn": cards.NEXT_TURN,
    "game": cards.GAME,
}
GOALS = {
    "most": cards.MOST,
    "some": cards.SOME,
    "none": cards.NONE,
    "none_anywhere": cards.NONE_ANYWHERE,
}
COUNTED = {
    "outputs": cards.OUTPUTS,
    "published": cards.PUBLISHED_OUTPUTS,
    "open": cards.OPEN_OUTPUTS,
    "restricted": cards.RESTRICTED_OUTPUTS,
    "unpublished": cards.UNPUBLISHED_OUTPUTS,
    "tools_in_hand": cards.TOOLS_IN_HAND,
    "tools": cards.ALL_TOOLS,
}


class Kind(NamedTuple):
    code: int
    has_target: bool
    amounts: tuple[int, int] | None
    durations: tuple[str, ...] = ("game",)
    """On an Event, the usual one first. Only a kind that can last the game can be held."""


# Learn, Look, Arrange and Search cost at least 1, which is what keeps every turn finite.
KINDS = {
    "research_cost": Kind(cards.RESEARCH_COST, True, (-5, 5)),
    "publish_cost": Kind(cards.PUBLISH_COST, True, (-5, 5)),
    "open_cost": Kind(cards.OPEN_COST, True, (-5, 5)),
    "teach_cost": Kind(cards.TEACH_COST, False, (-5, 5)),
    "points": Kind(cards.POINTS, False, (-5, 5), ("game", "turn", "next_turn")),
    "tool_limit": Kind(cards.TOOLS, False, (-5, 5)),
    "no_open": Kind(cards.NO_OPEN, True, None),
    "no_restricted": Kind(cards.NO_RESTRICTED, True, None),
    "bar": Kind(cards.BAR, True, None),
    "unbar": Kind(cards.UNBAR, True, None),
    "can_look": Kind(cards.CAN_LOOK, False, (1, 9)),
    "can_arrange": Kind(cards.CAN_ARRANGE, False, (1, 9)),
    "can_search": Kind(cards.CAN_SEARCH, False, (1, 9)),
    "can_proxy": Kind(cards.CAN_PROXY, False, (0, 9)),
    "draw": Kind(cards.DRAW, False, (1, 5), ("now", "game")),
    "research_points": Kind(cards.RESEARCH_POINTS, False, (1, 5), ("turn",)),
    "look": Kind(cards.PEEK, False, (1, 9), ("now",)),
    "flip": Kind(cards.FLIP, True, (1, 5), ("now",)),
    "each_may_flip": Kind(cards.EACH_MAY_FLIP, True, (1, 5), ("now",)),
    "teach": Kind(cards.TEACH, False, (1, 5), ("now",)),
    "exchange": Kind(cards.EXCHANGE, False, (1, 5), ("now",)),
    "change_role": Kind(cards.CHANGE_ROLE, False, None, ("now",)),
    "end_turn": Kind(cards.END_TURN, False, None, ("now",)),
    "lose_unpublished": Kind(cards.LOSE_UNPUBLISHED, True, None, ("now",)),
    "retract": Kind(cards.RETRACT, True, (1, 5), ("now",)),
}


def fill_box(top: Entry, options: Mapping[str, Value]) -> Box:
    ideas = read_ideas(top)
    events = [read_event(entry, ideas) for entry in by_id(top.parts("event", 0, 60))]
    tools = [read_tool(entry, ideas) for entry in by_id(top.parts("tool", 0, 30))]
    roles = [read_role(entry, ideas) for entry in by_id(top.parts("role", 1, 30))]
    others = [*events, *tools, *roles]
    top.require_distinct("cards", [idea.id for idea in ideas] + [card.id for card in others])
    top.require_distinct("Tools", [tool.name for tool in tools])
    top.require_distinct("Roles", [role.name for role in roles])
    check_enough(top, ideas, len(roles), options)
    dealt = cards.OPENING_HAND * int(options["players"])
    deck_size = sum(idea.copies for idea in ideas) + sum(each.copies for each in events) - dealt
    if int(options["early_end"]) >= max(deck_size, 1):
        top.section("idea").fault(
            f"too few cards to play: early_end is {options['early_end']}, and the deck has only "
            f"{deck_size} after the deal."
        )
    top.close()

    box = Box(ideas, events, tools, roles, int(options["players"]))
    box.deals_roles = options["roles"] == "deal"
    box.has_open_hands = options["hands"] == "open"
    box.target = int(options["target"])
    box.needs_distinct_insights = bool(options["distinct_insights"])
    box.cost_floor = int(options["cost_floor"])
    box.shares_restricted = options["restricted"] == "shared"
    box.early_end = int(options["early_end"])
    return box


def id_order(id: object) -> tuple[str, ...]:
    """Sorts E2 before E10."""
    parts = re.split(r"([0-9]+)", str(id).strip().casefold())
    return tuple(part.zfill(20) if part.isdecimal() else part for part in parts)


def by_id(entries: list[Entry]) -> list[Entry]:
    """So that the order of cards in a file makes no difference to the game."""
    return sorted(entries, key=lambda entry: id_order(entry.fields.get("id")))


def read_id(entry: Entry) -> str:
    id = entry.name("id")
    if " " in id:
        entry.fault(f"id must be one word, not {quote(id)}.")
    return id


def read_copies(entry: Entry) -> int:
    return entry.number("copies", 1, most=MOST_COPIES)


def read_ideas(top: Entry) -> list[Idea]:
    read = []
    for entry in by_id(top.parts("idea", 1, MOST_IDEAS)):
        type = TYPES.get(entry.word("type", TYPES), cards.METHOD)
        entry.art(DRAWINGS)
        cost = entry.number("cost", 1, most=cards.DEAREST)
        read.append((Idea(read_id(entry), entry.name(), type, read_copies(entry), cost), entry))
    read.sort(key=lambda pair: pair[0].type)
    ideas = [idea for idea, _ in read]
    numbers = {idea.id.casefold(): number for number, idea in enumerate(ideas)}
    needs: dict[int, list[int]] = {}
    for number, (idea, entry) in enumerate(read):
        for id in entry.names("requires"):
            needed = numbers.get(id.casefold())
            if needed is None:
                hint = suggest(id, [each.id for each in ideas])
                entry.fault(f"its requirement {quote(id)} is no Idea in the deck. {hint}")
            elif idea.copies and not ideas[needed].copies:
                entry.fault(f"its requirement {quote(id)} has no copies.")
            else:
                needs.setdefault(number, []).append(needed)
                idea.requires |= 1 << needed
        entry.settle("requires", [ideas[needed].id for needed in needs.get(number, [])])
    while True:
        try:
            TopologicalSorter(needs).prepare()
            return ideas
        except CycleError as error:
            circle = error.args[1][::-1]
            chain = " requires ".join(ideas[number].id for number in circle)
            read[circle[0]][1].fault(f"its requirements are circular: {chain}.")
            del needs[circle[0]]


def read_effects(entry: Entry, key: str, ideas: list[Idea], is_held: bool) -> list[Effect]:
    kinds = [name for name, kind in KINDS.items() if "game" in kind.durations or not is_held]
    effects = []
    for part in entry.parts(key, 0, MOST_EFFECTS):
        kind = KINDS.get(part.word("kind", kinds))
        if kind is None:
            part.skip_the_rest()
            continue
        target = TARGETS.get(part.word("target", TARGETS if kind.has_target else ["any"], "any"), 0)
        amount = 0
        if kind.amounts is not None:
            least, most = kind.amounts
            amount = part.number("amount", None, least, most)
        duration = cards.HELD
        if not is_held:
            duration = DURATIONS.get(part.word("duration", kind.durations, kind.durations[0]), 0)
        effects.append(Effect(kind.code, target, ideas_of(ideas, target), amount, duration))
    return effects


def read_event(entry: Entry, ideas: list[Idea]) -> Card:
    entry.art(DRAWINGS)
    effects = read_effects(entry, "effects", ideas, is_held=False)
    return Card(read_id(entry), entry.name(), read_copies(entry), effects)


def read_tool(entry: Entry, ideas: list[Idea]) -> Card:
    entry.art(DRAWINGS)
    effects = read_effects(entry, "effects", ideas, is_held=True)
    tool = Card(read_id(entry), entry.name(), read_copies(entry), effects)
    tool.cost = entry.number("cost", 1, least=1, most=cards.DEAREST)
    return tool


def read_role(entry: Entry, ideas: list[Idea]) -> Card:
    entry.art(DRAWINGS)
    skills = read_effects(entry, "skills", ideas, is_held=True)
    limitations = read_effects(entry, "limitations", ideas, is_held=True)
    role = Card(read_id(entry), entry.name(), 1, skills + limitations)
    role.skills = len(skills)
    if entry.has("objective"):
        part = entry.part("objective")
        goal = part.word("goal", GOALS)
        of = part.word("of", COUNTED)
        target = TARGETS.get(part.word("target", ["any"] if "tools" in of else TARGETS, "any"), 0)
        counted = ideas_of(ideas, target)
        role.objective = Objective(GOALS.get(goal, 0), COUNTED.get(of, 0), target, counted)
    return role


def check_enough(top: Entry, ideas: list[Idea], roles: int, options: Mapping[str, Value]) -> None:
    players = int(options["players"])
    target = int(options["target"])
    starters = sum(idea.copies for idea in ideas if not idea.requires)
    if starters < cards.OPENING_HAND * players:
        top.section("idea").fault(
            f"too few cards to deal: {players} players need {cards.OPENING_HAND * players} copies "
            f"of Ideas with no requirement, and there are {starters}."
        )
    most = 1 if options["distinct_insights"] else MOST_COPIES
    insights = sum(min(idea.copies, most) for idea in ideas if idea.type == cards.INSIGHT)
    if insights < target:
        top.section("idea").fault(
            f"too few cards to win: the target is {target} Insights, and only {insights} could "
            "be published."
        )
    if roles < players:
        top.section("role").fault(f"too few Roles: {players} players, and only {roles} to take.")
