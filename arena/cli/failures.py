"""How a failed command ends: its sentence, its exit status, and its kind for `--json`."""

import json
import sys
from contextlib import suppress
from typing import NamedTuple

from arena.cli.output import with_flags
from engine.errors import (
    AlreadyExists,
    ArenaError,
    Conflict,
    Forbidden,
    MachineError,
    NotFound,
    SiteError,
    TooMany,
    UsageError,
)
from engine.words import printable

INTERRUPTED = 130
# The first that fits. Programs rely on these words, which docs/guides/your-entry.md lists.
KINDS: dict[type[BaseException], str] = {
    AlreadyExists: "already_exists",
    NotFound: "not_found",
    MachineError: "system",
    Conflict: "conflict",
    UsageError: "usage",
    Forbidden: "forbidden",
    TooMany: "too_many",
    SiteError: "site",
    ArenaError: "failed",
    OSError: "system",
    KeyboardInterrupt: "interrupted",
    BaseException: "internal",
}


class Failure(NamedTuple):
    kind: str
    message: str
    status: int

    def tell(self) -> None:
        print(*map(printable, f"Error: {self.message}".split("\n")), sep="\n", file=sys.stderr)

    def show_json(self) -> None:
        error = {"kind": self.kind, "message": self.message}
        with suppress(OSError):  # whoever was reading has left
            print(json.dumps({"error": error}, indent=2), flush=True)


def failure_of(error: Exception) -> Failure:
    if isinstance(error, ArenaError):
        message = f"{with_flags(str(error))} {error.command_advice}".rstrip()
    elif isinstance(error, OSError):
        message = f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}."
    else:
        message = (
            f"Something went wrong inside Academia Arena ({type(error).__name__}: {error}). "
            "Run it again with ARENA_DEBUG=1 for the traceback, and please report it."
        )
    notes = map(with_flags, getattr(error, "__notes__", []))
    kind = next(word for cls, word in KINDS.items() if isinstance(error, cls))
    return Failure(kind, "\n".join([message, *notes]), 2 if isinstance(error, UsageError) else 1)
