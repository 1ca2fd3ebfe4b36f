"""Time zones as people write them: by a place, as an offset from UTC, or as AoE."""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from difflib import get_close_matches
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from engine.errors import NotFound, UsageError, quote

ANYWHERE_ON_EARTH = "AoE"
OFFSET = re.compile(r"(?:UTC|GMT)([+-])(1[0-4]|0?[0-9])(?::?([0-5][0-9]))?", re.IGNORECASE)
# These never change their clocks, though people write them for places that do.
WINTER_TIMES = {"EST": "America/New_York", "MST": "America/Denver"}
ALIKE = 0.8  # as a city and its misspelling are


@cache
def time_zones() -> dict[str, str]:
    names = sorted(available_timezones() - {"localtime"} | {ANYWHERE_ON_EARTH})
    return {name.casefold(): name for name in names}


def read_time_zone(text: str) -> str:
    """Return a zone's name as it is stored."""
    text = text.strip().replace("\N{MINUS SIGN}", "-")
    if text.casefold() in time_zones():
        return time_zones()[text.casefold()]
    if offset := OFFSET.fullmatch(text):
        return f"UTC{offset[1]}{offset[2]:0>2}:{offset[3] or '00'}"
    advice = "Name a place, such as Europe/London, or write UTC, UTC-8 or AoE."
    if place := place_meant(text):
        advice = f"Did you mean {quote(place)}?"
    raise NotFound(f"Unknown time zone {quote(text)}. {advice}")


def place_meant(text: str) -> str | None:
    """Only a city's own spelling counts: names that merely look alike keep other hours."""
    region, _, city = text[:100].casefold().replace(" ", "_").rpartition("/")
    places = [name for name in time_zones() if "/" in name and not name.startswith("etc/")]
    places = [name for name in places if name.startswith(f"{region}/")] or places
    cities = {name.rpartition("/")[2]: name for name in places}
    nearest = get_close_matches(city, cities, n=1, cutoff=ALIKE if len(city) > 4 else 1)
    return time_zones()[cities[nearest[0]]] if nearest else None


def zone_called(name: str) -> tzinfo:
    """Return the zone for a name from `read_time_zone`."""
    if name == ANYWHERE_ON_EARTH:
        return timezone(timedelta(hours=-12), name)
    if offset := OFFSET.fullmatch(name):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(ahead if offset[1] == "+" else -ahead, name)
    return ZoneInfo(name)


def check_in_season(moment: datetime, name: str) -> None:
    place = WINTER_TIMES.get(name)
    if place and moment.replace(tzinfo=ZoneInfo(place)).dst():
        raise UsageError(
            f"On that day {place} keeps summer time, and not {name}. Name the place, or write "
            f"UTC{moment.replace(tzinfo=ZoneInfo(name)):%z}."
        )
