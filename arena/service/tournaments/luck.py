"""Measures luck: of stored games before they are rated by it, and of one game for its players."""

from __future__ import annotations

from contextlib import closing
from typing import TYPE_CHECKING

from arena.service.progress import Controls, Progress
from engine.catalog import build_game
from engine.words import count
from tournaments.record import Record

if TYPE_CHECKING:
    from arena.service.workspace import Workspace
    from tournaments.schedule.terms import Terms
    from tournaments.schedule.tournament import Tournament


def measure_luck(
    workspace: Workspace,
    terms: Terms,
    tournament: Tournament | None,
    controls: Controls[Progress],
    workers: int | None = None,
) -> None:
    """Measure the games of a tournament, or else of a whole pool, that were not measured before.

    If it is stopped, the rest count as having had no luck either way.
    """
    left = workspace.store.lucks.count_missing(terms, tournament)
    done = 0
    if not left:
        return

    from tournaments.ratings.judge import check_has_judge
    from tournaments.runner.measuring import measure_stored

    check_has_judge(build_game(terms.setup))
    controls.on_notice(f"Measuring the luck of {count(left, 'stored game')}. This is done once.")
    batches = measure_stored(workspace.store, terms, tournament, left, workers, controls.stop)
    with closing(batches):
        for size in batches:
            done += size
            controls.on_progress(Progress(done, max(left, done)))


def settle_luck(
    workspace: Workspace,
    tournament: Tournament,
    asked: bool | None,
    controls: Controls[Progress],
    workers: int | None = None,
) -> bool:
    """Return whether a tournament is to be rated less its luck. If it is, measure that first."""
    adjusts_luck = tournament.rates_by_luck(asked)
    if adjusts_luck:
        measure_luck(workspace, tournament.terms, tournament, controls, workers)
    return adjusts_luck


def luck_by_seat(record: Record) -> list[float] | None:
    """Return what chance added to each seat's score, or None where that cannot be told."""
    from tournaments.ratings.judge import has_judge
    from tournaments.ratings.luck import seat_lucks

    game = record.game
    return seat_lucks(game, record.seed, record.moves) if has_judge(game) else None
