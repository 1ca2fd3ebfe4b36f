"""Results go to standard output; progress and warnings go to standard error."""

from __future__ import annotations

import io
import json
import os
import re
import sys
from contextlib import AbstractContextManager, redirect_stdout
from functools import cache
from typing import TYPE_CHECKING, Any, TextIO

import engine
from arena.cli import parser
from engine.words import printable

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

    from arena.documents.base import Document


def console(stderr: bool = False) -> Console:
    """Return a console that keeps to its stream, wherever bots' printing is sent later."""
    from arena.terminal.style import Terminal

    # With markup off, no bot's or card's name is ever read as a style.
    stream = sys.stderr if stderr else sys.stdout
    return Terminal(file=stream, markup=False, emoji=False, highlight=False)


def is_full_screen(plain: bool) -> bool:
    return not plain and sys.stdin.isatty() and sys.stdout.isatty() and os.getenv("TERM") != "dumb"


def show(*renderables: RenderableType) -> None:
    screen = console()
    for renderable in renderables:
        screen.print(renderable)


def show_json(document: Document) -> None:
    print(json.dumps(document.to_dict(), indent=2, allow_nan=False))


def data_stream() -> TextIO:
    """Return standard output for a file's text. Redirected, it is UTF-8 whatever the locale."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")
    return sys.stdout


def show_either(document: Document, as_json: bool, sentence: str) -> None:
    """Show a small result as JSON, or else in a sentence."""
    if as_json:
        show_json(document)
    else:
        print(printable(sentence))


def tell(sentence: str) -> None:
    print(printable(sentence), file=sys.stderr, flush=True)


def with_flags(sentence: str) -> str:
    """Spell each keyword in one of the service's sentences as the flag that stands for it."""

    def spell(keyword: re.Match[str]) -> str:
        flag = "--" + keyword[1].rstrip("_").replace("_", "-")
        return flag if flag in flags_of(parser()) else keyword[0]

    return re.sub(r"`(\w+)`", spell, sentence)


@cache
def flags_of(command: Any) -> set[str]:
    """Return the flags of a command, and of all the commands under it."""
    own = {flag for parameter in command.params for flag in parameter.opts}
    return own.union(*map(flags_of, getattr(command, "commands", {}).values()))


def notify(sentence: str) -> None:
    """Pass on one of the service's notices."""
    tell(with_flags(sentence))


def bots_kept_quiet() -> AbstractContextManager[object]:
    """What a bot prints in here goes to standard error, since it is no result."""
    return redirect_stdout(sys.stderr)


def warn_if_slow() -> None:
    if not engine.COMPILED and not engine.build.source_was_asked_for():
        reason = engine.build.why_uncompiled()
        tell(f"The engine is running uncompiled, and much slower: {reason}. Reinstall to mend it.")
