"""Follows a tournament's run for any command, and shows its results."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

import typer

from arena.cli import output
from arena.service.command_line import command
from arena.service.progress import Controls, Progress
from arena.service.workspace import Workspace
from engine.errors import ArenaError

if TYPE_CHECKING:
    from arena.documents.tournaments.tournament import TournamentDocument
    from arena.service.tournaments.results import TournamentProgress

Request = TypeVar("Request")
Result = TypeVar("Result")


def follow(
    use_case: Callable[[Workspace, Request, Controls[TournamentProgress]], Result],
    request: Request,
    db: str | None,
) -> Result:
    """Run a use case that plays games, with its progress shown. If it stops, say how to go on."""
    from arena.terminal.progress import TournamentMeter

    output.warn_if_slow()
    silence_cluster(request)
    meter = TournamentMeter(output.console(stderr=True))
    try:
        with Workspace(db) as workspace, output.bots_kept_quiet(), meter:
            result = use_case(workspace, request, Controls(meter.follow, output.notify))
    except KeyboardInterrupt:
        if meter.name:
            output.tell(f"Stopped. {how_to_go_on(meter.name, request, db)}")
        raise typer.Exit(130) from None
    except ArenaError as error:
        if meter.name:
            error.add_note(how_to_go_on(meter.name, request, db))
        raise
    if meter.name and (reason := getattr(result, "stop_reason", None)):
        output.tell(f"{output.with_flags(reason)} {how_to_go_on(meter.name, request, db)}")
    return result


def how_to_go_on(name: str, request: object, db: str | None) -> str:
    kept = "adjust_luck", "allow_unconfined"
    flags = [f"--{each.replace('_', '-')}" for each in kept if getattr(request, each, False)]
    resume = command("tournament", "resume", name, *flags, db=db)
    return f"The games so far are stored. To go on: {resume}"


@contextmanager
def measuring(adjust_luck: bool | None) -> Iterator[Controls[Progress]]:
    """Give controls that show the progress of measuring stored games' luck, should there be any."""
    if not adjust_luck:  # a meter is slow to import
        yield Controls()
        return
    with with_meter() as controls:
        yield controls


@contextmanager
def with_meter() -> Iterator[Controls[Progress]]:
    from arena.terminal.progress import Meter

    with Meter(output.console(stderr=True)) as meter:
        yield Controls(meter.show, output.notify)


def show_results(results: TournamentDocument, as_json: bool) -> None:
    if as_json:
        output.show_json(results)
        return

    from arena.terminal.tournaments.standings import tournament_dashboard

    output.show(tournament_dashboard(results))
    if results.seed is not None:
        print(f"\nSeed: {results.seed}\nSeed's hash: {results.seed_hash}")
    elif results.is_contest:
        print(f"\nSeed's hash: {results.seed_hash}")


def silence_cluster(request: object) -> None:
    """Dask logs a traceback for each fault that we report in a sentence."""
    if getattr(request, "cluster", None):
        logging.disable()
