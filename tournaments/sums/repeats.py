"""Tells which games of a deal only repeat earlier ones, in a game with no chance.

Nothing here depends on the order of the deals, so one can be taken away again.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tournaments.record import fingerprint
from tournaments.sums.scores import Score

ROUNDING = 1e-4  # in deals: more than sums of thirds go astray by
FEWEST_DEALS = 20
MOST_TIMES = 4
"""Once each deal has come up so often on average, 98% of equally likely ones have been seen."""


class Repetition(NamedTuple):
    """How much of a deal was played before."""

    games: int = 0
    share: float = 0.0
    """Of its games."""
    is_whole: bool = False
    """Whether one earlier deal had them all."""


FRESH = Repetition()


def marks_of(deal: Sequence[Score]) -> list[int]:
    """Return a number for each of a deal's games, then one for them all. None, if it had chance."""
    if not deal or deal[0].play is None:
        return []
    plays = sorted([tuple(each.play) for each in deal if each.play])
    # A game repeats only those of deals that were seated alike, which are added up with its own.
    seated = [bots for bots, _ in plays]
    marks = [
        fingerprint(seated, play, plays[:place].count(play)) for place, play in enumerate(plays)
    ]
    return [*marks, fingerprint(marks)]


def repetition_of(marks: Sequence[int], seen: Mapping[int, int]) -> Repetition:
    if not marks:
        return FRESH
    *games, whole = (seen.get(mark, 0) > 0 for mark in marks)
    return Repetition(sum(games), sum(games) / len(games), whole)


def note(marks: Sequence[int], seen: Counter[int], times: int = 1) -> Repetition:
    """Count a deal as seen, or with `times` at -1 take it away. Return how it repeats the rest."""
    if times < 0:
        seen.subtract(marks)
    repetition = repetition_of(marks, seen)
    if times > 0:
        seen.update(marks)
    return repetition


def only_repeats(deals: int, distinct: int) -> bool:
    """Return whether so few of some deals differ that more would say next to nothing."""
    return deals >= max(FEWEST_DEALS, MOST_TIMES * distinct)
