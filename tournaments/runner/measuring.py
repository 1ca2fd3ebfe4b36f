"""Measures the luck of stored games that lack it, on workers, and stores it."""

from collections.abc import Generator
from functools import partial
from threading import Event

from engine.errors import explaining_shortages
from tournaments.runner.dispatcher import Dispatcher
from tournaments.runner.playing import measure_batch
from tournaments.runner.workers import core_count
from tournaments.schedule.terms import Terms
from tournaments.schedule.tournament import Tournament
from tournaments.store import Store


def measure_stored(
    store: Store,
    terms: Terms,
    tournament: Tournament | None,
    left: int,
    workers: int | None,
    stop: Event,
) -> Generator[int, None, None]:
    """Measure a tournament's games, or a whole pool's. Yield the size of each batch once stored."""
    workers = min(workers or core_count(), left)
    with explaining_shortages(), Dispatcher(workers) as dispatcher:
        submit = partial(dispatcher.submit, measure_batch, terms.setup, store.pools.notation(terms))
        games = store.lucks.missing(terms, tournament)
        for lucks in dispatcher.in_batches(submit, games, left, stop):
            store.lucks.save(terms, lucks)
            yield len(lucks)
