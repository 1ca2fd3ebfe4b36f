"""A scale for intervals that no outlier squashes."""

from collections.abc import Sequence
from statistics import median_low

Interval = tuple[float, float, float]
"""Its low end, its centre and its high end."""

LOOSE = 4  # times the usual width, past which an interval's ends do not stretch the scale
FEWEST_ON_SCALE = 3


def span_of(intervals: Sequence[Interval]) -> tuple[float, float]:
    """Return the ends of a scale.

    Up to a tenth of the intervals, or one, may lie off it, if they would more than double it.
    """
    widest = LOOSE * median_low(high - low for low, _, high in intervals)
    drawn = [
        (centre, centre, centre) if 0 < widest < high - low else (low, centre, high)
        for low, centre, high in sorted(intervals, key=lambda interval: interval[1])
    ]
    spare = max(0, min(max(1, len(drawn) // 10), len(drawn) - FEWEST_ON_SCALE))
    runs = [ends_of(drawn[start : len(drawn) - spare + start]) for start in range(spare + 1)]
    low, high = min(runs, key=lambda ends: ends[1] - ends[0])
    return ends_of([each for each in drawn if 2 * low - high <= each[1] <= 2 * high - low])


def ends_of(intervals: Sequence[Interval]) -> tuple[float, float]:
    return min(low for low, _, _ in intervals), max(high for _, _, high in intervals)
