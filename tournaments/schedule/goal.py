"""What a run plays for, in place of a number of deals: a precision, a time, or both."""

import re
from dataclasses import dataclass

from engine.errors import UsageError, quote
from engine.words import duration

UNITS = {
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], 1),
    **dict.fromkeys(["m", "min", "mins", "minute", "minutes"], 60),
    **dict.fromkeys(["h", "hr", "hrs", "hour", "hours"], 3600),
    **dict.fromkeys(["d", "day", "days"], 86_400),
}
PART = re.compile(r" *([0-9]{1,9}(?:\.[0-9]{1,20})?) *([a-z]+) *")
LONGEST = 365 * 86_400


@dataclass(frozen=True)
class Goal:
    """Each field is a JSON value."""

    margin: float | None = None
    """In Elo."""
    within: float | None = None
    """In seconds."""
    adds_deals: bool = True
    """If not, the clock can only cut short those that are scheduled."""
    is_open: bool = True
    spent: float = 0.0
    """The seconds of `within` that are used. They pass only while it is being played."""
    more_games: int = 0
    """A guess at how many it will take, beyond those that are scheduled."""
    dispersion: float | None = None
    """As `Ratings` has it, times the bots' unevenness, from a ladder. For the first forecast."""

    @property
    def seconds_left(self) -> float | None:
        """For games. A little is kept back, for the command to start and to rate them."""
        if self.within is None:
            return None
        return self.within - min(0.25 * self.within, 3 + 0.005 * self.within) - self.spent

    def __str__(self) -> str:
        parts = [f"to ±{self.margin:g} Elo"] if self.margin else []
        parts += [f"within {duration(self.within)}"] if self.within else []
        return ", ".join(parts)


def goal_for(deals: int | None, margin: float | None, within: str | None) -> Goal | None:
    """Return the goal that some options ask for, if they ask for one."""
    if deals is not None and margin is not None:
        raise UsageError("Give `deals` or `margin`, not both: a margin chooses its own deals.")
    if margin is None and within is None:
        return None
    return Goal(margin, None if within is None else read_duration(within), deals is None)


def read_duration(text: str) -> float:
    """Return the seconds in a text such as 90s, 20m, 8h or 1h30m."""
    lower = text[:100].casefold()
    parts = PART.findall(lower)
    if not parts or PART.sub("", lower) or any(unit not in UNITS for _, unit in parts):
        raise UsageError(f"Write `within` with its unit, as 90s, 20m or 8h, not {quote(text)}.")
    seconds = sum(float(number) * UNITS[unit] for number, unit in parts)
    if not 1 <= seconds <= LONGEST:
        raise UsageError(f"`within` must be from a second to a year, not {quote(text)}.")
    return seconds
