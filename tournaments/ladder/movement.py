"""How far each entry has moved since an earlier week."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta

Weeks = Mapping[str, Sequence[str]]
"""The entries in order, as they last stood in a week, by the ISO date of its Monday."""


def movements(before: Sequence[str], now: Sequence[str]) -> dict[str, int]:
    """Return the places that each has risen. One that was not there before is left out."""
    earlier = {name: place for place, name in enumerate(before)}
    return {name: earlier[name] - place for place, name in enumerate(now) if name in earlier}


def monday_of(day: date) -> str:
    return (day - timedelta(day.weekday())).isoformat()


def with_this_week(weeks: Weeks, today: date, order: Sequence[str]) -> Weeks:
    """Note today's order, and keep only the last week before this one."""
    kept = sorted(week for week in weeks if week < monday_of(today))[-1:]
    return {week: weeks[week] for week in kept} | {monday_of(today): order}


def last_weeks_order(weeks: Weeks, today: date) -> Sequence[str]:
    earlier = [week for week in weeks if week < monday_of(today)]
    return weeks[max(earlier)] if earlier else ()
