"""How far each entry has moved since an earlier week."""

from collections.abc import Iterable, Mapping
from datetime import date, timedelta

from tournaments.ratings.standings import Standing, places_of

Places = Mapping[str, int]
Weeks = Mapping[str, Places]
"""The entries' places, as they last stood in a week, by the ISO date of its Monday."""


def places_by_owner(rows: Iterable[Standing], owners: Mapping[str, str]) -> dict[str, int]:
    """Return the places among the rows that have an owner. A label or an alias can change."""
    places = places_of(row for row in rows if row.bot in owners)
    return {owners[label]: place for label, place in places.items()}


def movements(before: Places, now: Places) -> dict[str, int]:
    """Return the places that each has risen. One that was not there before is left out."""
    return {name: before[name] - place for name, place in now.items() if name in before}


def monday_of(day: date) -> str:
    return (day - timedelta(day.weekday())).isoformat()


def with_this_week(weeks: Weeks, today: date, places: Places) -> Weeks:
    """Note today's places, and keep only the last week before this one."""
    kept = sorted(week for week in weeks if week < monday_of(today))[-1:]
    return {week: weeks[week] for week in kept} | {monday_of(today): places}


def last_weeks_places(weeks: Weeks, today: date) -> Places:
    earlier = [week for week in weeks if week < monday_of(today)]
    return weeks[max(earlier)] if earlier else {}
