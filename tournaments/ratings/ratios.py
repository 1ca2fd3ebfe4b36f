"""Ratios of totals over independent deals, with their intervals."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
FEWEST_DEALS = 10  # for a mean or a difference: fewer may agree by chance, and show no spread


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        """The longer arm of the interval."""
        return max(self.high - self.value, self.value - self.low)

    @property
    def is_clear(self) -> bool:
        """Whether it can be told from 0."""
        return self.low > 0 or self.high < 0


@dataclass(frozen=True, eq=False)
class Ratio:
    """The sum of `tops` over the sum of `bottoms`, which each have a value for every deal.

    With `tests`, an interval is widened so that so many together hold 19 times in 20 (Bonferroni).
    """

    tops: Array
    bottoms: Array
    is_share: bool = False
    """Whether it lies from 0 to 1. Such an interval is Wilson's, which holds near both ends."""
    least_variance: float = 0.0
    """For where theory knows of more spread than a few deals may show."""

    @classmethod
    def mean(cls, values: Array, is_share: bool = False) -> "Ratio":
        return cls(values, np.ones(len(values), np.int8), is_share)

    def less(self, luck: Array) -> "Ratio":
        """Return a mean less as much of each deal's luck as goes with it, by least squares.

        Luck is in units of score, and a group's wins or cards left are not.
        """
        if self.deals < FEWEST_DEALS or not np.ptp(luck):
            return self
        slope = np.cov(self.tops, luck)[0, 1] / np.var(luck, ddof=1)
        return replace(self, tops=self.tops - slope * luck)

    @cached_property
    def deals(self) -> int:
        """How many had a bearing on it."""
        return int(np.count_nonzero(self.bottoms))

    @cached_property
    def total(self) -> float:
        return float(self.bottoms.sum(dtype=np.float64))

    @cached_property
    def value(self) -> float:
        value = float(self.tops.sum(dtype=np.float64)) / self.total
        return min(max(value, 0.0), 1.0) if self.is_share else value  # which luck could overshoot

    def pulls(self) -> Array:
        """How far each deal moves the ratio."""
        return (self.tops - self.value * self.bottoms.astype(np.float64)) / self.total

    def variance(self, pulls: Array) -> float:
        return float(np.square(pulls).sum()) * self.deals / (self.deals - 1)

    def reach(self, tests: int) -> float:
        from scipy.special import stdtrit

        return float(stdtrit(self.deals - 1, 1 - 0.025 / tests))

    def estimate(self, tests: int = 1) -> Estimate | None:
        if self.deals < (2 if self.is_share else FEWEST_DEALS):
            return None
        value = self.value
        reach = self.reach(tests)
        variance = max(self.variance(self.pulls()), self.least_variance)
        if not self.is_share:
            margin = reach * math.sqrt(variance)
            return Estimate(value, value - margin, value + margin)
        # The number of tosses of a coin that would spread as much
        tosses = (
            value * (1 - value) / variance if variance > 1e-18 and 0 < value < 1 else self.deals
        )
        room = reach**2 / tosses
        centre = (value + room / 2) / (1 + room)
        margin = math.sqrt(room * value * (1 - value) + room**2 / 4) / (1 + room)
        return Estimate(
            value, max(0.0, min(value, centre - margin)), min(1.0, max(value, centre + margin))
        )

    def minus(self, other: "Ratio", tests: int = 1) -> Estimate | None:
        """The difference from a ratio over the same deals, whose shared luck cancels."""
        fewer = min(self, other, key=lambda ratio: ratio.deals)
        if fewer.deals < FEWEST_DEALS:
            return None
        variance = fewer.variance(self.pulls() - other.pulls())
        if self.is_share:  # deals that never differed may yet: allow for two that did
            variance += 2 / fewer.deals**2
        value = self.value - other.value
        margin = fewer.reach(tests) * math.sqrt(variance)
        return Estimate(value, value - margin, value + margin)
