"""A thread that keeps bots to their limits, even while it is not their turn."""

from contextlib import suppress
from itertools import count
from threading import Event, Thread
from time import monotonic

from bots.isolation.clock import SLICE
from bots.isolation.process import Process

ROUNDS_A_PAUSED_LOOK = 20  # a paused process is inspected too, since it could wake itself


class Watchdog:
    def __init__(self) -> None:
        self.processes: list[Process] = []
        self._stop = Event()
        self._thread = Thread(target=self._patrol, name="arena-watchdog", daemon=True)

    def watch(self, process: Process) -> None:
        self.processes = [*(each for each in self.processes if each.is_alive), process]
        if self._thread.ident is None:
            self._thread.start()

    def _patrol(self) -> None:
        rest = SLICE
        for number in count():
            if self._stop.wait(rest):
                return
            began = monotonic()
            for process in self.processes:
                if not process.is_paused or number % ROUNDS_A_PAUSED_LOOK == 0:
                    with suppress(OSError):  # we are short of something, and the game will find so
                        process.police()
            rest = min(max(SLICE, monotonic() - began), 5 * SLICE)  # a full folder takes long

    def stop(self) -> None:
        self._stop.set()
        with suppress(RuntimeError):  # it never began, or the garbage collector runs this on it
            self._thread.join()
