"""A pool of worker processes that any program can start, from any thread.

The standard library's pools import the caller's main module again in each worker, so a script needs
a main guard. They also take their environment from the caller's, and cannot be stopped in mid-job.
"""

import gc
import io
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor, Future
from contextlib import suppress
from queue import SimpleQueue
from subprocess import Popen
from typing import IO, Any, NoReturn, TypeVar

from bots.isolation.hosts import SHARED_HOSTS
from bots.isolation.sandbox import python_running
from engine.errors import ArenaError, ArenaWarning
from tournaments.runner.threads import DaemonThreads

T = TypeVar("T")
EXIT_SECONDS = 5  # for a worker to end its bots, before it is killed
DIED = "A worker process died: it was killed, or a bot ended it. No game was lost to it."


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8))
    pipe.write(message)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes | None:
    """Return the next message, or None if the other end has gone."""
    size = int.from_bytes(pipe.read(8))
    message = pipe.read(size)
    return message if 0 < size == len(message) else None


class JobPickler(pickle.Pickler):
    """Writes a key in place of any bytes that the workers keep."""

    def __init__(self, file: IO[bytes], kept: Mapping[int, bytes]) -> None:
        super().__init__(file)
        self._kept = kept
        self.needed: dict[int, bytes] = {}

    def persistent_id(self, obj: object) -> int | None:
        if id(obj) not in self._kept:
            return None
        self.needed[id(obj)] = self._kept[id(obj)]
        return id(obj)


class JobUnpickler(pickle.Unpickler):
    def __init__(self, job: bytes, kept: Mapping[int, bytes]) -> None:
        super().__init__(io.BytesIO(job))
        self._kept = kept

    def persistent_load(self, pid: int) -> bytes:
        return self._kept[pid]


class Worker:
    """The owner's end of one process, which does one job at a time."""

    def __init__(self, core: int | None) -> None:
        # Unless the user chose a hash seed, a worker walks a set in an isolated bot's order.
        hash_seed = os.environ.get("PYTHONHASHSEED") or "0"
        self._process = Popen(
            python_running(__name__),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Other cores have workers of their own, and NumPy's idle threads would spin on them.
            env={"OPENBLAS_NUM_THREADS": "1", **os.environ, "PYTHONHASHSEED": hash_seed},
            # In a group of its own, since the owner decides what Ctrl-C means.
            process_group=0,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        self._jobs = self._process.stdin
        self._results = self._process.stdout
        self._kept: set[int] = set()
        if core is not None and sys.platform == "linux":
            with suppress(OSError):
                os.sched_setaffinity(self._process.pid, [sorted(os.sched_getaffinity(0))[core]])

    def do(self, job: bytes, needed: Mapping[int, bytes]) -> bytes | None:
        """Return the job's pickled outcome, or None if the process has died."""
        with suppress(OSError, ValueError):
            new = [key for key in needed if key not in self._kept]
            self._kept.update(new)
            for message in (pickle.dumps((new, job)), *(needed[key] for key in new)):
                send(self._jobs, message)
            return receive(self._results)
        return None

    def give_way(self) -> None:
        if sys.platform != "win32":
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self._process.pid, 15)

    def keep_off_first_core(self) -> None:
        if sys.platform == "linux" and (others := sorted(os.sched_getaffinity(0))[1:]):
            with suppress(OSError):
                os.sched_setaffinity(self._process.pid, others)

    def dismiss(self) -> None:
        with suppress(OSError):
            self._jobs.close()

    def await_exit(self) -> None:
        self._process.wait()

    def end(self) -> None:
        """Wait a little for a dismissed process, and then kill it."""
        try:
            self._process.wait(EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._results.close()


class WorkerPool(Executor):
    """Processes that never outlive their owner, even in mid-game or after `kill -9`."""

    def __init__(self, count: int, hosts_bots: bool = False, kept: Sequence[bytes] = ()) -> None:
        """Each of `kept` is sent to a worker only once, however many of its jobs hold it."""
        self._kept = {id(data): data for data in kept}
        # A worker and its bots take turns, and waking one on another core costs more than a move.
        # With cores to spare, though, the system knows better than we do which ones are free.
        takes_cores = hosts_bots and count == core_count()
        self.is_broken = False
        self._workers: list[Worker] = []
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        self._threads = DaemonThreads(count)
        self._watchers = DaemonThreads(count)
        try:
            for number in range(count):
                self._workers.append(Worker(number if takes_cores else None))
                self._idle.put(self._workers[-1])
        except BaseException:
            self.shutdown()
            raise
        for worker in self._workers:
            self._watchers.submit(self._watch, worker)

    def _watch(self, worker: Worker) -> None:
        """If one worker dies, end them all, so that the owner hears of it at once."""
        worker.await_exit()
        self.is_broken = True
        for each in self._workers:
            each.dismiss()

    def give_way(self) -> None:
        """Let other processes have the processor first, where the system allows that."""
        for worker in self._workers:
            worker.give_way()

    def leave_a_core(self) -> None:
        """Keep the workers and their bots off one core, where the system allows that.

        Giving way would not do for bots on the clock, which a busy machine could then time out.
        """
        for worker in self._workers:
            worker.keep_off_first_core()

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        if not self._kept:
            return self._threads.submit(self._do, pickle.dumps((fn, args, kwargs)), {})
        job = io.BytesIO()
        pickler = JobPickler(job, self._kept)
        pickler.dump((fn, args, kwargs))
        return self._threads.submit(self._do, job.getvalue(), pickler.needed)

    def _do(self, job: bytes, needed: Mapping[int, bytes]) -> Any:
        worker = self._idle.get()
        outcome = worker.do(job, needed)
        self._idle.put(worker)
        if outcome is None:
            raise ArenaError(DIED)
        result, error = pickle.loads(outcome)
        if error is not None:
            raise error
        return result

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Stop at once, abandoning whatever is being played."""
        self._threads.shutdown(wait=False)
        for worker in self._workers:
            worker.dismiss()
        for worker in self._workers:
            worker.end()
        self._threads.shutdown()
        self._watchers.shutdown()


def main() -> NoReturn:
    """Run in a worker: do each job that arrives, until the owner's pipe closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The pipes move aside, so that a bot can read and print without disturbing them.
    incoming = os.fdopen(os.dup(0), "rb")
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    warnings.simplefilter("ignore", ArenaWarning)  # the owner has given them once
    gc.freeze()  # a full collection must not take longer than a bot's move may
    gc.set_threshold(100_000)
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=listen, args=(incoming, jobs), daemon=True).start()
    kept: dict[int, bytes] = {}
    while True:
        new, job = pickle.loads(jobs.get())
        kept.update({key: jobs.get() for key in new})
        with suppress(OSError):  # the owner has gone, and `listen` is about to exit
            send(results, outcome_of(job, kept))


def listen(incoming: IO[bytes], jobs: SimpleQueue[bytes]) -> NoReturn:
    try:
        while (job := receive(incoming)) is not None:
            jobs.put(job)
        SHARED_HOSTS.abandon()
    finally:
        os._exit(0)


def outcome_of(job: bytes, kept: Mapping[int, bytes]) -> bytes:
    """Do a job, and return its result and its error, pickled."""
    try:
        function, args, kwargs = JobUnpickler(job, kept).load()
        return pickle.dumps((function(*args, **kwargs), None))
    except BaseException as error:
        if os.environ.get("ARENA_DEBUG"):
            traceback.print_exc()
        return pickle.dumps((None, error))
