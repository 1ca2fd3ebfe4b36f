"""Compares bots deal by deal, as each seating calls for."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tournaments.ratings.elo import Floats, Ints, Ratings, Results, fit
from tournaments.ratings.means import Mean
from tournaments.schedule.terms import Terms
from tournaments.sums.deals import MARGIN_UNIT, Deals, DealSums, LineUp

LEAST_SWING = 0.005
LONG_SWEEP = 12  # deals


class CrossPlay(NamedTuple):
    with_itself: float | None
    with_strangers: float | None
    gap: float | None
    gap_margin: float | None


class Block:
    """Line-ups with equally many parts. An array has a row for each, and a column for each part."""

    def __init__(
        self,
        line_ups: Sequence[tuple[LineUp, DealSums]],
        numbers: Mapping[str, int],
        is_adjusted: NDArray[np.bool_],
        keeps_sweeps: bool,
    ) -> None:
        table = [
            [(numbers[bot], numbers.get(other, -1), *rest) for bot, other, *rest in line_up]
            for line_up, _ in line_ups
        ]
        self.bot, self.other, self.is_first, self.games = np.array(table).transpose(2, 0, 1)
        self.size = size = self.bot.shape[1]
        products = np.stack([sums.products for _, sums in line_ups])
        scores = slice(0, 1 + size)
        lucks = slice(1 + size, None)
        self.is_adjusted = is_adjusted[self.bot].any(axis=1) & products[:, lucks].any(axis=(1, 2))
        if keeps_sweeps:
            deals = products[:, 0, 0]
            points = products[:, 0, 1 : 1 + size]
            lead = np.where(self.bot == self.bot[:, :1], points, -points).sum(axis=1)
            self.is_adjusted &= (deals < LONG_SWEEP) | (np.abs(lead) < deals * size / 2 - 1e-6)
        takes_luck = np.reshape(self.is_adjusted, (-1, 1, 1))
        products[:, 1 : 1 + size] -= takes_luck * products[:, lucks]
        products[:, :, 1 : 1 + size] -= takes_luck * products[:, :, lucks]
        products = products[:, scores, scores]
        self.deals: Floats = products[:, 0, 0]
        self.mean: Floats = products[:, 0, 1:] / self.deals[:, None]
        self.spread: Floats = products[:, 1:, 1:] - products[:, 1:, :1] * self.mean[:, None]
        """For each two parts, the sum of the products of their departures from their means."""

    def shares(self, counts: Ints | NDArray[np.bool_]) -> Floats:
        """For each part, the weights that average those of its bot's games that count."""
        games = (self.bot[:, :, None] == self.bot[:, None]) * (self.games * counts)[:, None]
        with np.errstate(invalid="ignore"):  # NaN, where none count
            shares: Floats = games / games.sum(axis=2, keepdims=True)
        return shares


class Comparison:
    """Mean scores and pairwise results.

    A deal's scores are less their luck if any of its bots is marked in `is_adjusted`. With
    `keeps_sweeps`, a duel that one bot has long swept stays as it is: luck decided none of it.
    """

    def __init__(
        self,
        terms: Terms,
        numbers: Mapping[str, int],
        deals: Deals,
        is_adjusted: Sequence[bool],
        keeps_sweeps: bool,
    ) -> None:
        self.terms = terms
        self.bots = len(numbers)
        self.deals = deals
        self.is_adjusted = np.array(is_adjusted, bool)
        by_size: dict[int, list[tuple[LineUp, DealSums]]] = {}
        for line_up, sums in deals.line_ups.items():
            by_size.setdefault(len(line_up), []).append((line_up, sums))
        self.blocks = [
            Block(same, numbers, self.is_adjusted, keeps_sweeps) for same in by_size.values()
        ]

    @cached_property
    def mean_scores(self) -> list[float | None]:
        """For each bot, over its games."""
        games, points = np.zeros((2, self.bots))
        for block in self.blocks:
            np.add.at(games, block.bot, block.games * block.deals[:, None])
            np.add.at(points, block.bot, block.games * block.deals[:, None] * block.mean)
        pairs = zip(points.tolist(), games.tolist(), strict=True)
        return [total / count if count else None for total, count in pairs]

    @cached_property
    def score_margins(self) -> list[float | None]:
        return [each.margin for each in self._by_deal(lambda block: block.shares(block.games > 0))]

    def cross_play(self) -> list[CrossPlay]:
        """Only the deals in which a bot played both alone and with strangers count."""

        def weighted(alone: float, mixed: float) -> list[Mean]:
            return self._by_deal(
                lambda block: (
                    alone * block.shares(block.other == block.bot)
                    + mixed * block.shares(block.other != block.bot)
                )
            )

        return [
            CrossPlay(own.value, others.value, gap.value, gap.margin)
            for own, others, gap in zip(
                weighted(1, 0), weighted(0, 1), weighted(1, -1), strict=True
            )
        ]

    def _by_deal(self, weights_in: Callable[[Block], Floats]) -> list[Mean]:
        """Return each bot's mean of one figure a deal, which is a weighted sum of its parts."""
        sums = np.zeros((self.bots, 3))
        for block in self.blocks:
            weights = weights_in(block)
            deals = block.deals[:, None]
            mean = (weights * block.mean[:, None]).sum(axis=2)
            squares = deals * mean**2 + ((weights @ block.spread) * weights).sum(axis=2)
            # A bot's parts lie together, and the first of them stands for all.
            counts = (np.diff(block.bot, prepend=-1) != 0) & ~np.isnan(mean)
            figures = np.stack(np.broadcast_arrays(deals, deals * mean, squares), axis=2)
            np.add.at(sums, block.bot[counts], figures[counts])
        return [Mean(round(deals), total, squares) for deals, total, squares in sums.tolist()]

    @cached_property
    def results(self) -> Results:
        """A line-up stands as one deal, with its mean results."""
        columns: list[NDArray[Any]] = [np.zeros((4, 0))]
        start = 0
        for block in self.blocks if self.terms.seating.has_elo else ():
            number = np.broadcast_to(start + np.arange(len(block.deals))[:, None], block.bot.shape)
            start += len(block.deals)
            if self.terms.seating.is_head_to_head:
                table = np.stack([block.bot, block.other, block.mean, number]).reshape(4, -1)
                columns.append(table.repeat((block.games * block.is_first).ravel(), axis=1))
            else:
                # The margin is kept: as a bare win or loss, holding the group hostage would pay.
                one, two = np.triu_indices(block.size, 1)
                lead = (block.mean[:, one] - block.mean[:, two]) / (2 * self.terms.score_range)
                table = np.stack([block.bot[:, one], block.bot[:, two], 0.5 + lead, number[:, one]])
                columns.append(table.reshape(4, -1))
        first, second, score, deal = np.concatenate(columns, axis=1)
        repeats = np.concatenate([np.zeros(0), *(block.deals for block in self.blocks)])
        return Results(first.astype(int), second.astype(int), score, deal.astype(int), repeats)

    def spread(self) -> Floats:
        """Return what deals add to the fit's scatter by departing from their line-up's mean."""
        scatter = np.zeros((self.bots + 1, self.bots + 1))
        for block in self.blocks:
            if self.terms.seating.is_head_to_head:
                # A result pulls on its first player, against its second, and on the first move.
                games = block.games * block.is_first
                pulls = [(block.bot, games), (block.other, -games), (0 * games + self.bots, games)]
                for rows, one in pulls:
                    for columns, two in pulls:
                        spread = one[:, :, None] * block.spread * two[:, None]
                        np.add.at(scatter, (rows[:, :, None], columns[:, None]), spread)
            else:
                pull = (block.size * np.eye(block.size) - 1) / (2 * self.terms.score_range)
                cells = block.bot[:, :, None], block.bot[:, None]
                np.add.at(scatter, cells, pull @ block.spread @ pull)
        return scatter

    def ratings(
        self, anchor: tuple[int, float] | None, prior: float, has_first_move: bool
    ) -> Ratings:
        if not len(self.results.score):
            return fit(self.results, self.bots)
        is_steady = np.zeros(self.bots, bool)
        for block in self.blocks:
            is_steady[block.bot[block.is_adjusted]] = True
        return fit(
            self.results,
            self.bots,
            prior,
            anchor,
            has_first_move=has_first_move,
            swing=0.5 if self.terms.seating.is_head_to_head else self._median_swing(),
            spread=self.spread(),
            is_steady=is_steady & self.is_adjusted,
        )

    def _median_swing(self) -> float:
        """A group's margins are small, and a pseudo-deal won outright would swamp them."""
        counts: Counter[int] = Counter()
        for sums in self.deals.line_ups.values():
            counts.update(dict(sums.margins))
        margins, times = np.array(sorted(counts.items())).T
        middles = (times.sum() - 1) // 2, times.sum() // 2
        median = math.hypot(*margins[np.searchsorted(times.cumsum(), middles, "right")]) / 2**0.5
        return max(LEAST_SWING, median * MARGIN_UNIT / (2 * self.terms.score_range))
