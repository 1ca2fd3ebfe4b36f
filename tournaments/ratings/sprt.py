"""The generalised sequential probability ratio test, on pairs of games.

Counts are of pairs that scored 0, ½, 1, 1½ and 2. The method is Michel Van den Bergh's. Less their
luck, or at a table of three or more, scores take any value, and the test takes their mean to be
normally distributed. So it does where games repeat, which count for less than they number.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tournaments.ratings.means import Mean
from tournaments.ratings.student import chance_within, t_95
from tournaments.schedule.sprt import Sprt
from tournaments.sums.repeats import FRESH, ROUNDING, Repetition, only_repeats

SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
TRACE = 0.001  # stands for a count of zero
NORMALIZED_ELO = 800 / math.log(10)  # for a gain of one standard deviation a game
DOUBT = 0.25
"""Added to the squared departures from the mean, as if one more pair had been half a point out.
A few pairs may all agree by chance, and must not pass for certainty."""
DOUBT_FREEDOM = 5  # degrees that it adds, since that part of the variance is not estimated
MOST_FREEDOM = 1000  # past which Student's t is as good as normal
BETTER = "H1"
NO_BETTER = "H0"
UNDECIDED = "undecided"


@dataclass
class Pairs:
    """One bot's scores in pairs of games."""

    counts: list[int] = field(default_factory=lambda: [0] * len(SCORES))
    adjusted: Mean = field(default_factory=Mean)
    """Of each pair's mean score less its luck."""
    plain: Mean = field(default_factory=Mean)
    different: Mean = field(default_factory=Mean)
    """As `plain`, but of only the pairs that repeat no other."""
    repeated: float = 0.0
    """How many pairs' worth of the games repeat others."""
    is_graded: bool = False
    """Whether a pair is a deal of three or more games, and `counts` has only the nearest scores."""

    def add(self, points: float, luck: float, repetition: Repetition = FRESH) -> None:
        self.counts[round(2 * points)] += 1
        self.adjusted.add((points - luck) / 2)
        self.plain.add(points / 2)
        self.repeated += repetition.share
        if not repetition.is_whole:
            self.different.add(points / 2)

    @property
    def distinct(self) -> int:
        """How many pairs the different games make."""
        return math.floor(sum(self.counts) - self.repeated + ROUNDING)

    def is_settled(self, test: Sprt) -> bool:
        """Whether the test has its verdict, or only repeats are still to come."""
        if self.repeated and only_repeats(self.plain.count, self.distinct):
            return True
        return verdict(self._as_weighed(test), self.counts, self._scores(test)) != UNDECIDED

    def weigh(self, test: Sprt) -> "Evidence":
        return weigh(self._as_weighed(test), self.counts, self._scores(test))

    def _as_weighed(self, test: Sprt) -> Sprt:
        """A test that adjusts for luck is the one that goes by a mean, and not by the counts."""
        return replace(test, adjust_luck=True) if self.is_graded or self.repeated else test

    def _scores(self, test: Sprt) -> Mean:
        if not self.repeated:
            return self.adjusted if test.adjust_luck else self.plain
        # As the ratings take them: the mean of all, and the different ones' spread about it.
        mean = self.plain.total / self.plain.count
        different = self.different
        square = (different.squares - 2 * mean * different.total) / different.count + 2 * mean**2
        pairs = max(self.distinct, 1)
        return Mean(pairs, pairs * mean, pairs * square)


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


def adjusted_ratio(test: Sprt, counts: Sequence[int], adjusted: Mean) -> float:
    """Return the log-likelihood ratio of the scores less their luck."""
    if adjusted.value is None:
        return 0.0
    if test.model == "logistic":
        means = [score_of(elo) for elo in (test.elo0, test.elo1)]
    else:  # the unit is still the spread of the plain scores
        unit = math.sqrt(2 * variance_of(mean_of(counts))) / NORMALIZED_ELO
        means = [0.5 + elo * unit for elo in (test.elo0, test.elo1)]
    null, other = (variance_of(adjusted) + (adjusted.value - mean) ** 2 for mean in means)
    return adjusted.count / 2 * math.log(null / other)


def mean_of(counts: Sequence[int]) -> Mean:
    found = Mean()
    for score, count in zip(SCORES, counts, strict=True):
        found.add(score, count)
    return found


def variance_of(scores: Mean) -> float:
    return (scores.departures + DOUBT) / max(scores.count, 1)


def ratio_of(test: Sprt, counts: Sequence[int], adjusted: Mean | None) -> float:
    if test.adjust_luck and adjusted:
        return adjusted_ratio(test, counts, adjusted)
    return log_likelihood_ratio(test, counts)


def verdict(test: Sprt, counts: Sequence[int], adjusted: Mean | None = None) -> str:
    llr = ratio_of(test, counts, adjusted)
    lower, upper = test.bounds
    if llr >= upper:
        return BETTER
    return NO_BETTER if llr <= lower else UNDECIDED


def weigh(test: Sprt, counts: Sequence[int], adjusted: Mean | None = None) -> Evidence:
    """Return the test's verdict, with the Elo that the pairs show."""
    scores = mean_of(counts)
    (mean, _) = moments(shares_of(counts)[1])
    if test.adjust_luck and adjusted and adjusted.value is not None:
        scores = adjusted
        mean = adjusted.value
    pairs = max(scores.count, 1)
    error = math.sqrt(variance_of(scores) / pairs)
    freedom = min(pairs + DOUBT_FREEDOM, MOST_FREEDOM)
    # Elo is steepest at a sweep, so its slope is taken as if there were one more pair each way.
    centre = (min(max(mean, 0), 1) * pairs + 1) / (pairs + 2)
    lead = min(chance_within(abs(mean - 0.5) / error, freedom), 1) / 2
    return Evidence(
        counts=tuple(counts),
        llr=ratio_of(test, counts, adjusted),
        verdict=verdict(test, counts, adjusted),
        elo=elo_of(mean),
        margin=t_95(freedom) * error * 400 / math.log(10) / (centre * (1 - centre)),
        los=0.5 + math.copysign(lead, mean - 0.5),
    )


def likeliest(seen: list[float], elo: float, model: str) -> list[float]:
    """Return the distribution of that strength under which the counts are most likely."""
    if model == "logistic":
        return tilted(seen, [score - score_of(elo) for score in SCORES])
    # The gain is in standard deviations, which depend on the answer: so it is iterated.
    gain = math.sqrt(2) * elo / NORMALIZED_ELO
    found = [0.2] * 5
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


def score_of(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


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
