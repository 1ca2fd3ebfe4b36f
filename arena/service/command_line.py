"""Commands to suggest to a person, or to record in a model."""

import os
import shlex
import subprocess
import sys
from collections.abc import Sequence


def command(*words: str, db: str | None = None) -> str:
    """Return an `arena` command, ready to paste, with no password in it."""
    words = "arena", *words
    if db and db != os.environ.get("ARENA_DB"):
        from tournaments.store.backends import without_password

        words = *words, "--db", without_password(db)
    return for_the_shell(words)


def for_the_shell(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
