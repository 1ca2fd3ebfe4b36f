"""The generalised sequential probability ratio test, on pairs of games.

Counts are of pairs that scored 0, ½, 1, 1½ and 2. The method is Michel Van den Bergh's.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

from engine.errors import UsageError

SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
TRACE = 0.001  # stands for a count of zero
NORMALIZED_ELO = 800 / math.log(10)  # for a gain of one standard deviation a game
# Past some 230 normalized Elo, the iteration in `_likeliest` finds nowhere to start.
WIDEST = {"logistic": 1000, "normalized": 200}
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


@dataclass(frozen=True)
class Sprt:
    """Between H0, that the gain is `elo0`, and H1, that it is `elo1`."""

    elo0: float = 0.0
    elo1: float = 10.0
    alpha: float = 0.05
    beta: float = 0.05
    model: str = "logistic"

    def __post_init__(self) -> None:
        if not -WIDEST[self.model] <= self.elo0 < self.elo1 <= WIDEST[self.model]:
            raise UsageError(f"--elo0 must be below --elo1, and both within {WIDEST[self.model]}.")
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise UsageError("--alpha and --beta are error rates, above 0 and below 0.5.")

    @property
    def bounds(self) -> tuple[float, float]:
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, counts: Sequence[int]) -> float:
        if not any(counts):
            return 0.0
        total, seen = shares_of(counts)
        null, other = (self._likeliest(seen, elo) for elo in (self.elo0, self.elo1))
        return total * sum(p * math.log(b / a) for p, a, b in zip(seen, null, other, strict=True))

    def verdict(self, counts: Sequence[int]) -> str:
        llr, (lower, upper) = self.llr(counts), self.bounds
        return BETTER if llr >= upper else NO_BETTER if llr <= lower else UNDECIDED

    def weigh(self, counts: Sequence[int]) -> Evidence:
        total, seen = shares_of(counts)
        mean, spread = moments(seen)
        error = spread / math.sqrt(total)
        reach = NormalDist().inv_cdf(0.975) * error
        margin = (elo_of(mean + reach) - elo_of(mean - reach)) / 2
        los = NormalDist().cdf((mean - 0.5) / error)
        figures = self.llr(counts), self.verdict(counts), elo_of(mean), margin, los
        return Evidence(tuple(counts), *figures)

    def _likeliest(self, seen: list[float], elo: float) -> list[float]:
        """The distribution of that strength under which the counts are most likely."""
        if self.model == "logistic":
            mean = 1 / (1 + 10 ** (-elo / 400))
            return tilted(seen, [score - mean for score in SCORES])
        # The gain is in standard deviations, which depend on the answer: so it is iterated.
        gain, found = math.sqrt(2) * elo / NORMALIZED_ELO, [0.2] * 5
        for _ in range(50):
            mean, spread = moments(found)
            gaps = [s - 0.5 - gain * spread * (1 + ((s - mean) / spread) ** 2) / 2 for s in SCORES]
            before, found = found, tilted(seen, gaps) if min(gaps) < 0 < max(gaps) else found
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
