"""Chooses which options to try, and finds the best of them from noisy scores.

Optuna's tree-structured Parzen estimator does the choosing. The best score of many is mostly luck,
so the best options are read from a Gaussian process that is fitted to all the scores.
"""

import warnings
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

Point = Mapping[str, float]
"""A value for each option."""
RANDOM_TRIALS = 16
STEPS = 41  # along each range, in looking for the fitted curve's top
ENDLESS = 1e5  # a length scale over which nothing changes


class Range(NamedTuple):
    name: str
    low: float
    high: float
    is_whole: bool

    def settled(self, value: float) -> float:
        """Return the nearest value that is tidy to write, and in the range."""
        digits = 3 - int(np.floor(np.log10(self.high - self.low)))
        tidy = round(value) if self.is_whole else float(round(value, digits))
        return min(max(tidy, self.low), self.high)


class Generation(NamedTuple):
    """Options that were tried on the same deals, and their mean scores."""

    points: Sequence[Point]
    scores: Sequence[float]


class Fit(NamedTuple):
    best: dict[str, float]
    importance: dict[str, float]
    """How far the score moves over each option's range, while the others are at their best."""


def propose(
    ranges: Sequence[Range], history: Sequence[Generation], count: int, seed: int
) -> list[Point]:
    import optuna
    from optuna.distributions import FloatDistribution, IntDistribution

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    space: dict[str, Any] = {
        name: IntDistribution(int(low), int(high)) if is_whole else FloatDistribution(low, high)
        for name, low, high, is_whole in ranges
    }
    with warnings.catch_warnings(action="ignore"):  # that some of these are experimental
        sampler = optuna.samplers.TPESampler(
            n_startup_trials=RANDOM_TRIALS, multivariate=True, constant_liar=True, seed=seed % 2**32
        )
        study = optuna.create_study(direction="maximize", sampler=sampler)
        for points, scores in history:
            for point, score in zip(points, scores, strict=True):
                lead = score - fmean(scores)  # since some generations have kinder deals
                trial = optuna.trial.create_trial(
                    params=dict(point), distributions=space, value=lead
                )
                study.add_trial(trial)
        asked = [study.ask(space).params for _ in range(count)]
    return [{each.name: each.settled(point[each.name]) for each in ranges} for point in asked]


def fit(ranges: Sequence[Range], history: Sequence[Generation]) -> Fit:
    from sklearn.gaussian_process import GaussianProcessRegressor
    from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

    # A row has each option on a scale from 0 to 1, and then the number of its generation.
    rows = np.array(
        [
            [*((point[name] - low) / (high - low) for name, low, high, _ in ranges), number]
            for number, generation in enumerate(history)
            for point in generation.points
        ]
    )
    size, heights = len(ranges), (1e-4, 100)
    of_options = RBF([*[0.5] * size, ENDLESS], [*[(0.1, 20)] * size, (ENDLESS, 2 * ENDLESS)])
    of_deals = RBF([*[ENDLESS] * size, 0.01], "fixed")
    kernel = ConstantKernel(1, heights) * of_options + ConstantKernel(0.1, heights) * of_deals
    process = GaussianProcessRegressor(kernel + WhiteKernel(0.5, (1e-3, 2)), normalize_y=True)
    with warnings.catch_warnings(action="ignore"):  # that an idle option's scale is at its bound
        process.fit(rows, [score for generation in history for score in generation.scores])
    rows[:, -1] = -1  # deals that none of them met
    best, importance = rows[np.argmax(process.predict(rows))], {}
    for place, each in [*enumerate(ranges)] * 2:
        line = np.tile(best, (STEPS, 1))
        line[:, place] = np.linspace(0, 1, STEPS)
        scores = process.predict(line)
        best, importance[each.name] = line[np.argmax(scores)], float(np.ptp(scores))
    values = [
        each.low + at * (each.high - each.low) for each, at in zip(ranges, best, strict=False)
    ]
    return Fit({each.name: each.settled(values[n]) for n, each in enumerate(ranges)}, importance)
