"""Follows a confined build with ptrace, so that none of its processes escapes or goes uncounted.

Each new process or thread begins stopped, and runs only once it has been counted. The kernel kills
them all when their tracer ends, even by `kill -9`. A seccomp notification could count them too,
but a signal interrupts the wait for one, and a shell then reports that it cannot fork.
"""

import ctypes
import os
import signal
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from bots.building.limits import Limits
from bots.building.meter import Meter
from bots.isolation.usage import read_proc

assert sys.platform == "linux"

LIBC = ctypes.CDLL(None, use_errno=True)
LIBC.ptrace.argtypes = (ctypes.c_int, ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)
PR_SET_CHILD_SUBREAPER = 36
# From <linux/ptrace.h>
TRACEME, CONT, SETOPTIONS, GETEVENTMSG = 0, 7, 0x4200, 0x4201
FORK, VFORK, CLONE, EXEC, EXIT = 1, 2, 3, 4, 6
EXITKILL = 1 << 20
OPTIONS = EXITKILL | sum(1 << event for event in (FORK, VFORK, CLONE, EXEC, EXIT))
THREADS_TOO = 0x40000000  # __WALL
STOPPING = (signal.SIGSTOP, signal.SIGTSTP, signal.SIGTTIN, signal.SIGTTOU)


def submit_to_tracing() -> None:
    """Have this process stop for its parent as soon as it has loaded another program."""
    if LIBC.ptrace(TRACEME, 0, None, None):
        raise OSError(f"no ptrace: {os.strerror(ctypes.get_errno())}")


class Tracer:
    """Only the thread that started the first process can use it."""

    def __init__(
        self, first: int, root: Path, limits: Limits, meter: Meter, refuse: Callable[[str], None]
    ) -> None:
        self._first = first
        self._root = root
        self._limits = limits
        self._meter = meter
        self._refuse = refuse
        self._processes = {first}
        self._threads: set[int] = set()

    def follow(self) -> int:
        """Return the first process's exit status, once it and all the others have gone."""
        LIBC.prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        _, result = os.waitpid(self._first, 0)
        if os.WIFSTOPPED(result):
            if LIBC.ptrace(SETOPTIONS, self._first, None, OPTIONS):
                self._kill_all()
            LIBC.ptrace(CONT, self._first, None, 0)
        with suppress(ChildProcessError):
            while True:
                task, status = os.waitpid(-1, THREADS_TOO)
                if os.WIFSTOPPED(status):
                    self._attend(task, status >> 16, os.WSTOPSIG(status))
                elif task == self._first:
                    result = status
                    self._kill_all()
        return os.waitstatus_to_exitcode(result)

    def _attend(self, task: int, event: int, number: int) -> None:
        # Either a new task or its parent may be the first to tell us of it.
        self._count(task)
        if event in (FORK, VFORK, CLONE):
            child = ctypes.c_ulong()
            if not LIBC.ptrace(GETEVENTMSG, task, None, ctypes.byref(child)):
                self._count(child.value)
        elif event == EXEC and not os.access(f"/proc/{task}/fd", os.R_OK):
            self._end("ran a program that cannot be read, and so cannot be measured")
        elif event == EXIT and task in self._processes:
            self._meter.note_cpu(task)
            make_runnable(self._root)
        LIBC.ptrace(CONT, task, None, 0 if event or number in STOPPING else number)

    def _count(self, task: int) -> None:
        if task in self._processes or task in self._threads:
            return
        is_process = b"\nTgid:\t%d\n" % task in read_proc(f"/proc/{task}/status")
        (self._processes if is_process else self._threads).add(task)
        if len(self._processes) > self._limits.processes:
            self._end(f"tried to start more than {self._limits.processes:,} processes")
        if len(self._threads) > self._limits.threads:
            self._end(f"tried to start more than {self._limits.threads:,} threads")

    def _end(self, excess: str) -> None:
        self._refuse(excess)
        self._kill_all()

    def _kill_all(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self._first, signal.SIGKILL)


def make_runnable(root: Path) -> None:
    """Stand in for a linker's chmod, which does nothing, since Landlock cannot confine it."""
    for folder, _, names in os.walk(root):
        for name in names:
            with suppress(OSError):
                path = Path(folder, name)
                if path.lstat().st_mode & stat.S_IRWXU != stat.S_IRWXU:
                    path.chmod(stat.S_IRWXU)
