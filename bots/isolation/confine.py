"""Shuts a Linux process in: resource limits, no capabilities, Landlock and seccomp."""

import ctypes
import errno
import os
import resource
import signal
import site
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path
from typing import Any

from bots.isolation.sandbox import Sandbox
from bots.loading.manifest import OUR_PACKAGES

LARGEST_FILE = 64 * 1024 * 1024
SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/bin", "/usr/bin"),
    *("/usr/share/zoneinfo", "/usr/share/nodejs", "/etc/ld.so.cache", "/etc/localtime"),
    *("/etc/ssl/openssl.cnf", "/etc/ssl/certs", "/dev/urandom", "/dev/zero"),
    *("/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu"),
)
NETWORK = ("/etc/resolv.conf", "/etc/hosts", "/etc/nsswitch.conf", "/usr/share/ca-certificates")

# What Landlock leaves open: other processes, files' metadata, and places to meet another bot.
DENIED = """
fork vfork ptrace process_vm_readv process_vm_writev process_madvise pidfd_open pidfd_getfd
pidfd_send_signal setpriority sched_setaffinity sched_setscheduler sched_setparam sched_setattr
ioprio_set migrate_pages move_pages setrlimit unshare setns bpf perf_event_open userfaultfd
io_uring_setup chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat truncate utime utimes
utimensat futimesat setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr flock
inotify_add_watch fanotify_init memfd_create shmget shmat msgget msgsnd msgrcv semget semop
semtimedop mq_open add_key request_key keyctl
""".split()  # noqa: SIM905
SIGNALLING = ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo")
LANDLOCK_WITH_SIGNALS = 6
CLONE_THREAD = 0x10000
PR_SET_PDEATHSIG = 1
AF_UNIX = 1
LOCKING = (6, 7, 37, 38)  # fcntl's commands that set a lock


class Confinement:
    """Prepared once, then applied in each forked child before it has a second thread."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.gaps: list[str] = []
        """What this machine cannot stop a bot from doing."""
        self._libc = ctypes.CDLL(None, use_errno=True)
        self._readable = readable_paths(sandbox)
        self._landlock = 0
        self._filter: Any = None
        try:
            import py_landlock

            self._landlock = int(py_landlock.get_abi_version())
        except Exception as error:
            self.gaps.append(f"read and write your files (no Landlock: {error})")
        try:
            self._filter = self._syscall_filter()
        except Exception as error:
            self.gaps.append(f"use the network and start or signal processes (no seccomp: {error})")

    def _syscall_filter(self) -> Any:
        import pyseccomp as seccomp

        rules, refuse = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.ERRNO(errno.EPERM)
        # A recent Landlock stops signals to others, and leaves a bot those to itself.
        for name in [*DENIED, *(SIGNALLING if self._landlock < LANDLOCK_WITH_SIGNALS else ())]:
            with suppress(OSError, ValueError):  # no such call on this processor
                rules.add_rule(refuse, name)
        rules.add_rule(refuse, "clone", seccomp.Arg(0, seccomp.MASKED_EQ, CLONE_THREAD, 0))
        rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # so that libc falls back to clone
        rules.add_rule(refuse, "prlimit64", seccomp.Arg(2, seccomp.NE, 0))

        def refuse_when(call: str, place: int, value: int) -> None:
            rules.add_rule(refuse, call, seccomp.Arg(place, seccomp.MASKED_EQ, 0xFFFFFFFF, value))

        refuse_when("prctl", 0, PR_SET_PDEATHSIG)
        for command in LOCKING:
            refuse_when("fcntl", 1, command)
        # A stream pair serves asyncio, and reaches nobody; a datagram pair could.
        rules.add_rule(refuse, "socketpair", seccomp.Arg(1, seccomp.MASKED_EQ, 2, 2))
        if self.sandbox.allows_network:
            refuse_when("socket", 0, AF_UNIX)
        else:
            rules.add_rule(refuse, "socket")
        return rules

    def apply(self, folder: Path, scratch: Path, program: Path | None) -> None:
        # V8 and the JVM reserve far more address space than they use.
        limit = resource.RLIMIT_AS if program is None else resource.RLIMIT_DATA
        sizes = {limit: self.sandbox.memory << 20, resource.RLIMIT_FSIZE: LARGEST_FILE}
        for kind, size in {**sizes, resource.RLIMIT_CORE: 0}.items():
            hard = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (size, size) if hard < 0 else (min(size, hard),) * 2)
        header, nothing = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
        if self._libc.capset(header, nothing) or self._libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL):
            raise OSError(ctypes.get_errno(), "cannot give up privileges")
        if self._landlock:
            self._restrict_files(folder, scratch, program)
        if self._filter is not None:
            self._filter.load()

    def _restrict_files(self, folder: Path, scratch: Path, program: Path | None) -> None:
        from py_landlock import AccessFs, Landlock

        read = AccessFs.READ_FILE | AccessFs.EXECUTE
        paths = [*self._readable, folder, Path("/proc/self")]
        if program is not None and not program.is_relative_to(folder):
            prefix = program.resolve().parent.parent
            paths += [program, *filter(Path.is_dir, [prefix / "lib", prefix / "conf"])]
        rules = Landlock(strict=False)
        for path in paths:
            rules.add_path_rule(path, access=read | AccessFs.READ_DIR if path.is_dir() else read)
        rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
        rules.allow_read_write(scratch)
        if self.sandbox.allows_network:
            rules.allow_all_network()
        rules.apply()


def readable_paths(sandbox: Sandbox) -> list[Path]:
    """The interpreter, its libraries and our four packages, but not the checkout round them."""
    home = Path(__file__).absolute().parents[2]
    paths = [
        *SYSTEM,
        *(NETWORK if sandbox.allows_network else ()),
        *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
        *site.getsitepackages(),
        *(path for path in sys.path if path.endswith(("site-packages", "lib-dynload"))),
        Path(sys.base_prefix, "lib"),
        Path(sys.prefix, "pyvenv.cfg"),
        *(home / package for package in OUR_PACKAGES),
    ]
    return sorted({Path(path).resolve() for path in paths if os.access(path, os.R_OK)})
