"""What Tools and Roles are worth to a player, on the same scale as the other moves."""

from typing import Final

from mypy_extensions import i64

from bots.heuristic.open_science.outlook import UNKNOWN, Outlook
from engine.open_science.cards import NEVER, Traits
from engine.open_science.player import Player
from engine.open_science.sets import first_of, rest_of, row_total, size_of

POINT: Final = 3.8  # one more each turn
SEARCHING: Final = 3.3
CHEAPER_PUBLISHING: Final = 1.0  # for each type of Idea
CHEAPER_RESEARCH: Final = 0.55
CHEAPER_OPEN: Final = 0.6
DRAWING: Final = -2.0  # one more card each turn, which runs the deck down
KEY: Final = 7.0  # Access that a wanted Idea in hand is waiting for
DIGGING: Final = 10.0  # learning from the Tool Box turns up another Tool
TEACHING: Final = 0.25  # of what the pupil gains, since their turn is some way off


def traits_worth(outlook: Outlook, player: Player, traits: Traits) -> float:
    """Help with research is worth more to a player who is slow at it, and searching less."""
    worth = 0.3 * float(traits.tools - traits.teach_cost)
    if traits.publish_costs != 0:
        worth -= CHEAPER_PUBLISHING * float(row_total(traits.publish_costs))
    worth += DRAWING * float(traits.draws)
    if traits.open_costs != 0:
        worth -= CHEAPER_OPEN * float(row_total(traits.open_costs))
    if traits.points != 0 or traits.research_costs != 0:
        speed = POINT * float(traits.points) - CHEAPER_RESEARCH * float(
            row_total(traits.research_costs)
        )
        worth += speed * (1 + outlook.strain(player))
    if traits.search != NEVER and player.career.search == NEVER:
        worth += SEARCHING / (1 + 6 * outlook.strain(player))
    if traits.unbar != 0:
        worth += access_worth(outlook, player)
    return worth


def access_worth(outlook: Outlook, player: Player) -> float:
    study = outlook.study
    shut = player.traits.bar if study.box.shares_restricted else ~player.restricted.kinds
    locked = study.restricted & shut & ~study.open & ~player.unpublished.kinds
    if player is outlook.me and locked & outlook.mine_require != 0:
        return KEY
    return 0.0 if shut == 0 else 0.3 + 0.3 * float(size_of(locked & outlook.called_for))


def least_tool(outlook: Outlook, player: Player) -> float:
    """The worth of the Tool that one more would push out, or 0 with room for it."""
    if player.tools.size < player.tool_limit():
        return 0.0
    least = outlook.least_tools[player.seat]
    if least == UNKNOWN:
        tools = player.tools.kinds
        while tools != 0:
            worth = traits_worth(outlook, player, player.box.tools[first_of(tools)].traits)
            tools = rest_of(tools)
            least = worth if least == UNKNOWN else min(least, worth)
        outlook.least_tools[player.seat] = least
    return least


def learn_worth(outlook: Outlook, tool: i64) -> float:
    me = outlook.me
    hidden = outlook.study.tool_deck
    gain = traits_worth(outlook, me, me.box.tools[tool].traits) - least_tool(outlook, me)
    if hidden.size() == 0 or me.spare_tools.holds(tool):
        return gain
    # Anyone can tell which Tools are still face down, though not in what order.
    prizes: i64 = 0
    for each in hidden.cards:
        traits = me.box.tools[each].traits
        prizes += (8 if traits.search != NEVER else 0) + 2 * max(0, traits.points)
        prizes += 2 if traits.unbar != 0 else 0
    return gain + DIGGING * float(prizes) / float(hidden.size())


def teach_worth(outlook: Outlook, tool: i64, pupil: Player) -> float:
    me = outlook.me
    traits = pupil.box.tools[tool].traits
    gain = max(0.0, traits_worth(outlook, pupil, traits) - least_tool(outlook, pupil))
    if not me.spare_tools.holds(tool):
        gain -= traits_worth(outlook, me, traits)
    return TEACHING * gain


def role_worth(traits: Traits) -> float:
    worth = POINT * float(traits.points) + 0.3 * float(traits.tools - traits.teach_cost)
    worth -= CHEAPER_RESEARCH * float(row_total(traits.research_costs + traits.publish_costs))
    worth += DRAWING * float(traits.draws) - CHEAPER_OPEN * float(row_total(traits.open_costs)) / 2
    worth -= 0.3 if traits.no_restricted != 0 else 0.0
    worth += (1.0 if traits.search != NEVER else 0.0) + (0.9 if traits.proxy != NEVER else 0.0)
    return worth - (1.0 if traits.bar != 0 else 0.0) - (1.0 if traits.no_open != 0 else 0.0)
