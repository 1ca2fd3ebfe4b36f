"""The commands that set a contest's terms, play its ladder, and look after its database."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from arena.api import Arena
from arena.cli import output
from arena.cli.commands import command, contest
from arena.cli.invocation import Invocation, on_ctrl_c

if TYPE_CHECKING:
    from arena.documents.contest.settings import ContestDocument, LadderDocument


@command(contest, "init", Arena.init_contest)
def init(run: Invocation) -> None:
    """Make this database a contest, and store its terms.

    Example: arena contest init --deadline "2027-03-01 17:00 Europe/London"
    """
    show_terms(run, run.call(Arena.init_contest))
    if not run.as_json:
        print(f"\nNext: {run.suggest('user', 'add', 'NAME', '--organiser')}")


@command(contest, "set", Arena.set_contest)
def set_terms(run: Invocation) -> None:
    """Change the contest's terms. The word none clears a text.

    Other rules, limits or house bots start the ladder afresh.

    Example: arena contest set --deadline now
    """
    show_terms(run, run.call(Arena.set_contest))


@command(contest, "show", Arena.contest)
def show(run: Invocation) -> None:
    """Show the contest's terms.

    Example: arena contest show --json
    """
    show_terms(run, run.call(Arena.contest))


@command(contest, "kit", Arena.kit)
def kit(run: Invocation) -> None:
    """Write the starter kit: a first bot, with the contest's terms.

    Example: arena contest kit --out kit.zip
    """
    written = run.call(Arena.kit)
    run.show(written, f"Wrote {written.kit}: {', '.join(written.files)}.")


@command(contest, "ladder", Arena.ladder)
def ladder(run: Invocation) -> None:
    """Show the ladder, as the public sees it.

    Example: arena contest ladder
    """
    show_ladder(run, run.call(Arena.ladder))


@command(contest, "play", Arena.play_ladder)
def play(run: Invocation) -> None:
    """Play the ladder until it rests, when no site is running.

    Example: arena contest play --workers 4
    """
    play_and_show(run, Arena.play_ladder)


@command(contest, "final", Arena.play_final, Arena.cancel_final)
def final(
    run: Invocation,
    cancel: Annotated[
        bool, typer.Option("--cancel", help="Stop a final that has not ended.")
    ] = False,
) -> None:
    """After the deadline, rate the last entries on fresh deals.

    Example: arena contest final --within 8h
    """
    if cancel:
        show_ladder(run, run.call(Arena.cancel_final))
    else:
        play_and_show(run, Arena.play_final)


@command(contest, "backup", Arena.backup)
def backup(run: Invocation) -> None:
    """Copy the whole database as it stands, even while the site runs.

    Example: arena contest backup monday.db
    """
    written = run.call(Arena.backup)
    run.show(written, f"Wrote {written.backup}. It holds secrets: keep it safe.")


@command(contest, "restore", Arena.restore)
def restore(run: Invocation) -> None:
    """Put a backup in the database's place, and keep a copy of what it replaces.

    Example: arena contest restore monday.db
    """
    done = run.call(Arena.restore)
    kept = f" What it replaced is kept at {done.previous}" if done.previous else ""
    run.show(done, f"Restored {done.restored}.{kept}")


@command(contest, "disk", Arena.disk)
def disk(run: Invocation) -> None:
    """Show what the database holds, and what could be pruned.

    Example: arena contest disk
    """
    from arena.terminal.contest.disk import disk_contents

    run.show(run.call(Arena.disk), disk_contents)


@command(contest, "prune", Arena.prune)
def prune(
    run: Invocation,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask at a terminal.")] = False,
) -> None:
    """Delete old versions' notes and output, and strangers' abandoned tables.

    Results, moves and ratings stay. The site can go on meanwhile.

    Example: arena contest prune --dry-run
    """
    from arena.views.disk import pruning_in_words

    if sys.stdin.isatty() and not (yes or run.options.get("dry_run")):
        forecast = run.call(Arena.prune, dry_run=True)
        if forecast.games or forecast.tables:
            run.confirm(f"{pruning_in_words(forecast)} Go on?")
    with on_ctrl_c("What has been pruned stays pruned, and the same command goes on."):
        pruned = run.call(Arena.prune)
    run.show(pruned, pruning_in_words(pruned))


def play_and_show(run: Invocation, method: Callable[..., "LadderDocument"]) -> None:
    output.warn_if_slow()
    with on_ctrl_c("The games so far are stored, and the same command goes on."):
        standings = run.call(method)
    show_ladder(run, standings)


def show_terms(run: Invocation, found: "ContestDocument") -> None:
    from arena.terminal.contest.settings import terms

    run.show(found, terms)


def show_ladder(run: Invocation, standings: "LadderDocument") -> None:
    from arena.terminal.contest.settings import ladder_standings

    run.show(standings, ladder_standings)
