"""A pool: all the rated games that were played on the same terms, whatever their tournaments."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tournaments.record import GameSummary
from tournaments.schedule.terms import Terms


class Entrant(NamedTuple):
    """A bot or a person, as one tournament entered it."""

    tournament: int
    place: int
    identity: str
    label: str
    entry: str | None
    is_person: bool


class Pool(NamedTuple):
    terms: Terms
    entrants: Sequence[Entrant]
    """Those of the oldest tournament first."""
    games: Iterable[tuple[int, bytes, GameSummary]]
    """Each with its tournament's id and its packed moves. The games of a deal come together."""
