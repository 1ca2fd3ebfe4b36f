"""The keys that a co-operative game's result may have, and the one place that reads them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class GroupResult(NamedTuple):
    """How a group fared. What a game does not report is None, or empty."""

    is_won: bool
    team_score: float | None
    cards_left: int | None
    roles: Sequence[str]
    """By seat, as held at the end."""
    personal_victories: Sequence[bool]
    """By seat."""


def group_result(result: Mapping[str, Any]) -> GroupResult | None:
    """Read what `Game.result` returned. Return None if it tells of no group's victory or defeat."""
    if "group_victory" not in result:
        return None
    has_roles = "roles" in result and "personal_victories" in result
    return GroupResult(
        is_won=result["group_victory"],
        team_score=result.get("team_score"),
        cards_left=result.get("cards_left"),
        roles=result["roles"] if has_roles else (),
        personal_victories=result["personal_victories"] if has_roles else (),
    )
