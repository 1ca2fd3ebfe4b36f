"""Ends spawned bots and removes their files when their host has gone, even by `kill -9`."""

import signal
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from bots.isolation.scratch import remove_tree


def kill_family(process: psutil.Process) -> None:
    """Kill a process, and any that it has started."""
    family = [process]
    with suppress(psutil.Error):
        family += process.children(recursive=True)
    for each in family:
        with suppress(psutil.Error):  # psutil knows when an id has passed to a stranger
            each.kill()


def main() -> None:
    """Read a process id from each line. At the end of the input, tidy up."""
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, signal.SIG_IGN)
    processes: list[psutil.Process] = []
    for line in sys.stdin:
        with suppress(psutil.Error):
            processes = [each for each in processes if each.is_running()]
            processes.append(psutil.Process(int(line)))
    living = [each for each in processes if each.is_running()]
    for process in living:
        kill_family(process)
    psutil.wait_procs(living, timeout=1)  # Windows cannot remove a file that is in use
    remove_tree(Path(sys.argv[1]))
