"""Which games still count once entrants are excluded or withdrawn, and who is left with none."""

from collections.abc import Iterable, Sequence

from tournaments.schedule.tables import tables_of
from tournaments.schedule.tournament import Tournament


def counts(tournament: Tournament, seats: Sequence[int]) -> bool:
    """Return whether a game of these entrants counts for those who are not excluded."""
    return tournament.terms.seating.counts_without(seats, tournament.excluded)


def with_no_game(tournament: Tournament, games: Iterable[Sequence[int]]) -> set[int]:
    """Return who is not excluded, but has no seat in any of these games that counts."""
    places = set(range(len(tournament.entrants))) - tournament.excluded
    return places.difference(*(seats for seats in games if counts(tournament, seats)))


def with_no_rival(tournament: Tournament) -> set[int]:
    """Return who is drawn only against the excluded, so that more deals would not rate them."""
    seating = tournament.terms.seating
    if not (tournament.excluded and seating.is_head_to_head):
        return set()
    tables = tables_of(tournament.line_up, 0) if seating.has_tables else tournament.pairs
    return with_no_game(tournament, tables)
