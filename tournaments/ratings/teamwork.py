"""The figures that only a co-operative game has."""

from collections import Counter
from dataclasses import dataclass

from engine.cooperation import GroupResult
from tournaments.ratings.means import Mean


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


class TeamworkTotals:
    """Adds up how the groups fared that one bot sat in."""

    def __init__(self) -> None:
        self._team_score = Mean()
        self._group_wins = Mean()
        self._cards_left = Mean()
        self._wins_by_role: Counter[str] = Counter()
        self._victories_by_role: Counter[str] = Counter()

    def add(self, group: GroupResult, seats: list[int], has_forfeited: bool) -> None:
        is_won = group.is_won and not has_forfeited
        self._group_wins.add(is_won)
        if group.team_score is not None:
            self._team_score.add(0.0 if has_forfeited else group.team_score)
        if is_won and group.cards_left is not None:
            self._cards_left.add(group.cards_left)
        if is_won and group.roles:
            for seat in seats:
                role = group.roles[seat]
                self._wins_by_role[role] += 1
                self._victories_by_role[role] += group.personal_victories[seat]

    def figures(self) -> Teamwork:
        return Teamwork(
            team_score=self._team_score.value,
            group_wins=self._group_wins.value,
            cards_left=self._cards_left.value,
            personal_victories={
                role: RoleRecord(wins, self._victories_by_role[role])
                for role, wins in sorted(self._wins_by_role.items())
            },
        )
