"""One bot's running totals."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from engine.cooperation import GroupResult, group_result
from tournaments.record import GameSummary, kind_of_forfeit
from tournaments.sums.scores import Score

MOST_REASONS = 3


@dataclass
class BotTotals:
    """Its fields are JSON values."""

    games: int = 0
    forfeits: int = 0
    seconds: float = 0.0
    decisions: int = 0
    reasons: dict[str, tuple[list[int], str]] = field(default_factory=dict)
    """The earliest few that differ in more than a number, each after its game's place."""
    usage: Counter[str] = field(default_factory=Counter)

    # Only in a co-operative game
    group: Counter[str] = field(default_factory=Counter)
    wins_by_role: Counter[str] = field(default_factory=Counter)
    victories_by_role: Counter[str] = field(default_factory=Counter)
    games_beside: Counter[str] = field(default_factory=Counter)
    score_beside: dict[str, float] = field(default_factory=dict)

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        totals = cls(fields["games"], fields["forfeits"], fields["seconds"], fields["decisions"])
        for name, value in fields.items():
            if value and isinstance(value, dict) and name != "reasons":
                setattr(totals, name, type(getattr(totals, name))(value))
        for place, reason in fields["reasons"].values():  # perhaps under another release's kinds
            totals.add_reason(reason, place)
        return totals

    def first_reasons(self) -> list[str]:
        return [reason for _, reason in sorted(self.reasons.values(), key=lambda r: r[0])]

    def add(self, game: GameSummary, own: Score, place: list[int], times: int = 1) -> None:
        """Count a game. `place` puts the games in order, however they arrive.

        With `times` at -1 it is taken away, but its reason for a forfeit stays.
        """
        self.games += times
        for seat in own.seats:
            self.seconds += times * game.seconds[seat]
            self.decisions += times * game.decisions[seat]
            if game.usage:
                add_figures(self.usage, game.usage.get(str(seat), {}), times)
        if own.forfeit is not None:
            self.forfeits += times
            self.add_reason(own.forfeit, place)
        if group := group_result(game.result):
            self._add_group(group, own, times)

    def add_beside(self, own: Score, times: int) -> None:
        """Count a game towards the cross-play table."""
        self.games_beside[own.other] += times
        self.score_beside[own.other] = self.score_beside.get(own.other, 0.0) + times * own.score

    def add_reason(self, reason: str, place: list[int]) -> None:
        kind = kind_of_forfeit(reason)
        if kind not in self.reasons or place < self.reasons[kind][0]:
            self.reasons[kind] = place, reason
        if len(self.reasons) > MOST_REASONS:
            del self.reasons[max(self.reasons, key=lambda each: self.reasons[each][0])]

    def _add_group(self, group: GroupResult, own: Score, times: int) -> None:
        has_forfeited = own.forfeit is not None
        is_won = group.is_won and not has_forfeited
        figures: dict[str, Any] = {"games": 1, "wins": int(is_won)}
        if group.team_score is not None:
            figures |= {"team_scores": 1, "team_score": 0.0 if has_forfeited else group.team_score}
        if is_won and group.cards_left is not None:
            figures |= {"wins_with_cards": 1, "cards_left": group.cards_left}
        add_figures(self.group, figures, times)
        if is_won and group.roles:
            for seat in own.seats:
                self.wins_by_role[group.roles[seat]] += times
                self.victories_by_role[group.roles[seat]] += times * group.personal_victories[seat]


def add_figures(totals: Counter[str], figures: Mapping[str, Any], times: int) -> None:
    for name, figure in figures.items():
        totals[name] += times * figure
