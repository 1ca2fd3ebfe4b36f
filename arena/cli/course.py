"""The commands for the end of a course."""

from arena.api import Arena
from arena.cli.commands import command, contest
from arena.cli.invocation import Invocation
from arena.requests.course import FeedbackRequest
from engine.words import count


@command(contest, "marks", Arena.marks)
def marks(run: Invocation) -> None:
    """Mark a class by a scheme, and fill your gradebook.

    Example: arena contest marks week-1 --gradebook class.csv --out marked.csv
    """
    from arena.terminal.course import grades

    run.show(run.call(Arena.marks), grades)


@command(contest, "feedback", Arena.feedback)
def feedback(run: Invocation) -> None:
    """Write a page for each student: result, forfeits, mistakes and replays.

    Example: arena contest feedback week-1 --out feedback
    """
    written = run.call(Arena.feedback)
    pages = count(len(written.pages), "page")
    folder = run.request(FeedbackRequest).out
    run.show(written, f"Wrote {pages} on {written.tournament} to {folder}.")


@command(contest, "similar", Arena.similar)
def similar(run: Invocation) -> None:
    """List the entries that look alike, as evidence for you to weigh.

    Example: arena contest similar --out similar.html
    """
    from arena.terminal.course import likenesses

    run.show(run.call(Arena.similar), likenesses)
