"""The generalised sequential probability ratio test, on pairs of games.

Counts are of pairs that scored 0, ½, 1, 1½ and 2. The method is Michel Van den Bergh's.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

from tournaments.schedule.sprt import Sprt

SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
TRACE = 0.001  # stands for a count of zero
NORMALIZED_ELO = 800 / math.log(10)  # for a gain of one standard deviation a game
BETTER, NO_BETTER, UNDECIDED = "H1", "H0", "undecided"


@dataclass(frozen=True)
class Evidence:
    counts: tuple[int, ...]
    llr: float
    verdict: str
    elo: float
    margin: float
    los: float
    """The likelihood of superiority."""


def log_likelihood_ratio(test: Sprt, counts: Sequence[int]) -> float:
    if not any(counts):
        return 0.0
    total, seen = shares_of(counts)
    null, other = (likeliest(seen, elo, test.model) for elo in (test.elo0, test.elo1))
    return total * sum(p * math.log(b / a) for p, a, b in zip(seen, null, other, strict=True))


def verdict(test: Sprt, counts: Sequence[int]) -> str:
    llr = log_likelihood_ratio(test, counts)
    lower, upper = test.bounds
    if llr >= upper:
        return BETTER
    return NO_BETTER if llr <= lower else UNDECIDED


def weigh(test: Sprt, counts: Sequence[int]) -> Evidence:
    """Return the test's verdict, with the Elo that the counts show."""
    total, seen = shares_of(counts)
    mean, spread = moments(seen)
    error = spread / math.sqrt(total)
    reach = NormalDist().inv_cdf(0.975) * error
    return Evidence(
        counts=tuple(counts),
        llr=log_likelihood_ratio(test, counts),
        verdict=verdict(test, counts),
        elo=elo_of(mean),
        margin=(elo_of(mean + reach) - elo_of(mean - reach)) / 2,
        los=NormalDist().cdf((mean - 0.5) / error),
    )


def likeliest(seen: list[float], elo: float, model: str) -> list[float]:
    """Return the distribution of that strength under which the counts are most likely."""
    if model == "logistic":
        mean = 1 / (1 + 10 ** (-elo / 400))
        return tilted(seen, [score - mean for score in SCORES])
    # The gain is in standard deviations, which depend on the answer: so it is iterated.
    gain, found = math.sqrt(2) * elo / NORMALIZED_ELO, [0.2] * 5
    for _ in range(50):
        mean, spread = moments(found)
        gaps = [s - 0.5 - gain * spread * (1 + ((s - mean) / spread) ** 2) / 2 for s in SCORES]
        before = found
        if min(gaps) < 0 < max(gaps):
            found = tilted(seen, gaps)
        if math.dist(before, found) < 1e-9:
            break
    return found


def shares_of(counts: Sequence[int]) -> tuple[float, list[float]]:
    total = sum(count or TRACE for count in counts)
    return total, [(count or TRACE) / total for count in counts]


def moments(shares: Sequence[float]) -> tuple[float, float]:
    mean = sum(share * score for share, score in zip(shares, SCORES, strict=True))
    squares = sum(share * (score - mean) ** 2 for share, score in zip(shares, SCORES, strict=True))
    return mean, math.sqrt(squares)


def elo_of(score: float) -> float:
    return -400 * math.log10(1 / min(max(score, 0.001), 0.999) - 1)


def tilted(seen: list[float], gaps: list[float]) -> list[float]:
    """The likeliest distribution under which the gaps average zero, by a Lagrange multiplier."""
    from scipy.optimize import brentq

    def shares(tilt: float) -> list[float]:
        return [share / (1 + tilt * gap) for share, gap in zip(seen, gaps, strict=True)]

    def mean_gap(tilt: float) -> float:
        return sum(share * gap for share, gap in zip(shares(tilt), gaps, strict=True))

    almost = 1 - 1e-15
    return shares(brentq(mean_gap, -almost / max(gaps), -almost / min(gaps), xtol=1e-15))
