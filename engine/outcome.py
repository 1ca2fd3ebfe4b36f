"""Who won. Every screen, filter and search asks here."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from engine.cooperation import group_result

if TYPE_CHECKING:
    from engine.game import Game

Outcome = Literal["won", "drawn", "lost"]
ROUNDING = 0.002  # by which rivals' scores may miss 1, as three of 0.333 do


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


def fault_in_scores(scores: Sequence[float], game: "Game") -> str | None:
    """Say what is wrong with a finished game's scores, if anything is."""
    ended = f"a game ended with the scores {', '.join(f'{each:g}' for each in scores)}"
    is_in_range = all(0 <= each <= game.score_range for each in scores)
    if game.is_cooperative:
        return None if is_in_range else f"{ended}. They must be from 0 to its score_range"
    if is_in_range and abs(sum(scores) - 1) <= ROUNDING:
        return None
    return (
        f"{ended}. Rivals' scores must add up to 1, with none below 0: give a sole winner 1, and "
        f"each seat 1 / {len(scores)} in a draw. If all seats are on one side, set is_cooperative"
    )
