"""Measures what a build's processes use, and says when that passes a limit."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from time import monotonic

import psutil

from bots.building.limits import Limits
from bots.isolation.scratch import measure
from bots.isolation.usage import Usage, linux_usage
from engine.errors import shortage_behind
from engine.words import count


class Meter:
    def __init__(self, root: Path, limits: Limits) -> None:
        """Make it before the build starts, so that the entry's own files are not counted."""
        self._root = root
        self._limits = limits
        self._own_bytes, self._own_files = measure(root, sys.maxsize)
        self._cpu: dict[int, float] = {}  # by process, including those that have ended
        self._began = monotonic()

    def excess(self, processes: list[int]) -> str | None:
        """Return words to follow "it", if it has passed a limit."""
        limits = self._limits
        if len(processes) > limits.processes_at_once:
            return f"ran more than {limits.processes_at_once} processes at once"
        usages = [self._usage(pid) for pid in processes]
        if sum(self._cpu.copy().values()) > limits.cpu_seconds:
            return f"used more than {limits.cpu_seconds:g} s of CPU time"
        if monotonic() - self._began > limits.wall_seconds:
            return f"took more than {limits.wall_seconds:g} s"
        if sum(usage.memory for usage in usages) > limits.memory << 20:
            return f"used more than {limits.memory:,} MB of memory"
        return self._excess_on_disk(sum(usage.deleted_bytes for usage in usages))

    def _excess_on_disk(self, deleted_bytes: int) -> str | None:
        limits = self._limits
        try:
            size, files = measure(self._root, self._own_files + limits.files)
        except OSError as error:
            if shortage_behind(error):
                raise
            return f"made a folder that cannot be measured ({error.strerror})"
        if size + deleted_bytes - self._own_bytes > limits.disk << 20:
            return f"wrote more than {limits.disk:,} MB"
        if files - self._own_files > limits.files:
            return f"made more than {count(limits.files, 'file')}"
        return None

    def note_cpu(self, pid: int) -> None:
        """Any thread may call this."""
        with suppress(psutil.Error):
            self._cpu[pid] = sum(psutil.Process(pid).cpu_times()[:2])

    def _usage(self, pid: int) -> Usage:
        self.note_cpu(pid)
        if sys.platform == "linux":
            return linux_usage(pid, self._root, is_thorough=True)
        with suppress(psutil.Error):
            return Usage(psutil.Process(pid).memory_info().rss)
        return Usage()


def processes_of(first: int) -> list[int]:
    """Return a build's processes: the group of its first, which a confined one cannot leave."""
    found = []
    if sys.platform == "win32":
        with suppress(psutil.Error):
            found = [first, *(each.pid for each in psutil.Process(first).children(recursive=True))]
        return found
    for pid in psutil.pids():
        with suppress(OSError):
            if os.getpgid(pid) == first:
                found.append(pid)
    return found
