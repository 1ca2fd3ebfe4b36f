"""Keeps workers busy with batches of a fitting size, and hands back their results in order."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from dataclasses import dataclass
from itertools import islice
from threading import Event
from time import monotonic
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

BATCHES_A_WORKER = 4
STOP_SECONDS = 0.1  # between looks at the stop event


@dataclass(frozen=True)
class Pace:
    workers: int
    seconds: float = 0.2
    """How long a batch should take."""
    largest: int = 400


def in_batches(
    jobs: Iterator[Job],
    left: int,
    submit: Callable[[list[Job]], Future[Result]],
    pace: Pace,
    stop: Event,
) -> Iterator[Result]:
    """Yield each batch's result until the jobs run out, or `stop` is set.

    Results come in order, so that a stop at any time is fair. `left` is about how many jobs remain.
    """
    waiting: deque[tuple[int, Future[Result]]] = deque()
    done, began = 0, monotonic()
    while not stop.is_set():
        while len(waiting) < pace.workers * BATCHES_A_WORKER:
            # Big enough to hide the cost of sending one, and smaller at the start and the end.
            by_time = int(pace.seconds * done / (pace.workers * (monotonic() - began) or 1))
            size = min(by_time, done, left // (2 * pace.workers), pace.largest)
            batch = list(islice(jobs, max(1, size)))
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
