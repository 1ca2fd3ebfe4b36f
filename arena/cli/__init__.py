"""The `arena` command. Each command imports what it needs when it runs, so that help is quick."""

import gc
import io
import os
import signal
import sys
import warnings
from collections.abc import Callable, Sequence
from functools import cache
from typing import Annotated

import typer

from arena.cli import doctor
from arena.cli.contest import entries, settings, user
from arena.cli.lab import balance, exam, train, tune
from arena.cli.play import games, replay, serve, table
from arena.cli.tournaments import results, sprt, tournament

app = typer.Typer(
    name="arena",
    help="Bots, ratings and tournaments for two card games about academic life.",
    epilog="Example: arena serve, or: arena tournament run",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(tournament.app, name="tournament")
app.add_typer(entries.app, name="bot")
app.add_typer(settings.app, name="contest")
app.add_typer(user.app, name="user")
for command in (
    serve.serve,
    table.play,
    replay.replay,
    replay.review,
    results.leaderboard,
    sprt.sprt,
    exam.exam,
    results.rate,
    results.export,
    results.report,
    games.match,
    tune.tune,
    train.train,
    balance.balance,
    games.games,
    games.rules,
    doctor.doctor,
):
    app.command()(command)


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
    with warnings.catch_warnings():
        warnings.showwarning = warn
        try:
            run_asking(sys.argv[1:] if arguments is None else arguments)
        except SystemExit as ending:
            if isinstance(ending.code, int):
                return ending.code
            raise
        except Exception as error:
            if os.environ.get("ARENA_DEBUG"):
                raise
            return complain(error)
    return 0


def run_asking(arguments: Sequence[str]) -> None:
    """Run a command. If it would replace a file, ask whoever is at the terminal."""
    try:
        parser()(arguments, prog_name="arena")
    except Exception as error:
        from engine.errors import AlreadyExists
        from engine.words import printable

        if not (isinstance(error, AlreadyExists) and sys.stdin.isatty() and sys.stderr.isatty()):
            raise
        print(
            printable(f"{error.path} already exists. Replace it? [y/N] "), end="", file=sys.stderr
        )
        sys.stderr.flush()
        if sys.stdin.readline().strip().casefold() not in ("y", "yes"):
            raise
        end = arguments.index("--") if "--" in arguments else len(arguments)
        parser()([*arguments[:end], "--force", *arguments[end:]], prog_name="arena")


def warn(message: Warning | str, *origin: object, **more: object) -> None:
    from arena.cli.output import notify

    notify(f"Warning: {message}")


def complain(error: Exception) -> int:
    """Print an error as a sentence, and return its exit status."""
    from arena.cli.output import with_flags
    from engine.errors import ArenaError, UsageError
    from engine.words import printable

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
    lines = [*f"Error: {message}".split("\n"), *notes]
    print(*map(printable, lines), sep="\n", file=sys.stderr)
    return 2 if isinstance(error, UsageError) else 1
