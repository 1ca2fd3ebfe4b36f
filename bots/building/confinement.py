"""Shuts a build in as a bot is, but lets it start processes, each with the supervisor's leave."""

import ctypes
import fcntl
import os
import resource
import select
import signal
import socket
import stat
import struct
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import psutil
import py_landlock
import pyseccomp as seccomp
from py_landlock import AccessFs

from bots.building.limits import Limits
from bots.isolation.confine import give_up_privileges, limit_resources, rules_for_reading
from bots.isolation.sandbox import Sandbox
from bots.isolation.syscalls import CHANGING_MODE, CLONE_THREAD, syscall_filter

assert sys.platform == "linux"

PR_SET_CHILD_SUBREAPER = 36
STARTING = ("clone", "fork", "vfork")
# With no links, devices or pipes among its files, we can walk them while it runs.
WRITING = (
    *(AccessFs.READ_FILE, AccessFs.READ_DIR, AccessFs.EXECUTE, AccessFs.WRITE_FILE),
    *(AccessFs.TRUNCATE, AccessFs.MAKE_REG, AccessFs.MAKE_DIR, AccessFs.REMOVE_FILE),
    *(AccessFs.REMOVE_DIR, AccessFs.REFER),
)
# From <linux/seccomp.h>
RECEIVE = 0xC0502100
SEND = 0xC0182101
QUESTION = struct.Struct("=QIIiIQ6Q")  # id, process, flags, call, processor, address, arguments
ANSWER = struct.Struct("=QqiI")  # id, value, error, flags
GO_AHEAD = 1
LISTENER = "anon_inode:seccomp notify"


class Confinement:
    """Made in the supervisor. `apply` runs in the build's first process, before its command."""

    def __init__(self, root: Path, readable: Sequence[Path], limits: Limits) -> None:
        self._root = root
        self._limits = limits
        self._core = psutil.Process().cpu_num()
        self._ours, self._theirs = socket.socketpair()
        self._files = rules_for_reading(readable)
        self._files.add_path_rule(os.devnull, access=AccessFs.TRUNCATE)
        self._files.add_path_rule(root, access=AccessFs(sum(WRITING)))
        landlock = int(py_landlock.get_abi_version())
        self._refusals = syscall_filter(Sandbox(), landlock, is_supervised=True)
        self._questions = seccomp.SyscallFilter(seccomp.ALLOW)
        self._calls: dict[int, str] = {}
        for call in (*STARTING, *CHANGING_MODE):
            self._questions.add_rule(seccomp.NOTIFY, call)
            self._calls[seccomp.resolve_syscall(seccomp.Arch.NATIVE, call)] = call
        self._started = {"processes": 1, "threads": 0}
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def apply(self) -> None:
        try:
            os.sched_setaffinity(0, [self._core])  # which bounds what it can do between two looks
            limit_resources(resource.RLIMIT_DATA, self._limits.memory)
            give_up_privileges()
            self._questions.load()
            listener = own_listener()
            self._files.apply()
            socket.send_fds(self._theirs, [b" "], [listener])
            os.close(listener)
            self._refusals.load()
        except Exception as error:
            os.write(self._theirs.fileno(), str(error).encode())
            raise

    def problem(self) -> str:
        """Return why `apply` failed."""
        self._theirs.close()
        with self._ours.makefile() as words:
            return words.read().strip()

    def supervise(self, group: int, refuse: Callable[[str], None]) -> None:
        """Answer the build's system calls, until it has gone or has asked for too much."""
        listener = socket.recv_fds(self._ours, 1, 1)[1][0]
        end_with_us(group)
        waiting = select.poll()
        waiting.register(listener, select.POLLIN)
        while waiting.poll()[0][1] & select.POLLIN:
            with suppress(FileNotFoundError, InterruptedError):  # the asker has been signalled
                question = bytearray(QUESTION.size)
                fcntl.ioctl(listener, RECEIVE, question)
                number, _, _, call, _, _, flags, *_ = QUESTION.unpack(question)
                name = self._calls[call]
                if name in CHANGING_MODE:
                    make_runnable(self._root)
                elif reason := self._count(name == "clone" and bool(flags & CLONE_THREAD)):
                    refuse(reason)
                    return  # and with no answer, nothing more can start
                answer = ANSWER.pack(number, 0, 0, GO_AHEAD if name in STARTING else 0)
                fcntl.ioctl(listener, SEND, answer)

    def _count(self, is_thread: bool) -> str | None:
        kind = "threads" if is_thread else "processes"
        most = self._limits.threads if is_thread else self._limits.processes
        self._started[kind] += 1
        return f"tried to start more than {most:,} {kind}" if self._started[kind] > most else None


def own_listener() -> int:
    """Return the handle that loading a filter with questions has opened."""
    for handle in Path("/proc/self/fd").iterdir():
        with suppress(OSError):
            if str(handle.readlink()) == LISTENER:
                return int(handle.name)
    raise OSError("seccomp cannot ask a supervisor")


def end_with_us(group: int) -> None:
    """Have the kernel kill a process group when this process ends, even by `kill -9`.

    Closing either end of a pipe signals the owner of the other, and we never close them.
    """
    for end in os.pipe():
        fcntl.fcntl(end, fcntl.F_SETOWN, -group)
        fcntl.fcntl(end, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(end, fcntl.F_SETFL, os.O_ASYNC)


def make_runnable(root: Path) -> None:
    """Stand in for chmod, which Landlock cannot keep to a folder. A build may run what it links."""
    for folder, _, names in os.walk(root):
        for name in names:
            with suppress(OSError):
                path = Path(folder, name)
                mode = path.lstat().st_mode
                if stat.S_ISREG(mode) and mode & stat.S_IRWXU != stat.S_IRWXU:
                    path.chmod(stat.S_IRWXU)
