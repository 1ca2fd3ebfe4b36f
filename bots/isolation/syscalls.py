"""The system calls that a confined bot is refused, where Landlock leaves them open."""

import errno
from contextlib import suppress
from typing import Any

from bots.isolation.sandbox import LARGEST_SHARED_REGION, Sandbox

# Other processes, files' attributes, memory that is counted nowhere, and places to meet a bot.
DENIED = """
ptrace process_vm_readv process_vm_writev process_madvise pidfd_open pidfd_getfd
pidfd_send_signal setpriority sched_setaffinity sched_setscheduler sched_setparam sched_setattr
ioprio_set migrate_pages move_pages setrlimit unshare setns bpf perf_event_open userfaultfd
io_uring_setup chown lchown fchownat setxattr lsetxattr fsetxattr removexattr lremovexattr
fremovexattr inotify_add_watch fanotify_init memfd_create memfd_secret shmget shmat msgget msgsnd
msgrcv semget semop semtimedop mq_open add_key request_key keyctl sync syncfs
""".split()  # noqa: SIM905
# These cannot be kept to the scratch folder, but copying a file or opening a database needs them.
# So they succeed and do nothing. A real lock on a shared library could carry messages.
IGNORED = "chmod fchmod fchmodat fchown utime utimes utimensat futimesat flock".split()  # noqa: SIM905
SIGNALLING = ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo")
# libseccomp may not know recent calls by name. Their numbers are the same on all processors.
FCHMODAT2 = 452
SETTING_ATTRIBUTES = (463, 466, 469)  # setxattrat, removexattrat and file_setattr
NEWER = range(457, 512)  # from statmount on, including those that do not exist yet

LANDLOCK_WITH_TRUNCATE = 3
LANDLOCK_WITH_SIGNALS = 6
CLONE_THREAD = 0x10000
CLONE_FILES = 0x400
CLONE_UNTRACED = 0x800000
CLONE_NEWUSER = 0x10000000  # without which no other namespace can be made
PR_SET_PDEATHSIG = 1
PR_SET_DUMPABLE = 4
AF_UNIX = 1
SOCK_DGRAM = 2
MAP_SHARED_ANONYMOUS = 0x21
LOCKING = (6, 7, 37, 38)  # fcntl's commands that set a lock
MEDDLING = (1024, 1026, 1031)  # and those that take a lease, watch a folder and enlarge a pipe
FILE_SYSTEM_IOCTLS = (0x5800, 0x6600, 0x7600, 0x9400)  # which set attributes and reserve space


def syscall_filter(sandbox: Sandbox, landlock: int, starts_processes: bool = False) -> Any:
    """Return a seccomp filter to load, for a kernel with this version of Landlock."""
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ALLOW)

    def answer(code: int, *calls: str | int) -> None:
        for call in calls:
            with suppress(OSError, ValueError):  # no such call on this processor
                rules.add_rule(seccomp.ERRNO(code), call)

    def answer_when(code: int, call: str, place: int, value: int, mask: int = 0xFFFFFFFF) -> None:
        condition = seccomp.Arg(place, seccomp.MASKED_EQ, mask, value)
        rules.add_rule(seccomp.ERRNO(code), call, condition)

    answer(errno.EPERM, *DENIED, *SETTING_ATTRIBUTES)
    answer(0, *IGNORED, FCHMODAT2)
    # A library that is told there is no such call falls back to an older one.
    answer(errno.ENOSYS, "clone3", "close_range", *set(NEWER) - set(SETTING_ATTRIBUTES))
    answer(errno.EOPNOTSUPP, "fallocate")  # it could fill the disk between two inspections
    if landlock < LANDLOCK_WITH_TRUNCATE:
        answer(errno.EPERM, "truncate")
    if landlock < LANDLOCK_WITH_SIGNALS:  # a later one leaves a bot its signals to itself
        answer(errno.EPERM, *SIGNALLING)

    # It may start threads, whose open files the watchdog must be able to see.
    answer_when(errno.EPERM, "clone", 0, CLONE_THREAD, mask=CLONE_THREAD | CLONE_FILES)
    if starts_processes:  # a build does, and is traced
        answer(errno.EPERM, "setsid", "setpgid")  # so that one signal ends all of its processes
        for flag in (CLONE_UNTRACED, CLONE_NEWUSER):
            answer_when(errno.EPERM, "clone", 0, flag, mask=flag)
    else:
        answer(errno.EPERM, "fork", "vfork")
        answer_when(errno.EPERM, "clone", 0, 0, mask=CLONE_THREAD)
    for option in (PR_SET_PDEATHSIG, PR_SET_DUMPABLE):
        answer_when(errno.EPERM, "prctl", 0, option)
    rules.add_rule(seccomp.ERRNO(errno.EPERM), "prlimit64", seccomp.Arg(2, seccomp.NE, 0))
    rules.add_rule(
        seccomp.ERRNO(errno.ENOMEM),
        "mmap",
        seccomp.Arg(1, seccomp.GT, LARGEST_SHARED_REGION),
        seccomp.Arg(3, seccomp.MASKED_EQ, MAP_SHARED_ANONYMOUS, MAP_SHARED_ANONYMOUS),
    )
    for command in LOCKING:
        answer_when(0, "fcntl", 1, command)
    for command in MEDDLING:
        answer_when(errno.EPERM, "fcntl", 1, command)
    for family in FILE_SYSTEM_IOCTLS:
        answer_when(errno.ENOTTY, "ioctl", 1, family, mask=0xFF00)

    # A stream pair serves asyncio, and reaches nobody; a datagram pair could.
    answer_when(errno.EPERM, "socketpair", 1, SOCK_DGRAM, mask=SOCK_DGRAM)
    if sandbox.allows_network:
        answer_when(errno.EPERM, "socket", 0, AF_UNIX)
    else:
        answer(errno.EPERM, "socket", "sendmsg", "sendmmsg")  # a message can hide an open file
    return rules
