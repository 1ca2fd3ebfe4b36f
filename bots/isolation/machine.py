"""Tells when the machine itself has run short, so that no bot loses a game for it."""

import os
import re
import shutil
import sys
from pathlib import Path

import psutil

from bots.isolation.sandbox import SCRATCH_BYTES
from bots.isolation.usage import read_proc

FULL_DISK = 1 << 20  # bytes free
FULL_MEMORY = 32 << 20
FEW_INODES = 16
FULL_DISK_WORDS = re.compile(r"No space left|ENOSPC|disk is full|not enough space")


def free_disk(folder: Path) -> int:
    """Return the bytes free, or 0 if no more files can be made."""
    if sys.platform == "win32":
        return shutil.disk_usage(folder).free
    disk = os.statvfs(folder)
    return 0 if disk.f_files and disk.f_favail < FEW_INODES else disk.f_bavail * disk.f_frsize


def shortage(free: int, last_words: str) -> str | None:
    """Return what the machine lacked when a bot failed, given the bytes then free on its disk.

    A bot may have tidied up after finding the disk full. It may also lie, to stop a run. So it is
    believed only if the disk has less room than one bot is allowed.
    """
    if free < FULL_DISK or (free < SCRATCH_BYTES and FULL_DISK_WORDS.search(last_words)):
        return "disk space"
    if psutil.virtual_memory().available < FULL_MEMORY:
        return "memory"
    if sys.platform == "linux" and (handles := read_proc("/proc/sys/fs/file-nr").split()):
        return "file handles" if int(handles[0]) > 0.99 * int(handles[2]) else None
    return None


def kills_for_memory() -> int:
    """Return how many processes Linux has ever killed for want of memory. Elsewhere, 0."""
    found = re.search(rb"oom_kill (\d+)", read_proc("/proc/vmstat"))
    return int(found[1]) if found else 0
