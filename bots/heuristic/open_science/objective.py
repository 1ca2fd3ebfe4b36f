"""Which Actions bring a player nearer to their personal objective."""

from mypy_extensions import i64

from engine.open_science.cards import (
    ALL_TOOLS,
    MOST,
    NONE,
    NONE_ANYWHERE,
    OPEN,
    OUTPUTS,
    RESTRICTED_OUTPUTS,
    SOME,
    TOOLS_IN_HAND,
    UNPUBLISHED,
)
from engine.open_science.player import Player, is_counted
from engine.open_science.sets import has
from engine.open_science.state import Position


def seeks_restricted(player: Player, idea: i64) -> bool:
    """Whether their objective asks for Restricted Outputs of this Idea."""
    objective = player.box.roles[player.role].objective
    if objective is None or objective.of != RESTRICTED_OUTPUTS:
        return False
    return has(objective.ideas, idea) and (objective.goal == MOST or objective.goal == SOME)


def serves_objective(study: Position, move: i64) -> bool:
    box = study.box
    me = study.player
    objective = box.roles[me.role].objective
    if objective is None or move < box.research:
        return False
    wants_more = objective.goal == MOST or (objective.goal == SOME and me.count(objective) == 0)
    wants_fewer = objective.goal == NONE or objective.goal == NONE_ANYWHERE
    if objective.of == TOOLS_IN_HAND or objective.of == ALL_TOOLS:
        if box.learn <= move < box.teach:
            return wants_more and not me.spare_tools.holds(move - box.learn)
        return wants_fewer and box.teach <= move < box.proxy
    if move < box.publish:
        # Researching is the first step to publishing too, unless that is blocked.
        idea = move - box.research
        can_count = objective.of == OUTPUTS or not has(study.blocked(), idea)
        return wants_more and has(objective.ideas, idea) and can_count
    if move < box.learn:
        idea = (move - box.publish) >> 1
        token = (move - box.publish) & 1
    elif box.proxy <= move < box.forget and objective.goal == NONE_ANYWHERE:
        idea = (move - box.proxy) // box.players
        token = OPEN
    else:
        return False
    before = is_counted(UNPUBLISHED, objective.of)
    after = is_counted(token, objective.of)
    return has(objective.ideas, idea) and before != after and (wants_more if after else wants_fewer)
