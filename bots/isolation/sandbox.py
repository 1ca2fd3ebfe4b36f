"""What an isolated bot is allowed."""

import os
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from engine.errors import Conflict, MachineError, UsageError

LEAST_MEMORY = 128
MOST_THREADS = 256
MOST_OPEN_FILES = 256
SCRATCH_BYTES = 100 << 20
SCRATCH_FILES = 10_000
LARGEST_FILE = 64 << 20
LARGEST_SHARED_REGION = 32 << 20
DROPPED = "was dropped"  # how the reason begins when a bot that never starts is given up


@dataclass(frozen=True)
class Sandbox:
    memory: int = 1024
    """In MB."""
    start_time: float = 10.0
    """Seconds for importing, constructing and `start`."""
    allows_network: bool = False
    allows_built_ins: bool = True
    allows_own_models: bool = False
    """Whether `ml` may play a bot's own model, though the built-in bots are barred."""
    allows_unconfined: bool = False
    """Whether entries may run on a machine that cannot confine them."""
    packages: Sequence[str] = ()
    """The libraries that a contest promises, by pip's names. No entry plays where one is absent."""
    imports: Sequence[str] | None = None
    """The modules that a bot may import besides Python's, ours and its own. With None, any."""

    def limits(self) -> dict[str, Any]:
        """Return what is stored of it. Leave to run unconfined is given afresh for each run."""
        return {name: value for name, value in asdict(self).items() if name != "allows_unconfined"}

    def __post_init__(self) -> None:
        # From JSON they come as lists.
        object.__setattr__(self, "packages", tuple(self.packages))
        if self.imports is not None:
            object.__setattr__(self, "imports", tuple(self.imports))
        if not LEAST_MEMORY <= self.memory <= 1 << 24:
            raise UsageError(f"The memory limit is in MB, from {LEAST_MEMORY}, not {self.memory}.")
        if not 0 < self.start_time < float("inf"):
            raise UsageError(f"The start time must be above 0 seconds, not {self.start_time}.")


class Unconfined(MachineError, Conflict):
    """An entry was not run, since this machine cannot confine it. That is no fault of its own."""


def check_confined(
    gaps: Sequence[str], is_allowed: bool, where: str = "here", option: str = "`allow_unconfined`."
) -> None:
    """Raise if entries could do these things, unless whoever runs them has allowed that."""
    if gaps and not is_allowed:
        raise Unconfined(
            f"Entries are refused, since they cannot be confined {where}: they could {gaps[0]}. "
            f"The organiser can take that risk with {option}"
        )


def bare_environment(scratch: Path) -> dict[str, str]:
    """Return a bot's environment, in which there is none of the organiser's variables."""
    environment = {
        "PATH": os.defpath,
        "LANG": "C.UTF-8",
        "PYTHONHASHSEED": "0",
        **dict.fromkeys(("HOME", "TMPDIR", "TEMP", "TMP"), str(scratch)),
        **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
        # ONNX Runtime would start a thread for each core, and they spin on the bot's clock.
        **dict.fromkeys(("ORT_INTRA_OP_NUM_THREADS", "ORT_INTER_OP_NUM_THREADS"), "1"),
        "JOBLIB_MULTIPROCESSING": "0",
        "ORT_DISABLE_TELEMETRY": "1",  # or ONNX Runtime would report to its makers, where it can
        "MALLOC_ARENA_MAX": "1",  # or each thread would reserve 64 MB of address space
    }
    # Python itself may need these to start, and the last keeps the engine alike on both sides.
    for name in ("SYSTEMROOT", "LD_LIBRARY_PATH", "ARENA_PURE"):
        if name in os.environ:
            environment[name] = os.environ[name]
    return environment


def python_running(module: str) -> list[str]:
    """A command that runs a module's `main`, finding what we find but not the working folder."""
    home = str(Path(__file__).absolute().parents[2])
    paths = [path for path in sys.path if path and (path == home or Path(path) != Path.cwd())]
    program = f"import sys; sys.path[:] = {paths!r}; from {module} import main; main()"
    # In a Windows environment, `sys.executable` only launches the process that must be watched.
    python = vars(sys)["_base_executable"] if sys.platform == "win32" else sys.executable
    return [python, "-P", "-B", "-X", "utf8", "-c", program]
