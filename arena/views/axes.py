"""An axis of a plot, with round numbers to mark on it."""

import math
from dataclasses import dataclass

MOST_STEPS = 7


@dataclass(frozen=True)
class Axis:
    least: float
    most: float

    def place(self, value: float) -> float:
        """Return how far along a value lies, in per cent. It may be off either end."""
        if self.most <= self.least:
            return 50.0
        return round(100 * (value - self.least) / (self.most - self.least), 2)

    def holds(self, value: float) -> bool:
        return self.least <= value <= self.most

    def ticks(self, most_steps: int = MOST_STEPS) -> list[tuple[float, str]]:
        """Return each mark's place and its label."""
        if self.most - self.least < 1e-6:
            return [(50.0, f"{self.least:,g}")]
        rough = (self.most - self.least) / most_steps
        power = math.floor(math.log10(rough))
        step = next(each * 10**power for each in (1, 2, 5, 10) if each * 10**power >= rough)
        numbers = range(math.ceil(self.least / step), math.floor(self.most / step) + 1)
        decimals = max(0, -math.floor(math.log10(step)))
        return [(self.place(n * step), f"{n * step:z.{decimals}f}") for n in numbers]
