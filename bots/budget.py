"""How much a search may do for one move."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

MOST_SIMS = 10_000_000
MOST_MS = 3_600_000


@contextmanager
def without_collections() -> Iterator[None]:
    """Pause the garbage collector, unless another thread could be affected.

    A full collection can take longer than a move may, and a search makes no garbage for it.
    """
    if threading.active_count() > 1 or not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def check_budget(sims: int, ms: float | None, usual_sims: int) -> None:
    if ms is not None and sims != usual_sims:
        raise ValueError("give sims or ms, not both")
    if sims < 1 or (ms is not None and not ms > 0):
        raise ValueError(f"{'sims' if ms is None else 'ms'} must be more than 0")
    if sims > MOST_SIMS:
        raise ValueError(f"sims must be at most {MOST_SIMS:,}")
    if ms is not None and ms > MOST_MS:
        raise ValueError(f"ms must be at most {MOST_MS:,}, which is an hour")


class Budget:
    """A number of simulations, or of milliseconds if those are given. It starts when made.

    With `most_ms`, the simulations end early if they take that long.
    """

    def __init__(self, sims: int, ms: float | None, most_ms: float | None = None) -> None:
        self.sims = sims
        self.ms = ms
        self.most_ms = most_ms
        self.done = 0
        self._began = perf_counter()

    @property
    def seconds(self) -> float:
        return max(perf_counter() - self._began, 1e-6)

    def allowance(self, share: float = 1.0) -> int:
        """How many simulations to run next, on the way to spending this share of the budget."""
        if self.ms is not None:
            return self._fitting_in(share * self.ms)
        left = int(share * self.sims) - self.done
        return left if self.most_ms is None else min(left, self._fitting_in(share * self.most_ms))

    def _fitting_in(self, ms: float) -> int:
        seconds = self.seconds
        left = ms / 1000 - seconds
        # The rate is only a guess, so the end is approached in shrinking steps.
        return 0 if left <= 0 else 1 + int(0.7 * left * self.done / seconds)
