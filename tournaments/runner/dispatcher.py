"""Sends work to whoever should do it: worker processes, a cluster, or our own threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, wait
from contextlib import ExitStack
from itertools import islice
from threading import Event
from time import monotonic
from typing import Any, Self, TypeVar

from bots.isolation.hosts import HostPool
from bots.isolation.sandbox import Sandbox
from bots.llm.types import Ledger
from bots.loading.blueprint import Blueprint
from bots.loading.objects import objects_among
from engine.errors import quote, warn
from tournaments.runner.cluster import Cluster
from tournaments.runner.threads import DaemonThreads
from tournaments.runner.workers import WorkerPool, core_count

Job = TypeVar("Job")
Result = TypeVar("Result")

BATCH_SECONDS = 0.2
CLUSTER_BATCH_SECONDS = 1.0  # a task there costs some 30 ms
LARGEST_BATCH = 400
BATCHES_A_WORKER = 4
STOP_SECONDS = 0.1  # between looks at the stop event


class CallingThread(Executor):
    """Does each job as it is submitted, where Ctrl-C, `print` and a debugger work as usual."""

    def submit(self, fn: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        future: Future[Result] = Future()
        future.set_result(fn(*args, **kwargs))
        return future


class Dispatcher:
    """Work that asks a language model runs on threads, so that the key stays in this process.

    With a class or an instance among the bots, the other work is done on the calling thread.
    Calls under way are paid for, so leaving a `with` block waits for them, except after Ctrl-C.
    """

    def __init__(
        self,
        workers: int,
        *,
        cluster: Cluster | None = None,
        bots: Sequence[Blueprint] = (),
        sandbox: Sandbox | None = None,
        threads: int = 0,
        ledger: Ledger | None = None,
        batch_seconds: float = BATCH_SECONDS,
    ) -> None:
        """A `cluster` takes the workers' place, and is closed with this. `bots` will be played."""
        self.workers = cluster.threads if cluster else workers
        self._ledger = ledger
        self._batch_seconds = CLUSTER_BATCH_SECONDS if cluster else batch_seconds
        self._largest_batch = 1 if threads else LARGEST_BATCH
        # Not every game has a language model, so more must be in hand to keep the threads busy.
        self._width = self.workers + threads * len(bots)
        self.works_here = bool(objects_among(bots))
        self._most_waiting = (
            1 if self.works_here and not threads else self._width * BATCHES_A_WORKER
        )
        self._host_pool = HostPool(most_spares=threads + self.works_here)
        with ExitStack() as started:
            self._processes = cluster or start_workers(workers, bots, sandbox)
            started.enter_context(self._processes)
            self._threads = DaemonThreads(threads)
            started.pop_all()

    @property
    def is_broken(self) -> bool:
        """Whether a worker process has died, after which none of them takes work."""
        return isinstance(self._processes, WorkerPool) and self._processes.is_broken

    def leave_a_core(self) -> None:
        """Keep this machine's workers off one core, where the system allows that."""
        if isinstance(self._processes, WorkerPool):
            self._processes.leave_a_core()

    def submit(
        self, work: Callable[..., Result], *arguments: Any, asks_model: bool = False
    ) -> Future[Result]:
        """Work in this process also gets `host_pool`, and `ledger` if it asks a model."""
        if asks_model:
            return self._threads.submit(
                work, *arguments, ledger=self._ledger, host_pool=self._host_pool
            )
        if self.works_here:
            return self._processes.submit(work, *arguments, host_pool=self._host_pool)
        return self._processes.submit(work, *arguments)

    def map(
        self, work: Callable[[Job], Result], jobs: Iterable[Job], stop: Event | None = None
    ) -> Iterator[Result]:
        """Yield each job's result, in order, until `stop` is set. The jobs may be endless."""
        return self.in_batches(lambda batch: self.submit(work, *batch), jobs, 0, stop or Event())

    def in_batches(
        self,
        submit: Callable[[list[Job]], Future[Result]],
        jobs: Iterable[Job],
        left: int,
        stop: Event,
    ) -> Iterator[Result]:
        """Yield each batch's result until the jobs run out, or `stop` is set.

        Results come in order, so that a stop at any time is fair. `left` is about how many jobs
        remain. With 0, each batch is one job.
        """
        jobs = iter(jobs)
        waiting: deque[tuple[int, Future[Result]]] = deque()
        done = 0
        began = monotonic()
        while not stop.is_set():
            while len(waiting) < self._most_waiting:
                batch = list(islice(jobs, self._batch_size(done, left, monotonic() - began)))
                if not batch:
                    break
                left -= len(batch)
                waiting.append((len(batch), submit(batch)))
            if not waiting:
                return
            size, future = waiting.popleft()
            while not wait([future], STOP_SECONDS).done:
                if stop.is_set():
                    return
            result = future.result()
            if not done:
                began = monotonic()  # the workers' start says nothing of their pace
            done += size
            yield result

    def _batch_size(self, done: int, left: int, seconds: float) -> int:
        """Big enough to hide the cost of sending one, and smaller at the start and the end."""
        by_time = int(self._batch_seconds * done / (self._width * seconds or 1))
        return max(1, min(by_time, done, left // (2 * self._width), self._largest_batch))

    def close(self, waits_for_calls: bool = False) -> None:
        """Stop the processes at once, abandoning whatever they are playing."""
        with ExitStack() as stack:
            stack.callback(self._host_pool.close)
            stack.callback(self._threads.shutdown, wait=waits_for_calls)
            self._processes.shutdown()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.close(waits_for_calls=not isinstance(error, KeyboardInterrupt))


def workers_for(bots: Sequence[Blueprint], asked: int | None) -> int:
    """Return how many are to play these bots' games."""
    objects = objects_among(bots)
    if not objects:
        return asked or core_count()
    if asked and asked > 1:
        warn(
            f"Only this process has {quote(objects[0].label)}, so one core plays. To use "
            f"{asked} `workers`, save it in a .py file, and give that file's path."
        )
    return 1


def start_workers(count: int, bots: Sequence[Blueprint], sandbox: Sandbox | None) -> Executor:
    if objects_among(bots):
        return CallingThread()
    if bots and all(bot.model for bot in bots):
        count = 0
    hosts_bots = sandbox is not None and any(bot.runs_own_code for bot in bots)
    return WorkerPool(count, hosts_bots, kept=[data for bot in bots for data in bot.large_files])
