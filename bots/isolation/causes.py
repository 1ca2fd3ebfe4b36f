"""Tells an author why a bot failed in isolation, and what to do about it."""

import errno
import re
import signal
import traceback

from bots.isolation.sandbox import LARGEST_FILE, MOST_OPEN_FILES, MOST_THREADS, Sandbox
from bots.loading.python_file import explain

NO_PROCESSES = (
    "An isolated bot cannot start other processes. Use a loop or threads, and compile beforehand"
)
NO_NETWORK = "An isolated bot cannot use the network. Put what it needs in its own folder"
OWN_FILES = (
    "An isolated bot may read only its own folder and the system's libraries, "
    "and may write only in TMPDIR"
)
LARGE_FILE = f"The limit for one file is {LARGEST_FILE >> 20} MB"
MANY_FILES = f"The limit is {MOST_OPEN_FILES} open files, so close each one after use"
PROCESS_MODULES = ("multiprocessing", "subprocess", "concurrent.futures.process", "joblib")
NETWORK_MODULES = ("socket", "urllib", "http")
LONGEST_LINE = 200
OUT_OF_MEMORY = "ran out of memory"

# What runtimes print as they die. The first that fits is used.
MEMORY_SIGNS = re.compile(
    r"OutOfMemory|MemoryError|out of memory|memory allocation of|bad_alloc|Cannot allocate memory"
    r"|insufficient memory|Could not reserve enough space|Memory allocation still failed",
    re.IGNORECASE,
)
SIGNS = {
    r"UnknownHost|SocketException|getaddrinfo|(connect|listen) EPERM|socket: operation": NO_NETWORK,
    r"Operation not permitted|EPERM|(can't|cannot) fork": NO_PROCESSES,
    r"Permission denied|EACCES|AccessDenied": OWN_FILES,
    r"File too large|EFBIG": LARGE_FILE,
    r"Too many open files|EMFILE": MANY_FILES,
    r"Could not find or load main class": "Compile it, and put the .class files in its folder",
}
NAMES_AN_ERROR = re.compile(
    r"(?:[Ee]rror|ERROR|Exception|panic)(?: ?\[\w+\])?:|^Exception in |^Can't "
)


def out_of_memory(sandbox: Sandbox) -> str:
    return f"{OUT_OF_MEMORY}, with {sandbox.memory} MB allowed"


def with_memory_used(reason: str, held: int) -> str:
    """Add the bytes that a bot was last seen to hold, if it failed for want of more."""
    if held and reason.startswith(OUT_OF_MEMORY) and ": it held " not in reason:
        return f"{reason}. It held {held / 2**20:,.0f} MB before it asked for more"
    return reason


def reason_for_exception(error: BaseException, sandbox: Sandbox) -> str | None:
    """Return the reason for a forfeit, if a Python bot's exception comes from being isolated."""
    if is_for_want_of_memory(error):
        return f"{out_of_memory(sandbox)}: {explain(error)}"
    if isinstance(error, RuntimeError) and "start new thread" in explain(error):
        return (
            f"{out_of_memory(sandbox)}: {explain(error)}. Each thread reserves about 8 MB, and the "
            f"limit is {MOST_THREADS} threads. Use fewer, or call threading.stack_size(1 << 20)"
        )
    advice = advice_for(error, sandbox)
    if advice is None and (wrapped := error.__cause__ or error.__context__):  # as libraries do
        advice = advice_for(wrapped, sandbox)
    return advice and f"raised {explain(error)}. {advice}"


def is_for_want_of_memory(error: BaseException) -> bool:
    if isinstance(error, ImportError):  # a library that cannot be mapped
        return "failed to map segment" in str(error)
    return isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM


def advice_for(error: BaseException, sandbox: Sandbox) -> str | None:
    if not isinstance(error, OSError):
        return None
    frames = traceback.walk_tb(error.__traceback__)
    modules = [str(frame.f_globals.get("__name__")) for frame, _ in frames]
    if not sandbox.allows_network and any(name.startswith(NETWORK_MODULES) for name in modules):
        return NO_NETWORK
    if isinstance(error, PermissionError):
        is_forking = error.errno == errno.EPERM and error.filename is None
        uses_processes = any(name.startswith(PROCESS_MODULES) for name in modules)
        return NO_PROCESSES if is_forking or uses_processes else OWN_FILES
    return {errno.EFBIG: LARGE_FILE, errno.EMFILE: MANY_FILES}.get(error.errno or 0)


def reason_for_death(status: int, place: str, last_words: str, sandbox: Sandbox) -> str:
    """Return the reason for the forfeit of a process that ended, with what it said of that."""
    if status >= 0:
        reason = f"exited with status {status}{place}"
    else:
        reason = f"crashed: {signal.strsignal(-status) or 'unknown'} (signal {-status}){place}"
    lines = [" ".join(line.split()) for line in last_words.splitlines() if line.strip()]
    if place or not lines:
        return reason
    for line in lines:
        if MEMORY_SIGNS.search(line):
            return f"{out_of_memory(sandbox)}: {shortened(line)}"
    for sign, advice in SIGNS.items():
        for line in lines:
            if re.search(sign, line, re.IGNORECASE):
                return f"{reason}: {shortened(line)}. {advice}"
    errors = [line for line in lines if NAMES_AN_ERROR.search(line)]
    return f"{reason}: {shortened(errors[0] if errors else lines[-1])}"


def shortened(line: str) -> str:
    return "".join(filter(str.isprintable, line[:LONGEST_LINE])).rstrip(".")


def reason_for_unrunnable(problem: str) -> str:
    return (
        f"has a command that cannot be run ({problem}). A program must be built for this machine, "
        "and a script needs its interpreter in the command"
    )
