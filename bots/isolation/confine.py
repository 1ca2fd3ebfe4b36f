"""Shuts a Linux process in: resource limits, no capabilities, Landlock and seccomp."""

import ctypes
import os
import resource
import signal
import site
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from bots.isolation.runtimes import runtime_paths
from bots.isolation.sandbox import LARGEST_FILE, MOST_OPEN_FILES, Sandbox
from bots.isolation.syscalls import syscall_filter
from bots.loading.manifest import OUR_PACKAGES

assert sys.platform == "linux"

SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/bin", "/usr/bin"),
    *("/usr/libexec", "/usr/share", "/etc/ld.so.cache", "/etc/localtime", "/etc/timezone"),
    *("/etc/ssl/openssl.cnf", "/etc/ssl/certs", "/dev/urandom", "/dev/random", "/dev/zero"),
    *("/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu"),
)
RUNTIMES = ("etc/java*", "etc/perl", "etc/crypto-policies", "usr/local/share/perl*")
NETWORK = ("/etc/resolv.conf", "/etc/hosts", "/etc/nsswitch.conf")
# Not all of /proc/self, whose `net` lists the whole machine's connections.
OWN_PROC_FILES = ("auxv", "cgroup", "cmdline", "limits", "maps", "smaps", "stat", "statm", "status")
OWN_PROC_FOLDERS = ("fd", "task")
PR_SET_PDEATHSIG = 1
LIBC = ctypes.CDLL(None, use_errno=True)


class Confinement:
    """Prepared once, then applied in each forked child before it has a second thread."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.gaps: list[str] = []
        """What this machine cannot stop a bot from doing."""
        self._readable = readable_paths(sandbox)
        self._landlock = 0
        self._filter: Any = None
        try:
            import py_landlock

            self._landlock = int(py_landlock.get_abi_version())
        except Exception as error:
            self.gaps.append(f"read and write your files (no Landlock: {error})")
        try:
            self._filter = syscall_filter(sandbox, self._landlock)
        except Exception as error:
            self.gaps.append(f"use the network and start or signal processes (no seccomp: {error})")

    def apply(self, folder: Path, scratch: Path, program: Path | None) -> None:
        # V8 and the JVM reserve far more address space than they use.
        limit = resource.RLIMIT_AS if program is None else resource.RLIMIT_DATA
        limit_resources(limit, self.sandbox.memory)
        give_up_privileges()
        if self._landlock:
            self._restrict_files(folder, scratch, program)
        if self._filter is not None:
            self._filter.load()

    def _restrict_files(self, folder: Path, scratch: Path, program: Path | None) -> None:
        from py_landlock import AccessFs

        paths = [*self._readable, folder, *(Path("/proc/self", name) for name in OWN_PROC_FILES)]
        if program is not None and not program.is_relative_to(folder):
            paths += runtime_paths(program)
        rules = rules_for_reading(paths)
        for name in OWN_PROC_FOLDERS:
            rules.add_path_rule(f"/proc/self/{name}", access=AccessFs.READ_DIR)
        rules.allow_read_write(scratch)
        rules.add_path_rule(scratch, access=AccessFs.REFER)  # moving files between its folders
        if self.sandbox.allows_network:
            rules.allow_all_network()
        rules.apply()


def limit_resources(memory_limit: int, megabytes: int) -> None:
    sizes = {
        memory_limit: megabytes << 20,
        resource.RLIMIT_FSIZE: LARGEST_FILE,
        resource.RLIMIT_NOFILE: MOST_OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }
    for kind, size in sizes.items():
        hard = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (size, size) if hard < 0 else (min(size, hard),) * 2)


def give_up_privileges() -> None:
    """Drop every capability, and have this process die with its parent."""
    header = (ctypes.c_uint32 * 2)(0x20080522, 0)
    nothing = (ctypes.c_uint32 * 6)()
    if LIBC.capset(header, nothing) or LIBC.prctl(PR_SET_PDEATHSIG, signal.SIGKILL):
        raise OSError(ctypes.get_errno(), "cannot give up privileges")


def rules_for_reading(paths: Iterable[Path]) -> Any:
    """Return Landlock's rules for a process that may read and run only these, and write nothing."""
    from py_landlock import AccessFs, Landlock

    read = AccessFs.READ_FILE | AccessFs.EXECUTE
    rules = Landlock(strict=False)
    for path in filter(Path.exists, paths):
        rules.add_path_rule(path, access=read | AccessFs.READ_DIR if path.is_dir() else read)
    rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
    return rules


def system_paths() -> list[str]:
    runtimes = (str(path) for pattern in RUNTIMES for path in Path("/").glob(pattern))
    return [*SYSTEM, *runtimes]


def readable_paths(sandbox: Sandbox) -> list[Path]:
    """The interpreter, its libraries and our four packages, but not the checkout round them."""
    home = Path(__file__).absolute().parents[2]
    paths = [
        *system_paths(),
        *(NETWORK if sandbox.allows_network else ()),
        *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
        *site.getsitepackages(),
        *(path for path in sys.path if path.endswith(("site-packages", "lib-dynload"))),
        Path(sys.base_prefix, "lib"),
        Path(sys.prefix, "pyvenv.cfg"),
        *(home / package for package in OUR_PACKAGES),
    ]
    return sorted({Path(path).resolve() for path in paths if os.access(path, os.R_OK)})
