"""Who won. Every screen, filter and search asks here."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from engine.cooperation import group_result

Outcome = Literal["won", "drawn", "lost"]


def share_of_win(
    seat: int, scores: Sequence[float], result: Mapping[str, Any], is_cooperative: bool
) -> float:
    """Return 1 if a seat won, alone or with its group, and 0 if it lost. A draw is a share.

    A group whose game reports no victory or defeat goes by its score.
    """
    if is_cooperative:
        group = group_result(result)
        return scores[seat] if group is None else float(group.is_won)
    best = max(scores)
    return (scores[seat] == best) / scores.count(best)


def outcome_at(
    seat: int, scores: Sequence[float], result: Mapping[str, Any], is_cooperative: bool
) -> Outcome:
    share = share_of_win(seat, scores, result, is_cooperative)
    if share >= 1:
        return "won"
    return "drawn" if share > 0 else "lost"
