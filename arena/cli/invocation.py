"""One run of a command: it calls `Arena` with the options that were given, and shows the result."""

from __future__ import annotations

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from functools import cache
from typing import TYPE_CHECKING, Any, Self, TypeVar

import typer

from arena.api import Arena
from arena.api.base import request_of
from arena.cli import output
from arena.requests.base import Request
from arena.service.command_line import command
from engine.errors import UsageError

if TYPE_CHECKING:
    from rich.console import RenderableType

    from arena.terminal.progress import Meter
    from engine.display import Panel
    from tournaments.document import Document

    D = TypeVar("D", bound=Document)

R = TypeVar("R", bound=Request)
T = TypeVar("T")


class Invocation:
    def __init__(
        self, context: typer.Context, options: dict[str, Any], db: str | None, as_json: object
    ) -> None:
        self.context = context
        self.options = options
        """Those that were given, by keyword."""
        self.as_json = bool(as_json)
        self.db = db
        self.arena = Arena(db)
        self.workspace = self.arena._workspace
        """For a screen that steps through what a method would return whole."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.arena.close()

    def options_for(self, kind: type[Request], **changes: object) -> dict[str, Any]:
        options = {"on_notice": output.notify} | self.options | changes
        return {name: value for name, value in options.items() if name in kind.fields}

    def request(self, kind: type[R], **changes: object) -> R:
        return kind(**self.options_for(kind, **changes))

    def call(self, method: Callable[..., T], **changes: object) -> T:
        """Call a method of `Arena`, with its progress and its notices on standard error.

        What a bot prints goes there too, since it is no result.
        """
        if self.options.get("cluster"):
            logging.disable()  # Dask logs a traceback for each fault that we report in a sentence
        with redirect_stdout(sys.stderr), ExitStack() as stack:
            if self.as_json:
                stack.enter_context(output.diverting_descriptor())

            @cache
            def meter() -> Meter:
                from arena.terminal.progress import Meter  # which most short commands never need

                return stack.enter_context(Meter(output.console(stderr=True)))

            changes.setdefault("on_progress", lambda progress: meter().show(progress))
            return method(self.arena, **self.options_for(request_of(method), **changes))

    def show(self, document: D, render: Callable[[D], RenderableType | Panel] | str) -> None:
        """Print a result: as JSON if that was asked for, and otherwise drawn or in a sentence."""
        if self.as_json:
            output.show_json(document)
        elif isinstance(render, str):
            output.say(render)
        else:
            output.show(render(document))

    def confirm(self, question: str) -> None:
        """Ask whoever is at the terminal. A program is never asked, and must give `--yes`."""
        if self.as_json:
            raise UsageError(f"{question} With --json nothing is asked, so give --yes.")
        typer.confirm(question, abort=True, err=True)

    def suggest(self, *words: str) -> str:
        """Return a command on the same database or site, ready to paste."""
        if site := self.options.get("to"):
            return command(*words, "--to", site)
        return command(*words, db=self.db)


@contextmanager
def on_ctrl_c(sentence: str) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        output.tell_stopped(sentence)
        raise typer.Exit(130) from None
