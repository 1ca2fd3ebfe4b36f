"""One variance for each rating, such that any two add up to the variance of their gap.

The method is Firth and de Menezes's (Quasi-variances, Biometrika 91, 2004).
"""

import numpy as np
from numpy.typing import NDArray

MOST_STEPS = 50


def quasi_variances(covariance: NDArray[np.float64]) -> NDArray[np.float64]:
    """Fit the gaps' variances by least squares on their logarithms. None is below 0."""
    own, count = covariance.diagonal(), len(covariance)
    gaps = own[:, None] + own - 2 * covariance
    if count < 3 or gaps.max() <= 0:  # two bots can only share their gap's variance
        return np.full(count, max(gaps.max() / 2, 0))
    gaps = np.maximum(gaps, 1e-9 * gaps.max())
    is_pair = ~np.eye(count, dtype=bool)
    least = 1e-6 * gaps[is_pair].min()

    def misfits(variances: NDArray[np.float64]) -> NDArray[np.float64]:
        found: NDArray[np.float64] = is_pair * np.log(gaps / (variances[:, None] + variances))
        return found

    variances: NDArray[np.float64] = gaps.min(axis=1, where=is_pair, initial=np.inf) / 2
    for _ in range(MOST_STEPS):  # of Gauss and Newton's method
        slopes, misfit = is_pair / (variances[:, None] + variances), misfits(variances)
        pull, scale = (slopes * misfit).sum(axis=1), np.sqrt((slopes**2).sum(axis=1))
        free = (variances > least) | (pull > 0)
        curvature = np.eye(count) + slopes**2 / np.outer(scale, scale)
        step = np.zeros(count)
        step[free] = np.linalg.solve(curvature[np.ix_(free, free)], (pull / scale)[free])
        step /= scale
        while (misfits(np.maximum(variances + step, least)) ** 2).sum() > (misfit**2).sum():
            step /= 2
        variances = np.maximum(variances + step, least)
        if np.abs(step * scale).max() < 1e-8:
            break
    return variances
