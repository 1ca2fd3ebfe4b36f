"""The processes that play games, and what they run. They import no database and no terminal."""

import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from functools import lru_cache
from multiprocessing.connection import Connection
from multiprocessing.sharedctypes import Synchronized
from typing import Any, TypeVar

from bots.blueprint import Blueprint
from bots.isolation import Sandbox
from bots.llm.talk import Ledger
from engine.catalog import build_game
from engine.errors import ArenaError, ArenaWarning
from engine.game import Game, Setup
from tournaments.outcome import Played
from tournaments.referee import Referee
from tournaments.schedule import Fixture
from tournaments.terms import Terms

T = TypeVar("T")


@lru_cache(maxsize=256)
def own_game(setup: Setup, thread: int) -> Game:
    """One for each thread, since a game's features keep a scratch state."""
    return build_game.__wrapped__(setup)


def play_batch(
    terms: Terms,
    sandbox: Sandbox | None,
    bots: Mapping[int, Blueprint],
    fixtures: Sequence[Fixture],
    ledger: Ledger | None = None,
) -> list[Played]:
    game = own_game(terms.setup, threading.get_ident())
    played = []
    for each in fixtures:
        seated = [bots[number] for number in each.seats]
        referee = Referee(game, seated, each.deal, each.bot_seeds, terms.move_time, sandbox, ledger)
        played.append(Played.of(each, referee.run()))
    return played


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class LocalWorkers(Executor):
    """A process pool that never outlives its owner, even in mid-game or after `kill -9`."""

    def __init__(self, count: int, hosts_bots: bool = False) -> None:
        if sys.platform == "win32":
            count = min(count, 61)  # the most that it can wait on
        context = multiprocessing.get_context("spawn")
        self._leash, self._handle = context.Pipe(duplex=False)
        with fit_to_spawn():
            # With cores to spare, the system knows better than we do which ones are free.
            takes_cores = hosts_bots and count == core_count()
            shared = self._leash, context.Value("i") if takes_cores else None
            self._pool = ProcessPoolExecutor(count, context, start_worker, shared)

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        with fit_to_spawn():  # the pool starts its processes as work arrives
            return self._pool.submit(fn, *args, **kwargs)

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self.shutdown()
        if isinstance(error, BrokenExecutor):
            raise ArenaError(
                "A worker process died: it was killed, or a bot ended it. No game was lost to it."
            ) from None

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Stop at once, abandoning whatever is being played."""
        self._handle.close()
        # A worker may die half-way through sending a result. Unless our own end for writing is
        # closed, the pool waits for the rest for ever; and it has no public way to close that.
        if results := self._pool._result_queue:
            results._writer.close()  # type: ignore[attr-defined]
        self._pool.shutdown(wait)
        self._leash.close()


@contextmanager
def fit_to_spawn() -> Iterator[None]:
    """A process started here ignores the working folder's modules, and holds back Ctrl-C.

    Unless the user chose a hash seed, it also walks a set in the order that an isolated bot does.
    """
    wanted = {"PYTHONSAFEPATH": "1", "PYTHONHASHSEED": "0"}
    added = {name: value for name, value in wanted.items() if not os.environ.get(name)}
    os.environ.update(added)
    if sys.platform != "win32":
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        for name in added:
            del os.environ[name]
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def start_worker(leash: Connection, cores_taken: "Synchronized[int] | None") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the runner decides what Ctrl-C means
    os.dup2(2, 1)  # what a bot prints is no result
    sys.stdout = sys.stderr
    warnings.simplefilter("ignore", ArenaWarning)  # the runner has given them once
    threading.Thread(target=exit_when_dropped, args=(leash,), daemon=True).start()
    if cores_taken is not None:
        keep_to_a_core(cores_taken)


def keep_to_a_core(taken: "Synchronized[int]") -> None:
    """A worker and its bots take turns, and waking one on another core costs more than a move."""
    if sys.platform == "linux":
        with taken.get_lock(), suppress(OSError):
            cores = sorted(os.sched_getaffinity(0))
            os.sched_setaffinity(0, [cores[taken.value % len(cores)]])
            taken.value += 1


def exit_when_dropped(leash: Connection) -> None:
    with suppress(EOFError, OSError):
        leash.recv_bytes()
    os._exit(0)
