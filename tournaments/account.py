"""One bot's running totals."""

from collections import Counter
from statistics import fmean

from bots.isolation.host import WITHDRAWN
from tournaments.outcome import Outcome
from tournaments.ratings import Mean
from tournaments.standings import RoleRecord, Teamwork

MOST_REASONS = 3


class Account:
    def __init__(self) -> None:
        self.games = 0
        self.forfeits = 0
        self.reasons: list[str] = []
        self.withdrawal: str | None = None
        self.seconds = 0.0
        self.decisions = 0
        self.usage: Counter[str] = Counter()
        self._team_score = Mean()
        self._group_wins = Mean()
        self._cards_left = Mean()
        self._wins_by_role: Counter[str] = Counter()
        self._victories_by_role: Counter[str] = Counter()

    def add(self, game: Outcome, seats: list[int]) -> float:
        """Count a game in which the bot had these seats, and return its mean score there."""
        self.games += 1
        for seat in seats:
            self.seconds += game.seconds[seat]
            self.decisions += game.decisions[seat]
            if game.usage:
                self.usage.update(game.usage.get(str(seat), {}))
        reasons = [reason for seat, reason, _ in game.forfeits if seat in seats]
        self.forfeits += bool(reasons)
        if reasons and reasons[0].startswith(WITHDRAWN):
            self.withdrawal = reasons[0]
        if reasons and len(self.reasons) < MOST_REASONS and reasons[0] not in self.reasons:
            self.reasons.append(reasons[0])
        if "group_victory" in game.result:
            self._add_teamwork(game, seats, has_forfeited=bool(reasons))
        # Its other seats must not profit from the substitute who took over one of them.
        return 0.0 if reasons else fmean([game.scores[seat] for seat in seats])

    def _add_teamwork(self, game: Outcome, seats: list[int], has_forfeited: bool) -> None:
        result = game.result
        is_won = result["group_victory"] and not has_forfeited
        self._group_wins.add(is_won)
        if "team_score" in result:
            self._team_score.add(0.0 if has_forfeited else result["team_score"])
        if is_won and "cards_left" in result:
            self._cards_left.add(result["cards_left"])
        if is_won and {"personal_victories", "roles"} <= result.keys():
            for seat in seats:
                role = result["roles"][seat]
                self._wins_by_role[role] += 1
                self._victories_by_role[role] += result["personal_victories"][seat]

    def teamwork(self) -> Teamwork:
        roles = {
            role: RoleRecord(wins, self._victories_by_role[role])
            for role, wins in sorted(self._wins_by_role.items())
        }
        return Teamwork(
            self._team_score.value, self._group_wins.value, self._cards_left.value, roles
        )
