"""One bot's running totals."""

import re
from collections import Counter
from statistics import fmean

from bots.isolation.sandbox import WITHDRAWN
from engine.cooperation import group_result
from tournaments.ratings.teamwork import TeamworkTotals
from tournaments.record import GameSummary

MOST_REASONS = 3
READING = re.compile(r"(?:having used|held|kept|had|idle for) [\d.,]+")  # differs from game to game


class BotTotals:
    def __init__(self) -> None:
        self.games = 0
        self.forfeits = 0
        self.reasons: dict[str, str] = {}
        """The first few that differ in more than a measurement."""
        self.withdrawal: str | None = None
        self.seconds = 0.0
        self.decisions = 0
        self.usage: Counter[str] = Counter()
        self.teamwork = TeamworkTotals()

    def add(self, game: GameSummary, seats: list[int]) -> float:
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
        if reasons and len(self.reasons) < MOST_REASONS:
            self.reasons.setdefault(READING.sub("", reasons[0]), reasons[0])
        if group := group_result(game.result):
            self.teamwork.add(group, seats, has_forfeited=bool(reasons))
        # Its other seats must not profit from the substitute who took over one of them.
        return 0.0 if reasons else fmean([game.scores[seat] for seat in seats])
