"""What moves are judged by, and its words."""

from enum import StrEnum


class Measure(StrEnum):
    CHANCE = "chance"
    """Of winning."""
    SCORE = "expected score"

    @property
    def in_full(self) -> str:
        return "chance of winning" if self is Measure.CHANCE else self.value

    @property
    def spec(self) -> str:
        return ".0%" if self is Measure.CHANCE else ".3f"

    @property
    def unit(self) -> str:
        """What follows a figure."""
        return "to win" if self is Measure.CHANCE else self.value

    def figure(self, value: float) -> str:
        return format(value, self.spec)
