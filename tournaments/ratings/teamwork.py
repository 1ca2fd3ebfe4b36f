"""The figures that only a co-operative game has."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tournaments.sums.totals import BotTotals  # which brings NumPy, and a list needs none


@dataclass(frozen=True)
class RoleRecord:
    group_wins: int
    victories: int


@dataclass(frozen=True)
class Teamwork:
    """How the groups fared that a bot sat in. A game that it forfeited is no win of its own."""

    team_score: float | None
    group_wins: float | None
    """As a share of its games."""
    cards_left: float | None
    """At a win."""
    personal_victories: dict[str, RoleRecord]
    """By the Role held at the end."""


@dataclass(frozen=True)
class CrossPlay:
    with_itself: float | None
    with_strangers: float | None
    gap: float | None
    gap_margin: float | None


def teamwork_of(totals: BotTotals) -> Teamwork:
    def mean(total: str, count: str) -> float | None:
        return totals.group[total] / totals.group[count] if totals.group[count] else None

    return Teamwork(
        team_score=mean("team_score", "team_scores"),
        group_wins=mean("wins", "games"),
        cards_left=mean("cards_left", "wins_with_cards"),
        personal_victories={
            role: RoleRecord(wins, totals.victories_by_role[role])
            for role, wins in sorted(totals.wins_by_role.items())
        },
    )
