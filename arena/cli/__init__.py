"""The `arena` command. Each command imports what it needs when it runs, so that help is quick."""

import gc
import io
import os
import signal
import sys
import warnings
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from typing import Annotated

import typer

from arena.cli.commands import app
from arena.cli.failures import failure_of
from arena.cli.json_run import asks_for_json, run_for_json
from arena.cli.output import notify
from engine.errors import AlreadyExists
from engine.words import printable

# Each adds its commands, which the help lists in this order.
MODULES = "serve table play mcp tournaments lab entries contest users course doctor"
for module in MODULES.split():
    import_module(f"arena.cli.{module}")


def show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"academia-arena {version('academia-arena')}")
        raise typer.Exit


@app.callback()
def common(
    version: Annotated[
        bool, typer.Option("--version", callback=show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    sys.stdin = sys.stdin or io.StringIO()  # a closed input has simply ended
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a name that the terminal cannot spell
    # Libraries make many lasting objects as they load, and searching those for garbage, then and
    # at the exit, would take a fifth of a short command's time.
    gc.set_threshold(300_000)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the database is closed
    try:
        sys.exit(run())
    finally:
        gc.freeze()


@cache
def parser() -> Callable[..., object]:
    return typer.main.get_command(app)


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command, by default this process's own, and return its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    with warnings.catch_warnings():
        warnings.showwarning = warn
        if asks_for_json(arguments):
            return run_for_json(parser(), arguments)
        try:
            run_asking(arguments)
        except SystemExit as ending:
            if isinstance(ending.code, int):
                return ending.code
            raise
        except Exception as error:
            if os.environ.get("ARENA_DEBUG"):
                raise
            failure = failure_of(error)
            failure.tell()
            return failure.status
    return 0


def run_asking(arguments: Sequence[str]) -> None:
    """Run a command. If it would replace a file, ask whoever is at the terminal."""
    try:
        parser()(arguments, prog_name="arena")
    except AlreadyExists as error:
        question = printable(f"{error.path} already exists. Replace it?")
        if not (sys.stdin.isatty() and sys.stderr.isatty() and agrees(question)):
            raise
        end = arguments.index("--") if "--" in arguments else len(arguments)
        parser()([*arguments[:end], "--force", *arguments[end:]], prog_name="arena")


def agrees(question: str) -> bool:
    try:
        return typer.confirm(question, err=True)
    except typer.Abort:
        return False


def warn(message: Warning | str, *origin: object, **more: object) -> None:
    notify(f"Warning: {message}")
