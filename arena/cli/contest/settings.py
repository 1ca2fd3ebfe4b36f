"""`arena contest ...`"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from arena.cli import course, options

if TYPE_CHECKING:
    from arena.documents.contest.settings import ContestDocument, LadderDocument

app = typer.Typer(
    help="Host a contest with a live ladder, and mark a class.",
    epilog="Example: arena contest init",
    no_args_is_help=True,
)


def text(metavar: str, help: str) -> Any:
    return Option(metavar=metavar, help=help)


def switch(flags: str, help: str) -> Any:
    return Option(flags, help=help, show_default=False)


@app.command(
    "set",
    help="Change the contest's terms. The word none clears a text.\n\n"
    "Other rules, limits or house bots start the ladder afresh.\n\n"
    "Example: arena contest set --deadline now",
)
@app.command(
    "init",
    help="Make this database a contest, and store its terms.\n\n"
    'Example: arena contest init --deadline "2027-03-01 17:00 Europe/London"',
)
def set_terms(
    context: typer.Context,
    title: Annotated[str | None, text("TEXT", "Shown on the site.")] = None,
    deadline: Annotated[
        str | None, text("TIME", "The last moment for uploads: 2027-03-01 17:00, or now.")
    ] = None,
    time_zone: Annotated[str | None, text("ZONE", "Such as Europe/London.")] = None,
    uploads_a_day: Annotated[int | None, text("N", "For each entrant. [default: 25]")] = None,
    private: Annotated[
        bool | None, switch("--private/--public", "Who sees the ladder. [default: public]")
    ] = None,
    join_code: Annotated[str | None, text("CODE", "Lets whoever knows it make an account.")] = None,
    paused: Annotated[
        bool | None, switch("--paused/--not-paused", "Hold the games. Uploads are still checked.")
    ] = None,
    url: Annotated[
        str | None, Option("--url", metavar="URL", help="The site's public address, for links.")
    ] = None,
    game: options.AnyGame = None,
    preset: options.Preset = None,
    settings: options.Settings = None,
    deck: options.DeckPath = None,
    partners: options.Partners = None,
    house_bot: Annotated[
        list[str] | None, text("BOT", "A built-in bot for the ladder. [default: all]")
    ] = None,
    move_time: Annotated[float | None, text("SECONDS", "CPU time for a move. [default: 1]")] = None,
    start_time: Annotated[
        float | None, text("SECONDS", "For an entry to import and start. [default: 10]")
    ] = None,
    check_time: Annotated[
        float | None, text("SECONDS", "For an upload's trial games. [default: 60]")
    ] = None,
    memory: options.Memory = None,
    allow_network: Annotated[
        bool | None, switch("--allow-network/--no-network", "Let entries use the network.")
    ] = None,
    no_builtins: Annotated[
        bool | None, switch("--no-builtins/--builtins", "Bar the built-in bots and shipped models.")
    ] = None,
    own_models: Annotated[
        bool | None,
        switch("--own-models/--no-own-models", "Even so, let `ml` play an entry's own model."),
    ] = None,
    allow_unconfined: Annotated[
        bool | None,
        switch("--allow-unconfined/--confined", "Run entries even where they cannot be confined."),
    ] = None,
    llm_url: Annotated[
        str | None, text("URL", "The server for entries that ask a language model.")
    ] = None,
    llm_key_env: Annotated[str | None, text("NAME", "The variable that holds its key.")] = None,
    llm_model: Annotated[str | None, text("NAME", "The one model allowed. [default: any]")] = None,
    llm_calls: Annotated[int | None, text("N", "Each entrant's budget. [default: 2000]")] = None,
    against: options.Against = None,
    bands: options.Bands = None,
    points: options.Points = None,
    late_penalty: options.LatePenalty = None,
    rejected: options.Rejected = None,
    missing: options.Missing = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    from arena.cli import output
    from arena.service.command_line import command
    from arena.service.contest.settings import TermsRequest, init_contest, set_contest
    from arena.service.workspace import Workspace

    request = options.request(context, TermsRequest)
    with Workspace(db) as workspace:
        if context.info_name == "set":
            show_terms(set_contest(workspace, request, output.notify), as_json)
            return
        show_terms(init_contest(workspace, request), as_json)
    if not as_json:
        print(f"\nNext: {command('user', 'add', 'NAME', '--organiser', db=db)}")


@app.command()
def show(db: options.Db = None, as_json: options.Json = False) -> None:
    """Show the contest's terms.

    Example: arena contest show --json
    """
    from arena.service.contest.settings import show_contest
    from arena.service.workspace import Workspace

    with Workspace(db) as workspace:
        show_terms(show_contest(workspace), as_json)


@app.command()
def kit(
    out: Annotated[Path, Option("--out", metavar="PATH", help="A zip, or a folder.")] = Path(
        "starter-kit.zip"
    ),
    force: options.Force = False,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Write the starter kit: a first bot, with the contest's terms.

    Example: arena contest kit --out kit.zip
    """
    from arena.cli import output
    from arena.service.contest.kit import write_kit
    from arena.service.workspace import Workspace

    with Workspace(db) as workspace:
        written = write_kit(workspace, out, force)
    output.show_either(written, as_json, f"Wrote {written.kit}: {', '.join(written.files)}.")


@app.command()
def ladder(
    final: Annotated[bool, Option("--final", help="Show the final instead.")] = False,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Show the ladder, as the public sees it.

    Example: arena contest ladder
    """
    from arena.service.contest.ladder.standings import show_ladder
    from arena.service.workspace import Workspace

    with Workspace(db) as workspace:
        show_rungs(show_ladder(workspace, final), as_json)


@app.command()
def play(
    context: typer.Context,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Play the ladder until it rests, when no site is running.

    Example: arena contest play --workers 4
    """
    from arena.service.contest.ladder.daemon import play_ladder
    from arena.service.options import WorkerOptions

    show_rungs(follow(play_ladder, options.request(context, WorkerOptions), db), as_json)


@app.command()
def final(
    context: typer.Context,
    deals: Annotated[int, Option(metavar="N", help="For each pairing.")] = 20,
    cancel: Annotated[bool, Option("--cancel", help="Stop a final that has not ended.")] = False,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """After the deadline, play a round robin of the last entries on fresh deals.

    Example: arena contest final --deals 50
    """
    from arena.service.contest.ladder.daemon import hold_final
    from arena.service.contest.ladder.final import FinalRequest, cancel_final
    from arena.service.workspace import Workspace

    if cancel:
        with Workspace(db) as workspace:
            show_rungs(cancel_final(workspace), as_json)
        return
    show_rungs(follow(hold_final, options.request(context, FinalRequest), db), as_json)


@app.command()
def backup(
    out: Annotated[Path, typer.Argument(metavar="FILE", help="The SQLite file to write.")],
    force: options.Force = False,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Copy the whole database as it stands, even while the site runs.

    Example: arena contest backup monday.db
    """
    from arena.cli import output
    from arena.service.contest import backups
    from arena.service.workspace import Workspace

    with Workspace(db) as workspace:
        written = backups.backup(workspace, out, force)
    output.show_either(written, as_json, f"Wrote {written.backup}. It holds secrets: keep it safe.")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A backup.")],
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Put a backup in the database's place, and keep a copy of what it replaces.

    Example: arena contest restore monday.db
    """
    from arena.cli import output
    from arena.service.contest import backups
    from arena.service.workspace import Workspace

    with Workspace(db) as workspace:
        done = backups.restore(workspace, file)
    kept = f" What it replaced is kept at {done.previous}" if done.previous else ""
    output.show_either(done, as_json, f"Restored {done.restored}.{kept}")


app.add_typer(course.app)


def follow(
    use_case: Callable[..., "LadderDocument"], request: object, db: str | None
) -> "LadderDocument":
    from arena.cli import output
    from arena.cli.tournaments.running import with_meter
    from arena.service.workspace import Workspace

    output.warn_if_slow()
    try:
        with Workspace(db) as workspace, with_meter() as controls:
            return use_case(workspace, request, controls)
    except KeyboardInterrupt:
        output.tell("Stopped. The games so far are stored, and the same command goes on.")
        raise typer.Exit(130) from None


def show_terms(contest: "ContestDocument", as_json: bool) -> None:
    from arena.cli import output
    from arena.terminal.contest.settings import terms

    if as_json:
        output.show_json(contest)
    else:
        output.show(terms(contest))


def show_rungs(standings: "LadderDocument", as_json: bool) -> None:
    from arena.cli import output
    from arena.terminal.contest.settings import rungs

    if as_json:
        output.show_json(standings)
    else:
        output.show(rungs(standings))
