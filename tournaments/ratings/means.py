"""A running mean with its interval."""

import math
from dataclasses import dataclass

from tournaments.ratings.student import t_95


@dataclass
class Mean:
    """A mean of independent values: add one for each deal, not for each game."""

    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, value: float, times: int = 1) -> None:
        self.count += times
        self.total += value * times
        self.squares += value * value * times

    @property
    def value(self) -> float | None:
        return self.total / self.count if self.count else None

    @property
    def departures(self) -> float:
        """The sum of the values' squared departures from their mean."""
        return max(0.0, self.squares - self.total**2 / max(self.count, 1))

    @property
    def margin(self) -> float | None:
        """Half the width of Student's 95% interval."""
        if self.count < 2:
            return None
        variance = self.departures / (self.count - 1)
        return t_95(self.count - 1) * math.sqrt(variance / self.count)
