"""What a bot's process is using, and whether that passes one of its limits."""

import os
import re
import stat
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bots.isolation.sandbox import (
    LARGEST_FILE,
    LARGEST_SHARED_REGION,
    MOST_THREADS,
    SCRATCH_BYTES,
    SCRATCH_FILES,
    Sandbox,
)
from bots.isolation.scratch import measure, size_on_disk
from engine.errors import shortage_behind

STATUS_FIELD = re.compile(rb"\n(VmRSS|RssShmem|VmPTE|VmSwap|Threads):\s*(\d+)")
NAMELESS_MAPPING = re.compile(rb"(?m)^(?:\S+ ){4}(\d+) +(.* \(deleted\)|\[anon_shmem:.*)$")


@dataclass
class Usage:
    memory: int = 0
    """In bytes."""
    threads: int = 0
    deleted_bytes: int = 0
    """In files that it has deleted, but still holds."""


def excess(usage: Usage, scratch: Path, sandbox: Sandbox) -> str | None:
    """Return the reason for a forfeit, if a limit has been passed."""
    if usage.threads > MOST_THREADS:
        return f"had {usage.threads:,} threads, and the limit is {MOST_THREADS}"
    if usage.memory > sandbox.memory << 20:
        held = usage.memory / 2**20
        return f"ran out of memory, with {sandbox.memory} MB allowed: it held {held:,.0f} MB"
    try:
        size, files = measure(scratch, SCRATCH_FILES)
    except OSError as error:
        if shortage_behind(error):
            raise
        return f"made a folder in TMPDIR that cannot be measured ({error.strerror})"
    size += usage.deleted_bytes
    if size > SCRATCH_BYTES:
        found = f"kept {size / 2**20:,.0f} MB in TMPDIR, and the limit is {SCRATCH_BYTES >> 20} MB"
    elif files > SCRATCH_FILES:
        found = f"passed the limit of {SCRATCH_FILES:,} files and folders in TMPDIR"
    else:
        return None
    return f"{found}. Files stay there from game to game, so delete those that are done with"


def read_proc(path: str) -> bytes:
    """Return a file of /proc, or nothing if its process has gone."""
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123  (twice as quick as a Path)
            return file.readall()
    except (FileNotFoundError, ProcessLookupError, PermissionError):
        return b""


def names_in(folder: str) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208
    except (FileNotFoundError, ProcessLookupError, PermissionError):
        return []


def linux_usage(pid: int, scratch: Path, is_thorough: bool) -> Usage:
    """Only a thorough look, which is much slower, finds shared memory and deleted files."""
    proc = f"/proc/{pid}"
    status = dict(STATUS_FIELD.findall(read_proc(f"{proc}/status")))
    if b"VmRSS" not in status:  # its first thread has ended, and another may live on
        for task in names_in(f"{proc}/task")[1:2]:
            proc = f"{proc}/task/{task}"
            status = dict(STATUS_FIELD.findall(read_proc(f"{proc}/status")))
    resident, shared, tables, swapped, threads = (
        int(status.get(key, 0)) for key in (b"VmRSS", b"RssShmem", b"VmPTE", b"VmSwap", b"Threads")
    )
    usage = Usage((resident - shared + tables + swapped) << 10, threads)
    if is_thorough:
        # A mapping keeps all of its region or file alive, but shows only the part that is mapped.
        # So each counts as the largest that it could be.
        deleted = open_deleted_files(proc)
        regions = set()
        for inode, name in nameless_mappings(proc):
            if name.startswith(bytes(scratch)):
                deleted.setdefault(int(inode), LARGEST_FILE)
            elif name.startswith((b"/dev/zero", b"[anon_shmem")):
                regions.add(inode)
        usage.memory += len(regions) * LARGEST_SHARED_REGION
        usage.deleted_bytes = sum(deleted.values())
    return usage


def nameless_mappings(proc: str) -> list[tuple[bytes, bytes]]:
    maps = read_proc(f"{proc}/maps")
    return NAMELESS_MAPPING.findall(maps) if b"(deleted)" in maps or b"_shmem" in maps else []


def open_deleted_files(proc: str) -> dict[int, int]:
    """Return their sizes, by inode."""
    sizes = {}
    for number in names_in(f"{proc}/fd"):
        with suppress(OSError):
            facts = os.stat(f"{proc}/fd/{number}")  # noqa: PTH116
            if facts.st_nlink == 0 and stat.S_ISREG(facts.st_mode):
                sizes[facts.st_ino] = size_on_disk(facts)
    return sizes


def has_running_thread(pid: int) -> bool:
    """Return whether any thread of a Linux process has a processor, or waits for one or a disk."""
    for task in names_in(f"/proc/{pid}/task")[: MOST_THREADS + 1]:
        if read_proc(f"/proc/{pid}/task/{task}/stat").rpartition(b") ")[2][:1] in (b"R", b"D"):
            return True
    return False
