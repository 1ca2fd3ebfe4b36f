"""Turns a tally's ratings into rows and standings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from tournaments.ratings.comparison import Comparison, CrossPlay, rival_seats
from tournaments.ratings.elo import Ratings
from tournaments.ratings.matrices import Floats
from tournaments.ratings.standings import CloseCall, RoleRecord, Standing, Standings, Usage
from tournaments.schedule.terms import Terms
from tournaments.sums.pool import Sums
from tournaments.sums.totals import BotTotals

DECISIVE_SWEEP = 12  # games; equals manage it in under one match in twenty, and its margin is loose


@dataclass(frozen=True)
class Fit:
    """Bots go by their numbers in the tally. It holds until the tally is given another game."""

    terms: Terms
    labels: Sequence[str]
    keys: Sequence[str]
    sums: Sums
    games: int
    repeated_games: int
    is_adjusted: bool
    has_people: bool
    plain: Comparison
    scored: Comparison
    """With the luck taken out, if it is."""
    ratings: Ratings

    def standings(self, listed: Sequence[int]) -> Standings:
        """Return the table of some bots, which must be among those that were shown."""
        ratings = self.ratings
        labels = self.labels
        order = sorted(listed, key=self.rank)
        games, points = self.against(order, order)
        crosstable: dict[str, dict[str, float]] = {labels[bot]: {} for bot in order}
        rows, columns = games.nonzero()
        scores = (points[rows, columns] / games[rows, columns]).tolist()
        for row, column, score in zip(rows, columns, scores, strict=True):
            crosstable[labels[order[row]]][labels[order[column]]] = score
        most_meetings = rival_seats(self.terms) ** 2 // 4  # of two bots' seats, in one game
        has_swept = ((games >= DECISIVE_SWEEP * most_meetings) & (points > games - 1e-6)).diagonal(
            1
        )
        is_rated = np.isfinite(ratings.margin)
        close = [
            CloseCall(above=labels[one], below=labels[other], gap=gap, margin=margin)
            for place, (one, other) in enumerate(pairwise(order))
            if self.pools[one] == self.pools[other] and is_rated[one] and is_rated[other]
            for gap, margin in [ratings.gap(one, other)]
            if gap < margin and not has_swept[place]
        ]
        first_move_margin = ratings.first_move_margin
        return Standings(
            terms=self.terms,
            games=self.games,
            repeated_games=self.repeated_games,
            is_adjusted=self.is_adjusted,
            has_people=self.has_people,
            first_move_elo=ratings.first_move,
            first_move_margin=first_move_margin if np.isfinite(first_move_margin) else None,
            dispersion=ratings.dispersion,
            rows=list(map(self.row, order)),
            crosstable=crosstable,
            close_calls=close,
        )

    def against(self, bots: Sequence[int], others: Sequence[int]) -> tuple[Floats, Floats]:
        """Return how many results some bots have against some others, and their sum.

        In the mixed seating, they are a bot's games beside the other, and its scores there.
        """
        if not self.terms.seating.has_strangers:
            return self.plain.against(bots, others)
        totals = [self.sums.totals[self.keys[bot]] for bot in bots]
        keys = [self.keys[bot] for bot in others]
        games = [[own.games_beside[key] for key in keys] for own in totals]
        points = [[own.score_beside.get(key, 0) for key in keys] for own in totals]
        shape = len(bots), len(others)
        return np.array(games, float).reshape(shape), np.array(points, float).reshape(shape)

    def row(self, bot: int) -> Standing:
        """Return a bot's row. Unless it was shown, its rating has no interval."""
        seating = self.terms.seating
        totals = self.sums.totals[self.keys[bot]]
        elo = float(self.ratings.elo[bot])
        margin = float(self.ratings.margin[bot])
        has_interval = np.isfinite(margin)
        where_known: dict[str, Any] = {}
        if self.is_adjusted:
            where_known["adjusted_score"] = self._possible(self.scored.mean_scores[bot])
            where_known["adjusted_margin"] = self.scored.scores_by_deal[bot].margin
        if not seating.is_head_to_head:
            where_known |= group_figures(totals)
        if seating.has_strangers:
            where_known |= self._cross_play[bot]._asdict()
        return Standing(
            bot=self.labels[bot],
            elo=None if np.isinf(margin) else elo,
            low=elo - margin if has_interval else None,
            high=elo + margin if has_interval else None,
            margin=float(self.ratings.comparison_margin[bot]) if has_interval else None,
            games=totals.games,
            mean_score=self.plain.mean_scores[bot],
            score_margin=self.plain.scores_by_deal[bot].margin,
            forfeits=totals.forfeits,
            pool=self.pools[bot],
            seconds_a_move=totals.seconds / totals.decisions if totals.decisions else None,
            forfeit_reasons=totals.first_reasons(),
            llm=Usage.of(totals.usage) if totals.usage else None,
            **where_known,
        )

    @cached_property
    def pools(self) -> list[int]:
        """Each bot's pool, with the most played pool as 0."""
        if not self.terms.seating.has_elo:
            return [0] * len(self.keys)
        games: Counter[int] = Counter()
        for pool, key in zip(self.ratings.pool.tolist(), self.keys, strict=True):
            games[pool] += self.sums.totals[key].games
        numbers = {pool: number for number, (pool, _) in enumerate(games.most_common())}
        return [numbers[pool] for pool in self.ratings.pool.tolist()]

    @cached_property
    def _cross_play(self) -> list[CrossPlay]:
        return self.plain.cross_play()

    def rank(self, bot: int) -> tuple[int, float, str]:
        has_elo = self.terms.seating.has_elo
        merit = float(self.ratings.elo[bot]) if has_elo else self.scored.mean_scores[bot]
        return self.pools[bot], -round(merit or 0, 7), self.labels[bot]

    def _possible(self, score: float | None) -> float | None:
        """Less its luck, a near sweep may come out past either end, where no true score lies."""
        return None if score is None else min(max(score, 0.0), self.terms.score_range)


def group_figures(totals: BotTotals) -> dict[str, Any]:
    """Return how the groups fared that a bot sat in."""

    def mean(total: str, count: str) -> float | None:
        return totals.group[total] / totals.group[count] if totals.group[count] else None

    return {
        "team_score": mean("team_score", "team_scores"),
        "group_wins": mean("wins", "games"),
        "cards_left": mean("cards_left", "wins_with_cards"),
        "personal_victories": {
            role: RoleRecord(group_wins=wins, victories=totals.victories_by_role[role])
            for role, wins in sorted(totals.wins_by_role.items())
            if wins
        },
    }
