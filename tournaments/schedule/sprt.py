"""The settings of a sequential test. `tournaments.ratings.sprt` applies them to results."""

import math
from dataclasses import dataclass

from engine.errors import UsageError

# Past some 230 normalized Elo, the search for the likeliest distribution finds nowhere to start.
WIDEST = {"logistic": 1000, "normalized": 200}


@dataclass(frozen=True)
class Sprt:
    """A test between H0, that the gain is `elo0`, and H1, that it is `elo1`."""

    elo0: float = 0.0
    elo1: float = 10.0
    alpha: float = 0.05
    beta: float = 0.05
    model: str = "logistic"
    adjust_luck: bool = False
    """Whether it weighs each pair's score less its luck."""

    def __post_init__(self) -> None:
        if not -WIDEST[self.model] <= self.elo0 < self.elo1 <= WIDEST[self.model]:
            raise UsageError(f"`elo0` must be below `elo1`, and both within {WIDEST[self.model]}.")
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise UsageError("`alpha` and `beta` are error rates, above 0 and below 0.5.")

    @property
    def bounds(self) -> tuple[float, float]:
        """The log-likelihood ratios at which H0 and H1 are accepted."""
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)
