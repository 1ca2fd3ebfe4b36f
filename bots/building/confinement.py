"""Shuts a build in as a bot is, except that it may start processes and run what it makes."""

import os
import resource
import sys
from collections.abc import Sequence
from pathlib import Path

import psutil
import py_landlock
from py_landlock import AccessFs

from bots.building import tracer
from bots.building.limits import Limits
from bots.isolation import confine
from bots.isolation.sandbox import Sandbox
from bots.isolation.syscalls import syscall_filter

assert sys.platform == "linux"

# With no links, devices or pipes among its files, we can walk them while it runs.
OWN_FILES = (
    *(AccessFs.READ_FILE, AccessFs.READ_DIR, AccessFs.EXECUTE, AccessFs.WRITE_FILE),
    *(AccessFs.TRUNCATE, AccessFs.MAKE_REG, AccessFs.MAKE_DIR, AccessFs.REMOVE_FILE),
    *(AccessFs.REMOVE_DIR, AccessFs.REFER),
)


class Confinement:
    """Made in the supervisor. `apply` runs in the build's first process, before its command."""

    def __init__(self, root: Path, readable: Sequence[Path], limits: Limits) -> None:
        self._memory = limits.memory
        self._core = psutil.Process().cpu_num()
        self._files = confine.rules_for_reading(readable)
        self._files.add_path_rule(root, access=AccessFs(sum(OWN_FILES)))
        landlock = int(py_landlock.get_abi_version())
        self._filter = syscall_filter(Sandbox(), landlock, starts_processes=True)
        self._report, self._reporting = os.pipe()

    def apply(self) -> None:
        try:
            os.sched_setaffinity(0, [self._core])  # which bounds what it can do between two looks
            tracer.submit_to_tracing()
            confine.limit_resources(resource.RLIMIT_DATA, self._memory)
            confine.give_up_privileges()
            self._files.apply()
            self._filter.load()
        except Exception as error:
            os.write(self._reporting, str(error).encode())
            raise

    def problem(self) -> str:
        """Return why `apply` failed."""
        os.close(self._reporting)
        with os.fdopen(self._report) as words:
            return words.read()
