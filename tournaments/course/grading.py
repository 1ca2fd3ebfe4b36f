"""Turns results into points, by a marking scheme."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, median
from typing import Literal

from tournaments.course.results import EntrantResult
from tournaments.ratings.standings import Standing
from tournaments.schedule.marking import CLASS, Scheme

CarriedOver = Literal["blank", "marked", "missing"]
RATED = ("played", "dropped")
UNDECIDED = {
    "excluded": "It was excluded from this tournament.",
    "retired": "It was retired.",
    "disabled": "Their account is disabled.",
    "not entered": "It was accepted, but is not in this tournament.",
    "waiting": "It has no game that counts.",
}


@dataclass(frozen=True)
class Grade:
    percentage: float | None
    """None if a person must decide."""
    remark: str = ""
    lead: float | None = None
    """Its Elo, less the level's."""
    margin: float | None = None
    """Half the width of the lead's 95% interval."""
    could_be: tuple[float, float] | None = None
    """The percentages at the ends of that interval, if they differ."""


def with_one_rating_for_each_work(
    results: Sequence[EntrantResult], works: Mapping[str, str]
) -> list[EntrantResult]:
    """Give entries that are the same work the mean of their ratings, and the widest interval.

    In a round robin they had other deals, and a bot that watches its clock never plays twice alike.
    """
    alike: dict[tuple[str, int], list[Standing]] = {}
    for result in results:
        row = result.standing
        if row and row.elo is not None and result.status in RATED:
            alike.setdefault((works[row.bot], row.pool), []).append(row)
    shared = {}
    for rows in alike.values():
        elo = fmean(row.elo or 0 for row in rows)
        margin = max((row.high or 0) - (row.elo or 0) for row in rows)
        for row in rows:
            shared[row.bot] = row.changed(elo=elo, low=elo - margin, high=elo + margin)
    return [
        replace(result, standing=shared.get(result.standing.bot, result.standing))
        if result.standing
        else result
        for result in results
    ]


def level_of(results: Sequence[EntrantResult], scheme: Scheme) -> float:
    """Return the Elo that bands are counted from. A bot that is the level is the anchor, at 0."""
    rows = [each.standing for each in results if each.version and each.status in RATED]
    elos = [row.elo for row in rows if row and row.elo is not None and not row.pool]
    return median(elos) if scheme.against == CLASS and elos else 0.0


def is_marked_as_missing(result: EntrantResult, carried_over: CarriedOver) -> bool:
    is_stale = result.is_carried_over and result.status in RATED
    return result.status == "missing" or (is_stale and carried_over == "missing")


def grade(
    result: EntrantResult, scheme: Scheme, level: float, carried_over: CarriedOver = "blank"
) -> Grade:
    row = result.standing
    if result.status == "rejected":
        return Grade(None if result.is_unread else scheme.rejected, result.reason or "")
    if result.is_carried_over and result.is_unread and result.status in RATED:
        remark = "Their new work could not be read, so their bot from an earlier assignment played."
        return Grade(None, remark)
    if result.is_carried_over and carried_over != "marked" and result.status in RATED:
        remark = "Nothing new was accepted, so their bot from an earlier assignment played."
        return Grade(scheme.missing if carried_over == "missing" else None, remark)
    if result.status == "missing":
        return Grade(scheme.missing)
    if result.status not in RATED:
        return Grade(None, UNDECIDED[result.status])
    if row is None or row.elo is None or row.high is None or row.pool:
        return Grade(None, "No games link it to the others.")
    lead = row.elo - level
    margin = row.high - row.elo
    penalty = scheme.late_penalty if result.is_late else 0
    low, own, high = (max(0, scheme.band(lead + gap) - penalty) for gap in (-margin, 0, margin))
    remark = f"It forfeited {row.forfeits:,} of {row.games:,} games." if row.forfeits else ""
    return Grade(own, remark, lead, margin, None if low == high else (low, high))
