"""Processes in which the site's searches and checks run, so that they hold up no table."""

import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any, TypeVar

from engine.errors import ArenaError
from tournaments.runner.workers import WorkerPool, core_count

T = TypeVar("T")
MOST_WORKERS = 4


class LazyWorkerPool(Executor):
    """A pool that starts when it is first needed, and again if a worker has died."""

    def __init__(
        self,
        workers: int | None = None,
        yielding: Callable[[WorkerPool], None] = WorkerPool.give_way,
    ) -> None:
        """`yielding` is how each new pool makes room for the site."""
        self._yielding = yielding
        self._workers = workers or min(max(1, core_count() - 1), MOST_WORKERS)
        self._pool: WorkerPool | None = None
        self._lock = threading.Lock()
        self._is_open = True

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        with self._lock:
            if not self._is_open:
                raise ArenaError("The site is stopping.")
            if self._pool is not None and self._pool.is_broken:
                self._pool.shutdown()
                self._pool = None
            if self._pool is None:
                self._pool = WorkerPool(self._workers)
                self._yielding(self._pool)
            return self._pool.submit(fn, *args, **kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        with self._lock:
            self._is_open = False
            if self._pool is not None:
                self._pool.shutdown()
                self._pool = None
