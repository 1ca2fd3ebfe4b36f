"""A process that runs one build, and holds it to its limits.

It reads an `Order` from its input, and answers with an `Outcome` once nothing of the build is
running. When its input closes, for whatever reason, it ends the build and removes its files.
"""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import Any, NamedTuple

import psutil

from bots.building.limits import Limits
from bots.building.meter import Meter, processes_of
from bots.isolation.janitor import kill_family
from bots.isolation.scratch import remove_tree
from engine.errors import SHORTAGES

SECONDS_BETWEEN_LOOKS = 0.05
SECONDS_FOR_LAST_WORDS = 2


class Order(NamedTuple):
    command: list[str]
    folder: str
    environment: dict[str, str]
    limits: dict[str, Any]
    readable: list[str] | None
    """What it may read beside its own files. With None, it is not confined."""


class Outcome(NamedTuple):
    status: int = 0
    output: str = ""
    excess: str = ""
    """The limit that it passed, in words to follow "it"."""
    unrunnable: str = ""
    """Why its command could not be started."""
    unconfinable: str = ""
    """Why it could not be confined, and so was not started."""
    shortage: str = ""
    """What the machine ran short of."""


def main() -> None:
    # What ends the run must leave this process to tidy up. A handler is not inherited.
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: None)
    root = Path(sys.argv[1])
    try:
        line = sys.stdin.readline()
        if line.endswith("\n"):
            Build(root, Order(*json.loads(line))).serve()
    finally:
        remove_tree(root)
    os._exit(0)


class Build:
    def __init__(self, root: Path, order: Order) -> None:
        self._root = root
        self._order = order
        self._limits = Limits(**order.limits)
        self._output = bytearray()
        self._excess = ""
        self._failure: Exception | None = None
        self._is_over = Event()
        self._owner = Thread(target=self._await_owner, daemon=True)

    def serve(self) -> None:
        try:
            outcome = self._run()
        except OSError as error:
            if error.errno not in SHORTAGES:
                raise
            outcome = Outcome(shortage=SHORTAGES[error.errno])
        with suppress(OSError):  # its owner has gone
            sys.stdout.write(f"{json.dumps(outcome)}\n")
            sys.stdout.flush()
        if self._owner.ident is None:
            self._owner.start()
        self._owner.join()

    def _await_owner(self) -> None:
        while os.read(0, 1):
            pass
        self._is_over.set()

    def _run(self) -> Outcome:
        order = self._order
        meter = Meter(self._root, self._limits)
        confinement = None
        if sys.platform == "linux" and order.readable is not None:
            from bots.building.confinement import Confinement

            confinement = Confinement(self._root, [*map(Path, order.readable)], self._limits)
        try:
            first = subprocess.Popen(
                order.command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                cwd=order.folder,
                env=order.environment,
                start_new_session=True,
                close_fds=False,  # all of ours close themselves
                preexec_fn=confinement.apply if confinement else None,  # we have no thread yet
            )
        except subprocess.SubprocessError:
            assert confinement is not None
            return Outcome(unconfinable=confinement.problem())
        except BlockingIOError:
            return Outcome(shortage="processes")
        except OSError as error:
            if error.errno in SHORTAGES:
                raise
            return Outcome(unrunnable=str(error.strerror))
        reader = Thread(target=self._read, args=(first,), daemon=True)
        patrol = Thread(target=self._patrol, args=(first.pid, meter), daemon=True)
        try:
            for thread in (reader, patrol, self._owner):
                thread.start()
            if sys.platform == "linux" and confinement:
                from bots.building.tracer import Tracer

                status = Tracer(first.pid, self._root, self._limits, meter, self._refuse).follow()
            else:
                status = first.wait()
        finally:
            self._is_over.set()
        patrol.join()
        reader.join(SECONDS_FOR_LAST_WORDS)
        if self._failure:
            raise self._failure
        excess = self._excess or meter.excess([]) or ""
        return Outcome(status, self._output.decode(errors="replace"), excess)

    def _patrol(self, first: int, meter: Meter) -> None:
        """Measure the build until it is over, for whatever reason. Then kill what is left of it."""
        leader = None
        with suppress(psutil.Error):
            leader = psutil.Process(first)
        try:
            while not self._is_over.wait(SECONDS_BETWEEN_LOOKS):
                if excess := meter.excess(processes_of(first)):
                    self._refuse(excess)
        except Exception as error:
            self._failure = error
        finally:
            if leader:
                kill_family(leader)
            if sys.platform != "win32":  # its orphans too
                with suppress(OSError):
                    os.killpg(first, signal.SIGKILL)

    def _refuse(self, excess: str) -> None:
        self._excess = self._excess or excess
        self._is_over.set()

    def _read(self, first: "subprocess.Popen[bytes]") -> None:
        assert first.stdout is not None
        while data := os.read(first.stdout.fileno(), 1 << 16):
            self._output += data
            if len(self._output) > self._limits.output << 10:
                self._refuse(f"printed more than {self._limits.output:,} KB")
                return
