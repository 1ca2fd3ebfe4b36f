"""Chooses which options to try, and finds the best of them from noisy scores.

CMA-ES does the choosing. It needs only the order of a generation's trials, which play the same
deals. The best score of many is mostly luck, so the best options are never simply those of a trial.
"""

import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from cmaes import CMA

Point = Mapping[str, float]
"""A value for each option."""
Place = Sequence[float]
"""How far along its range each option is, from 0 to 1."""
TRIALS = 8  # in a generation
FIRST_SPREAD = 0.3  # of each range
STEPS = 41  # along each range, in looking for the fitted curve's top
ENDLESS = 1e5  # a length scale over which nothing changes


class Range(NamedTuple):
    name: str
    low: float
    high: float
    is_whole: bool

    def at(self, share: float) -> float:
        """Return the value that is so far along, rounded to be tidy to write."""
        value = self.low + share * (self.high - self.low)
        digits = 2 - int(np.floor(np.log10(self.high - self.low)))
        tidy = round(value) if self.is_whole else float(round(value, digits))
        return min(max(tidy, self.low), self.high)


class Generation(NamedTuple):
    """Options that were tried on the same deals, and their mean scores."""

    places: Sequence[Place]
    scores: Sequence[float]


class Optimum(NamedTuple):
    best: dict[str, float]
    importance: dict[str, float]
    """How far the score moves over each option's range, while the others are at their best."""


class Optimiser(NamedTuple):
    ranges: Sequence[Range]
    start: Point
    """The values to begin near, of the options that have one."""

    def point(self, place: Place) -> dict[str, float]:
        return {each.name: each.at(share) for each, share in zip(self.ranges, place, strict=True)}

    def propose(self, history: Sequence[Generation], seed: int) -> list[Place]:
        search = self._search(history)
        search.reseed_rng(seed % 2**32)
        return [search.ask().tolist() for _ in range(TRIALS)]

    def fit(self, history: Sequence[Generation]) -> Optimum:
        """The best options lie halfway between the search's centre and a fitted curve's top.

        The centre lags behind a steady slope, and the curve overshoots where trials are few.
        """
        top, spans = top_of_curve(history)
        best = self.point(np.mean([top, self._search(history).mean], axis=0).tolist())
        return Optimum(best, dict(zip(best, spans, strict=True)))

    def _search(self, history: Sequence[Generation]) -> "CMA":
        from cmaes import CMA

        shares = [
            (self.start.get(name, (low + high) / 2) - low) / (high - low)
            for name, low, high, _ in self.ranges
        ]
        bounds = np.array([[0.0, 1.0]] * len(shares))
        search = CMA(np.clip(shares, 0.25, 0.75), FIRST_SPREAD, bounds, population_size=TRIALS)
        for places, scores in history:
            search.tell(list(zip(np.array(places), np.negative(scores), strict=True)))
        return search


def top_of_curve(history: Sequence[Generation]) -> tuple[Place, list[float]]:
    """Fit a Gaussian process to all the trials. Return its top, and its span along each range."""
    from sklearn.gaussian_process import GaussianProcessRegressor
    from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

    # A row ends with the number of its generation, since some have kinder deals.
    rows = np.array([[*place, n] for n, each in enumerate(history) for place in each.places])
    size = rows.shape[1] - 1
    heights = (1e-4, 100)
    of_options = RBF([*[0.5] * size, ENDLESS], [*[(0.1, 20)] * size, (ENDLESS, 2 * ENDLESS)])
    of_deals = RBF([*[ENDLESS] * size, 0.01], "fixed")
    kernel = ConstantKernel(1, heights) * of_options + ConstantKernel(0.1, heights) * of_deals
    process = GaussianProcessRegressor(kernel + WhiteKernel(0.5, (1e-3, 2)), normalize_y=True)
    with warnings.catch_warnings(action="ignore"):  # that an idle option's scale is at its bound
        process.fit(rows, [score for generation in history for score in generation.scores])
    rows[:, -1] = -1  # deals that none of them met
    top = rows[np.argmax(process.predict(rows))]
    spans = [0.0] * size
    for option in [*range(size)] * 2:
        line = np.tile(top, (STEPS, 1))
        line[:, option] = np.linspace(0, 1, STEPS)
        scores = process.predict(line)
        top = line[np.argmax(scores)]
        spans[option] = float(np.ptp(scores))
    return top[:-1].tolist(), spans
