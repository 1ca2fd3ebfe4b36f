"""Sends each batch to whoever should play it: worker processes, a cluster, or our own threads."""

from collections.abc import Iterator, Mapping
from concurrent.futures import Executor, Future
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from threading import Event

from bots.base import Bot
from bots.isolation.hosts import HostPool
from bots.llm.types import Paused
from tournaments.record import PackedGame
from tournaments.runner.batches import Pace, in_batches
from tournaments.runner.cluster import Cluster
from tournaments.runner.playing import play_batch
from tournaments.runner.spending import SpendingLedger
from tournaments.runner.threads import DaemonThreads
from tournaments.runner.workers import WorkerPool
from tournaments.schedule.fixtures import Fixture
from tournaments.schedule.tournament import Tournament

CLUSTER_BATCH_SECONDS = 1.0  # a task there costs some 30 ms


@dataclass(frozen=True)
class Executors:
    """Games that ask a language model are played on threads, so the key stays in this process."""

    tournament: Tournament
    processes: Executor
    threads: Executor
    host_pool: HostPool
    """For the threads."""
    ledger: SpendingLedger
    pace: Pace
    measures_luck: bool

    def play(self, games: Iterator[Fixture], left: int, stop: Event) -> Iterator[list[PackedGame]]:
        """Yield the played games in batches, in the order given."""
        return in_batches(games, left, self._submit, self.pace, stop)

    def _submit(self, batch: list[Fixture]) -> Future[list[PackedGame]]:
        terms, sandbox = self.tournament.terms, self.tournament.sandbox
        bots = {each: self.tournament.bot(each) for game in batch for each in game.seats}
        if any(bot.model for bot in bots.values()):
            return self.threads.submit(
                play_batch,
                terms,
                sandbox,
                bots,
                batch,
                self.measures_luck,
                self.ledger,
                self.host_pool,
            )
        # The partners are among the bots.
        terms = replace(terms, partners=())
        return self.processes.submit(play_batch, terms, sandbox, bots, batch, self.measures_luck)


@contextmanager
def start_executors(
    tournament: Tournament,
    workers: int,
    cluster: str | None,
    ledger: SpendingLedger,
    measures_luck: bool,
) -> Iterator[Executors]:
    """Start all that a run needs, and stop it afterwards."""
    thread_count = ledger.limits.concurrency if tournament.asks_models else 0
    with ExitStack() as stack:
        host_pool = stack.enter_context(closing(HostPool(most_spares=thread_count)))
        threads = stack.enter_context(model_threads(thread_count, ledger))
        processes: Executor
        if cluster is None:
            hosts_bots = tournament.has_own_code and tournament.sandbox is not None
            kept = [data for bot in tournament.bots for data in bot.large_files]
            processes = stack.enter_context(WorkerPool(workers, hosts_bots, kept))
            pace = Pace(workers)
        else:
            processes = remote = stack.enter_context(Cluster(cluster, tournament))
            pace = Pace(remote.threads, CLUSTER_BATCH_SECONDS)
        if thread_count:
            # Not every game has a language model, so more must be in hand to keep the threads busy.
            pace = Pace(pace.workers + thread_count * len(tournament.entrants), largest=1)
        yield Executors(tournament, processes, threads, host_pool, ledger, pace, measures_luck)


@contextmanager
def model_threads(count: int, ledger: SpendingLedger) -> Iterator[DaemonThreads]:
    """Give threads for games with language models.

    Calls under way are paid for, so they are waited for and stored, except after Ctrl-C.
    """
    threads, is_hurried = DaemonThreads(count), False
    try:
        yield threads
    except KeyboardInterrupt:
        is_hurried = True
        raise
    finally:
        ledger.stopped_by = Paused("The run has stopped.")
        threads.shutdown(wait=not is_hurried)


def play_here(
    tournament: Tournament,
    classes: Mapping[int, type[Bot]],
    games: Iterator[Fixture],
    ledger: SpendingLedger,
    measures_luck: bool,
    stop: Event,
) -> Iterator[list[PackedGame]]:
    """Play on the calling thread, since no other process could import these entrants' classes."""
    with closing(HostPool()) as host_pool:
        for game in games:
            if stop.is_set():
                return
            bots = {each: classes.get(each) or tournament.bot(each) for each in game.seats}
            yield play_batch(
                tournament.terms, tournament.sandbox, bots, [game], measures_luck, ledger, host_pool
            )
