"""The CPU time that a bot is allowed."""

from dataclasses import dataclass
from math import inf

from engine.errors import UsageError


@dataclass(frozen=True)
class TimeControl:
    """In seconds. Each field is named as the option that sets it."""

    move_time: float
    reserve: float = 0.0
    """For a whole game. A move that overruns is paid for from it."""

    def __post_init__(self) -> None:
        if not 0 < self.move_time < inf:
            raise UsageError(
                f"The move time must be a number of seconds above 0, not {self.move_time}."
            )
        if not 0 <= self.reserve < inf:
            raise UsageError(
                f"The reserve must be a number of seconds, from 0 up, not {self.reserve}."
            )

    @property
    def longest_move(self) -> float:
        return self.move_time + self.reserve

    def after(self, spent: float) -> "TimeControl":
        """Return what a bot has for the rest of its game, once a move has taken so long."""
        if spent <= self.move_time:
            return self
        return TimeControl(self.move_time, max(0.0, self.longest_move - spent))

    def overrun(self, spent: float, place: str = "") -> str:
        """Return the reason for a forfeit."""
        limit = f"{self.move_time:g} s of CPU"
        if self.reserve:
            limit += f" and the {self.reserve:.3g} s in its reserve"
        return f"ran out of time: over {limit}{place}, having used {spent:.3f} s"

    def __str__(self) -> str:
        reserve = f", {self.reserve:g} s in reserve" if self.reserve else ""
        return f"{self.move_time:g} s a move{reserve}"
