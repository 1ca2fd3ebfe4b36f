"""Compares bots deal by deal, as each seating calls for."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tournaments.ratings.elo import Ratings, fit
from tournaments.ratings.likelihood import Results
from tournaments.ratings.matrices import Cells, Floats, Ints
from tournaments.ratings.means import Mean
from tournaments.schedule.terms import Terms
from tournaments.sums.deals import MARGIN_UNIT, Deals, Numbers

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
        parts: Numbers,
        played: Floats,
        products: Floats,
        numbers: Ints,
        is_adjusted: NDArray[np.bool_],
    ) -> None:
        """`numbers` turns those of the parts into the comparison's own."""
        bot, other, self.is_first, self.games = parts.transpose(2, 0, 1)
        self.bot: Ints = numbers[bot]
        self.other: Ints = numbers[other]
        self.size = size = parts.shape[1]
        self.played = played
        """Its deals, where `deals` leaves out the worth of any repeated games."""
        self._products = products
        self.deals: Floats = self._products[:, 0, 0]
        self._points = self._products[:, 0, 1 : 1 + size]
        has_luck = self._products.diagonal(axis1=1, axis2=2)[:, 1 + size :].any(axis=1)
        marks = is_adjusted[self.bot] | (is_adjusted[self.other] & (self.is_first == 1))
        self.is_adjusted = marks.any(axis=1) & has_luck

    def keep_sweeps(self, has_tables: bool) -> None:
        """Leave the luck in where the same bots have long won every game: it decided none."""
        points = self._points
        if has_tables:  # where each part is another two bots'
            lead = np.abs(points - self.deals[:, None] / 2).sum(axis=1)
        else:
            lead = np.abs(np.where(self.bot == self.bot[:, :1], points, -points).sum(axis=1))
        self.is_adjusted &= (self.deals < LONG_SWEEP) | (lead < self.deals * self.size / 2 - 1e-6)

    @cached_property
    def mean(self) -> Floats:
        lucks = self._products[:, 0, 1 + self.size :]
        mean: Floats = (self._points - self.is_adjusted[:, None] * lucks) / self.deals[:, None]
        return mean

    @cached_property
    def spread(self) -> Floats:
        """For each two parts, the sum of the products of their departures from their means."""
        products = self._products
        scores = slice(1, 1 + self.size)
        lucks = slice(1 + self.size, None)
        spread: Floats = products[:, lucks, lucks] - products[:, lucks, scores]
        spread -= products[:, scores, lucks]
        spread *= self.is_adjusted[:, None, None]
        spread += products[:, scores, scores]
        spread -= (self.deals[:, None] * self.mean)[:, :, None] * self.mean[:, None]
        return spread

    @cached_property
    def is_bots_first_part(self) -> NDArray[np.bool_]:
        """A bot's parts lie together, and the first of them can stand for all."""
        marks: NDArray[np.bool_] = np.diff(self.bot, prepend=-1) != 0
        return marks

    def distinct_bots(self) -> Ints:
        """For each line-up, its bots. One that has fewer than another is filled up with -1."""
        places = self.is_bots_first_part.cumsum(axis=1) - 1
        bots = np.full((len(places), places.max() + 1), -1)
        np.put_along_axis(bots, places, self.bot, axis=1)
        return bots

    def bots_that_met(self) -> Ints:
        """For each line-up of meetings, its bots. The first meets all the others first."""
        others = math.isqrt(2 * self.size)
        return np.column_stack([self.bot[:, 0], self.other[:, :others]])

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
        tables = deals.tables()
        own = np.array([numbers.get(name, -1) for name in deals.names], int)
        self.blocks: list[Block] = []
        """Those that have the bots' scores."""
        self.meetings = [] if terms.seating.has_tables else self.blocks
        """Those by which bots are compared."""
        for table in tables:
            arrays = table.parts, table.products[:, 0, 0], deals.evidence(table)
            if not terms.seating.has_tables:
                self.blocks.append(Block(*arrays, own, self.is_adjusted))
                continue
            is_meeting = arrays[0][:, 0, 2] == 1
            for blocks, rows in ((self.meetings, is_meeting), (self.blocks, ~is_meeting)):
                if rows.any():
                    parts, played, products = (each[rows] for each in arrays)
                    blocks.append(Block(parts, played, products, own, self.is_adjusted))
        for block in self.meetings if keeps_sweeps else ():
            block.keep_sweeps(terms.seating.has_tables)

    @cached_property
    def mean_scores(self) -> list[float | None]:
        """For each bot, over its games."""
        games, points = np.zeros((2, self.bots))
        for block in self.blocks:
            played = block.games * block.played[:, None]
            games += np.bincount(block.bot.ravel(), played.ravel(), self.bots)
            points += np.bincount(block.bot.ravel(), (played * block.mean).ravel(), self.bots)
        pairs = zip(points.tolist(), games.tolist(), strict=True)
        return [total / count if count else None for total, count in pairs]

    def mean_results(self) -> list[float | None]:
        """For each bot, over its results against the others."""
        results = self.results
        bots = np.concatenate([results.first, results.second])
        weights = np.tile(results.repeats[results.deal], 2)
        scores = np.concatenate([results.score, 1 - results.score])
        games = np.bincount(bots, weights, self.bots).tolist()
        points = np.bincount(bots, weights * scores, self.bots).tolist()
        return [
            total / count if count else None for total, count in zip(points, games, strict=True)
        ]

    @cached_property
    def scores_by_deal(self) -> list[Mean]:
        return self._by_deal(lambda block: block.shares(block.games > 0))

    @cached_property
    def distinct_deals(self) -> list[int]:
        """For each bot, how many deals its games make, leaving out those that repeat others."""
        return [each.count for each in self.scores_by_deal]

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
            counts = block.is_bots_first_part & ~np.isnan(mean)
            for column, figure in enumerate(np.broadcast_arrays(deals, deals * mean, squares)):
                sums[:, column] += np.bincount(block.bot[counts], figure[counts], self.bots)
        return [Mean(round(deals), total, squares) for deals, total, squares in sums.tolist()]

    @cached_property
    def results(self) -> Results:
        """A line-up stands as one deal, with its mean results."""
        columns: list[NDArray[Any]] = [np.zeros((4, 0))]
        start = 0
        for block in self.meetings if self.terms.seating.has_elo else ():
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
        repeats = np.concatenate([np.zeros(0), *(block.deals for block in self.meetings)])
        return Results(first.astype(int), second.astype(int), score, deal.astype(int), repeats)

    def against(self, bots: Sequence[int], others: Sequence[int]) -> tuple[Floats, Floats]:
        """Return some bots' results against some others: how many, and their sum."""
        results = self.results
        rows = np.full(self.bots, -1)
        rows[bots] = range(len(bots))
        columns = np.full(self.bots, -1)
        columns[others] = range(len(others))
        games, points = np.zeros((2, len(bots), len(others)))
        for own, other, score in (
            (results.first, results.second, results.score),
            (results.second, results.first, 1 - results.score),
        ):
            counts = (rows[own] >= 0) & (columns[other] >= 0)
            cells = rows[own[counts]], columns[other[counts]]
            weights = results.repeats[results.deal[counts]]
            np.add.at(games, cells, weights)
            np.add.at(points, cells, weights * score[counts])
        return games, points

    def _spread(self, block: Block) -> Cells:
        """Return what deals add to the fit's scatter by departing from their line-up's mean."""
        if self.terms.seating.is_head_to_head:
            # A result pulls on its first player, against its second, and on the first move.
            bots = block.bots_that_met() if self.terms.seating.has_tables else block.distinct_bots()
            bots = np.pad(bots, ((0, 0), (0, 1)), constant_values=self.bots)
            pull = 1.0 * (block.bot[:, :, None] == bots[:, None])
            pull -= block.other[:, :, None] == bots[:, None]
            pull[:, :, -1] = 1
            pull *= (block.games * block.is_first)[:, :, None]
            bots = np.maximum(bots, 0)  # nothing pulls on a filler
        else:
            bots = block.bot
            pull = (block.size * np.eye(block.size) - 1) / (2 * self.terms.score_range)
        return Cells(bots[:, :, None], bots[:, None], pull.swapaxes(-1, -2) @ block.spread @ pull)

    def ratings(
        self,
        anchor: tuple[int, float] | None,
        prior: float,
        has_first_move: bool,
        shown: Ints | None = None,
        start: Floats | None = None,
    ) -> Ratings:
        if not len(self.results.score):
            return fit(self.results, self.bots, shown=shown)
        is_steady = np.zeros(self.bots, bool)
        # The judge of three or more rivals may be rough, so nothing is known of what it leaves.
        for block in () if self.terms.seating.has_tables else self.blocks:
            is_steady[block.bot[block.is_adjusted]] = True
        return fit(
            self.results,
            self.bots,
            prior,
            anchor,
            has_first_move=has_first_move,
            swing=0.5 if self.terms.seating.is_head_to_head else self._median_swing(),
            spread=list(map(self._spread, self.meetings)),
            is_steady=is_steady & self.is_adjusted,
            shown=shown,
            start=start,
            seats=rival_seats(self.terms),
        )

    def _median_swing(self) -> float:
        """A group's margins are small, and a pseudo-deal won outright would swamp them."""
        margins, times = np.array(sorted(self.deals.margins())).T
        middles = (times.sum() - 1) // 2, times.sum() // 2
        median = math.hypot(*margins[np.searchsorted(times.cumsum(), middles, "right")]) / 2**0.5
        return max(LEAST_SWING, median * MARGIN_UNIT / (2 * self.terms.score_range))


def rival_seats(terms: Terms) -> int:
    """Return how many are compared in one game. Groups are compared two at a time."""
    return terms.players if terms.seating.has_tables else 2
