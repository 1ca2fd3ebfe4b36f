"""Results go to standard output; progress and warnings go to standard error."""

from __future__ import annotations

import io
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, TextIO

import engine
from engine.display import Panel
from engine.words import printable

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

    from tournaments.document import Document


@dataclass
class Answer:
    """What a run with `--json` has to say."""

    is_given: bool = False
    last_words: str = "Stopped."
    """For Ctrl-C."""
    held: TextIO | None = None

    def hold(self) -> TextIO:
        import tempfile

        self.held = self.held or tempfile.TemporaryFile("w+", encoding="utf-8")  # noqa: SIM115
        return self.held

    def release(self) -> None:
        if self.held:
            import shutil

            self.held.seek(0)
            self.is_given = True
            shutil.copyfileobj(self.held, utf_8_output())


ANSWER: ContextVar[Answer | None] = ContextVar("answer", default=None)


@contextmanager
def answering() -> Iterator[Answer]:
    answer = Answer()
    before = ANSWER.set(answer)
    try:
        yield answer
    finally:
        ANSWER.reset(before)
        if answer.held:
            with suppress(OSError):  # a full disk has been reported already
                answer.held.close()


@contextmanager
def diverting_descriptor() -> Iterator[None]:
    """Send to standard error what a bot's C library or child process writes to standard output."""
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        os.dup2(kept, 1)
        os.close(kept)


def console(stderr: bool = False) -> Console:
    """Return a console that keeps to its stream, wherever bots' printing is sent later."""
    from arena.terminal.style import Terminal

    # With markup off, no bot's or card's name is ever read as a style.
    stream = sys.stderr if stderr else sys.stdout
    return Terminal(file=stream, markup=False, emoji=False, highlight=False)


def is_full_screen(plain: bool) -> bool:
    return not plain and sys.stdin.isatty() and sys.stdout.isatty() and os.getenv("TERM") != "dumb"


def show(*parts: RenderableType | Panel) -> None:
    from arena.terminal.tables import titled

    screen = console()
    for part in parts:
        screen.print(titled(part) if isinstance(part, Panel) else part)


def show_json(document: Document) -> None:
    text = json.dumps(document.to_dict(), indent=2, allow_nan=False)
    if answer := ANSWER.get():
        answer.is_given = True
    print(text)


def data_stream() -> TextIO:
    """Return where a file's text goes. With `--json` it is held back, since it may break off."""
    answer = ANSWER.get()
    return answer.hold() if answer else utf_8_output()


def utf_8_output() -> TextIO:
    """Return standard output. Redirected, it is UTF-8 whatever the locale."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")
    return sys.stdout


def say(sentence: str) -> None:
    print(printable(sentence))


def tell(sentence: str) -> None:
    print(printable(sentence), file=sys.stderr, flush=True)


def tell_stopped(advice: str) -> None:
    """Say what is left after Ctrl-C."""
    sentence = f"Stopped. {advice}"
    if answer := ANSWER.get():
        answer.last_words = sentence
    tell(sentence)


def flag_for(keyword: str) -> str:
    """Return `--move-time` for "move_time", and `--as` for "as_"."""
    return "--" + keyword.rstrip("_").replace("_", "-")


def with_flags(sentence: str) -> str:
    """Spell each keyword in one of the service's sentences as the flag that stands for it."""
    from arena.cli import parser

    def spell(keyword: re.Match[str]) -> str:
        flag = flag_for(keyword[1])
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


def warn_if_slow() -> None:
    if not engine.COMPILED and not engine.build.source_was_asked_for():
        reason = engine.build.why_uncompiled()
        tell(f"The engine is running uncompiled, and much slower: {reason}. Reinstall to mend it.")
