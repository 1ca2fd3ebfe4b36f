"""`arena contest marks`, `feedback` and `similar`"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from arena.cli import options

app = typer.Typer()

TournamentName = Annotated[
    str | None,
    typer.Argument(metavar="[NAME]", help="A tournament. [default: the final, or the only one]"),
]


@app.command()
def marks(
    context: typer.Context,
    name: TournamentName = None,
    gradebook: Annotated[
        Path | None, Option(metavar="FILE.csv", help="As your course's site exports it.")
    ] = None,
    column: Annotated[
        str | None, Option(metavar="TITLE", help="The assignment to fill, if it has several.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE.csv", help="The filled gradebook, to import.")
    ] = None,
    force: options.Force = False,
    replace_marks: Annotated[
        bool, Option("--replace-marks", help="Replace marks that the column has already.")
    ] = False,
    against: options.Against = None,
    bands: options.Bands = None,
    points: options.Points = None,
    late_penalty: options.LatePenalty = None,
    rejected: options.Rejected = None,
    missing: options.Missing = None,
    on_time: Annotated[
        list[str] | None, Option(metavar="NAME", help="Excuse this entry's lateness. Repeatable.")
    ] = None,
    carried_over: Annotated[
        str, Option(metavar="blank|marked|missing", help="For a bot from an earlier assignment.")
    ] = "blank",
    adjust_luck: options.AdjustLuck = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Mark a class by a scheme, and fill your gradebook.

    Example: arena contest marks week-1 --gradebook class.csv --out marked.csv
    """
    from arena.cli import output
    from arena.cli.tournaments.running import with_meter
    from arena.service.course.marks import MarksRequest, mark_class
    from arena.service.workspace import Workspace
    from arena.terminal.course import grades

    with Workspace(db) as workspace, with_meter() as controls:
        found = mark_class(workspace, options.request(context, MarksRequest), controls)
    if as_json:
        output.show_json(found)
    else:
        output.show(grades(found))


@app.command()
def feedback(
    context: typer.Context,
    name: TournamentName = None,
    out: Annotated[Path, Option(metavar="FOLDER", help="For the pages.")] = Path("feedback"),
    force: options.Force = False,
    bot: Annotated[str | None, Option(metavar="NAME", help="Write only this student's.")] = None,
    games: Annotated[int, Option(metavar="N", help="Of each student, to search for mistakes.")] = 6,
    workers: options.Workers = None,
    adjust_luck: options.AdjustLuck = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Write a page for each student: result, forfeits, mistakes and replays.

    Example: arena contest feedback week-1 --out feedback
    """
    from arena.cli import output
    from arena.cli.tournaments.running import with_meter
    from arena.html.reports.feedback import write_feedback
    from arena.service.course.feedback import FeedbackRequest
    from arena.service.workspace import Workspace
    from engine.words import count

    with Workspace(db) as workspace, with_meter() as controls:
        written = write_feedback(workspace, options.request(context, FeedbackRequest), controls)
    pages = count(len(written.pages), "page")
    output.show_either(written, as_json, f"Wrote {pages} on {written.tournament} to {out}.")


@app.command()
def similar(
    context: typer.Context,
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[NAME]", help="A tournament. [default: each entry's latest version]"
        ),
    ] = None,
    starter: Annotated[
        list[Path] | None, Option(metavar="PATH", help="Code that you gave out, to leave out too.")
    ] = None,
    share: Annotated[float, Option(metavar="%", help="List pairs with so much in common.")] = 50,
    out: Annotated[
        Path | None, Option(metavar="FILE.html", help="A page that shows them side by side.")
    ] = None,
    force: options.Force = False,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """List the entries that look alike, as evidence for you to weigh.

    Example: arena contest similar --out similar.html
    """
    from arena.cli import output
    from arena.html.reports.similar import write_similar
    from arena.service.course.similar import SimilarRequest
    from arena.service.workspace import Workspace
    from arena.terminal.course import likenesses

    with Workspace(db) as workspace:
        found = write_similar(workspace, options.request(context, SimilarRequest))
    if as_json:
        output.show_json(found)
    else:
        output.show(likenesses(found))
