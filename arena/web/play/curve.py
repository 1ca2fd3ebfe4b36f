"""A review's chances as a curve by turn. Each place is in hundredths of the picture."""

from collections import Counter
from math import ceil
from typing import NamedTuple

from arena.documents.play.review import SeatReviewDocument

MOST_TICKS = 6
MARK_WIDTH = 7


class Spot(NamedTuple):
    x: float
    y: float
    """Down from a certain win."""


class Curve(NamedTuple):
    line: list[Spot]
    marks: list[Spot]
    """Where each turning point left the chance."""
    swing: Spot | None
    ticks: list[tuple[float, int]]
    """Turns, each with its place across."""


def curve_of(review: SeatReviewDocument) -> Curve:
    """Draw the chance as each turn began, just after each turning point, and at the end."""
    has_turns = any(review.turns)
    turns = review.turns if has_turns else list(range(len(review.chances)))
    times = times_of(turns)
    first = times[0]
    span = times[-1] - first or 1

    def across(time: float) -> float:
        return round(100 * (time - first) / span, 1)

    def spot(time: float, chance: float) -> Spot:
        return Spot(across(time), round(100 - 100 * min(max(chance, 0), 1), 1))

    shown = {*(turns.index(turn) for turn in turns), len(turns) - 1}
    slips = []
    for each in review.turning_points():
        shown.add(each.decision)
        just_after = (times[each.decision] + times[each.decision + 1]) / 2
        slips.append(spot(just_after, each.chance - each.chance_lost))
    swing = None
    if review.swing is not None:
        shown |= {review.swing - 1, review.swing}
        swing = spot(times[review.swing], review.chances[review.swing])
    line = sorted([*(spot(times[place], review.chances[place]) for place in shown), *slips])
    numbered = range(max(turns[0], 1), turns[-1] + 1) if has_turns else range(0)
    every = ceil(len(numbered) / MOST_TICKS) or 1
    return Curve(
        line, set_apart(slips), swing, [(across(turn), turn) for turn in numbered[::every]]
    )


def set_apart(spots: list[Spot]) -> list[Spot]:
    """Move marks to the right, until none hides the one before it."""
    apart: list[Spot] = []
    for spot in spots:
        is_level = apart and abs(spot.y - apart[-1].y) < 3 * MARK_WIDTH
        apart.append(spot._replace(x=max(spot.x, apart[-1].x + MARK_WIDTH)) if is_level else spot)
    return apart


def times_of(turns: list[int]) -> list[float]:
    """Spread each turn's decisions evenly over it."""
    decisions = Counter(turns)
    return [
        turn + (place - turns.index(turn)) / decisions[turn] for place, turn in enumerate(turns)
    ]
