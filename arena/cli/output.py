"""Results go to standard output; progress and warnings go to standard error."""

import json
import os
import shlex
import subprocess
import sys
from contextlib import AbstractContextManager, redirect_stdout

from rich.console import Console, RenderableType

import engine
from arena.dashboards.style import Terminal
from engine.words import printable


def console(stderr: bool = False) -> Console:
    # With markup off, no bot's or card's name is ever read as a style.
    return Terminal(stderr=stderr, markup=False, emoji=False, highlight=False)


def is_full_screen(plain: bool) -> bool:
    return not plain and sys.stdin.isatty() and sys.stdout.isatty() and os.getenv("TERM") != "dumb"


def show(*renderables: RenderableType) -> None:
    screen = console()
    for renderable in renderables:
        screen.print(renderable)


def show_json(document: object) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def tell(sentence: str) -> None:
    print(printable(sentence), file=sys.stderr, flush=True)


def bots_kept_quiet() -> AbstractContextManager[object]:
    """What a bot prints in here goes to standard error, since it is no result."""
    return redirect_stdout(sys.stderr)


def warn_if_slow() -> None:
    if not engine.COMPILED and not os.environ.get("ARENA_PURE"):
        reason = engine.build.why_uncompiled()
        tell(f"The engine is running uncompiled, and much slower: {reason}. Reinstall to mend it.")


def command(*words: str, db: str | None) -> str:
    """A command to suggest, ready to paste."""
    words = "arena", *words
    if db and db != os.environ.get("ARENA_DB"):
        from tournaments.store.backends import without_password

        words = *words, "--db", without_password(db)
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
