"""Compares bots deal by deal, as each seating calls for."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

import numpy as np

from tournaments.ratings.elo import Ratings, Results, fit
from tournaments.ratings.means import Mean
from tournaments.ratings.teamwork import CrossPlay
from tournaments.schedule.terms import DUEL, Terms


class Score(NamedTuple):
    """What one entrant made of one game."""

    bot: int
    other: int
    """Its opponent; in a group, the other entrant at the table, or itself if there was none."""
    is_first: bool
    score: float


Deal = tuple[Score, ...]


class Comparison:
    """Mean scores and pairwise results, from deals that each come with how many went alike."""

    def __init__(self, terms: Terms, bots: int, deals: Counter[Deal]) -> None:
        self.terms = terms
        self.bots = bots
        self.deals = deals
        self.scores = [Mean() for _ in range(bots)]
        """With a value for each deal, which is what an interval needs."""
        self.totals = [Mean() for _ in range(bots)]
        self.cells: defaultdict[tuple[int, int], Mean] = defaultdict(Mean)
        self._results: list[tuple[int, int, float, int]] = []
        for number, (deal, times) in enumerate(deals.items()):
            for each in deal:
                self.totals[each.bot].add(each.score, times)
                if terms.seating == "mixed":
                    self.cells[each.bot, each.other].add(each.score, times)
            for bot, score in mean_scores(deal).items():
                self.scores[bot].add(score, times)
            for first, second, result in self._pairwise(deal):
                self._results.append((first, second, result, number))
                self.cells[first, second].add(result, times)
                self.cells[second, first].add(1 - result, times)

    def _pairwise(self, deal: Deal) -> Iterator[tuple[int, int, float]]:
        if self.terms.seating == DUEL:
            yield from ((each.bot, each.other, each.score) for each in deal if each.is_first)
        elif self.terms.seating != "mixed":
            # The margin is kept: as a bare win or loss, holding the group hostage would pay.
            for (first, one), (second, two) in combinations(mean_scores(deal).items(), 2):
                yield first, second, 0.5 + (one - two) / (2 * self.terms.score_range)

    def ratings(self, anchor: tuple[int, float] | None, prior: float) -> Ratings:
        first, second, score, deal = np.array(self._results, dtype=float).reshape(-1, 4).T
        repeats = np.array(list(self.deals.values()), dtype=float)
        results = Results(first.astype(int), second.astype(int), score, deal.astype(int), repeats)
        if self.terms.seating == DUEL or not len(score):
            return fit(results, self.bots, prior, anchor)
        # Margins are small, and a pseudo-deal won outright would swamp their intervals.
        swing = max(0.005, float(np.sqrt(np.median((score - 0.5) ** 2))))
        return fit(results, self.bots, prior, anchor, has_first_move=False, swing=swing)

    def cross_play(self) -> list[CrossPlay]:
        means = [(Mean(), Mean(), Mean()) for _ in range(self.bots)]
        for deal, times in self.deals.items():
            alone = mean_scores(tuple(each for each in deal if each.other == each.bot))
            mixed = mean_scores(tuple(each for each in deal if each.other != each.bot))
            for bot in alone.keys() & mixed.keys():
                values = alone[bot], mixed[bot], alone[bot] - mixed[bot]
                for mean, value in zip(means[bot], values, strict=True):
                    mean.add(value, times)
        return [
            CrossPlay(own.value, others.value, gap.value, gap.margin) for own, others, gap in means
        ]


def mean_scores(deal: Deal) -> dict[int, float]:
    scores = defaultdict(list)
    for each in deal:
        scores[each.bot].append(each.score)
    return {bot: fmean(values) for bot, values in scores.items()}
