"""`arena bot ...`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from arena.cli import options

app = typer.Typer(
    help="Write, check and submit bots.",
    epilog="Example: arena bot new my_bot.py",
    no_args_is_help=True,
)

BotSpec = Annotated[str, typer.Argument(metavar="BOT", help="A path, or any other bot spec.")]
Contestant = Annotated[str, typer.Argument(metavar="NAME", help="A submitted bot's name.")]
CheckTime = Annotated[
    float, typer.Option(metavar="SECONDS", help="End a bot's trial games after this long.")
]
OwnGame = Annotated[
    str | None,
    typer.Option("--game", metavar="GAME", help="See `arena games`. [default: the bot's first]"),
]


@app.command()
def new(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="The file to write.")],
    game: options.GameName = options.DEFAULT_GAME,
    as_json: options.Json = False,
) -> None:
    """Write a first bot, which already beats random.

    Example: arena bot new my_bot.py --game open-science
    """
    from arena.cli import output
    from arena.dashboards.style import text
    from arena.service.checks import new_bot
    from arena.service.command_line import command

    starter = new_bot(path, game)
    if as_json:
        output.show_json(starter)
    else:
        output.show(text(f"Wrote {starter.path}. Next: {command('bot', 'check', starter.path)}"))


@app.command()
def check(
    context: typer.Context,
    bot: BotSpec,
    game: OwnGame = None,
    preset: options.Preset = None,
    settings: options.Settings = None,
    deck: options.DeckPath = None,
    deals: Annotated[int, typer.Option(min=1, metavar="N", help="With each built-in bot.")] = 10,
    seed: options.Seed = None,
    move_time: options.MoveTime = options.MOVE_TIME,
    check_time: CheckTime = 300.0,
    isolation: options.Isolation = options.Isolating.PROCESS,
    memory: options.Memory = None,
    start_time: options.StartTime = options.START_TIME,
    allow_network: options.AllowNetwork = False,
    no_builtins: options.NoBuiltins = False,
    own_models: options.OwnModels = False,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Play a bot as a contest would, and report on it.

    Example: arena bot check my_bot.py
    """
    from arena.cli import output
    from arena.dashboards.checkup import checkup
    from arena.service.checks import CheckRequest, check_bot
    from arena.service.workspace import Workspace

    request = options.request(context, CheckRequest)
    with Workspace(db) as workspace, output.bots_kept_quiet():
        report, document = check_bot(workspace, request, output.notify)
    if as_json:
        output.show_json(document)
    else:
        output.show(checkup(report))
        if document.failure:
            print("\nTo meet this decision again, in-process (add --pdb to step):")
            print(f"  {document.failure.replay}")
    raise typer.Exit(1 if document.failure else 0)


@app.command()
def debug(
    bot: BotSpec,
    case: Annotated[Path, typer.Argument(metavar="CASE", help="A file from `arena bot check`.")],
    pdb: Annotated[bool, typer.Option("--pdb", help="Stop as the decision begins.")] = False,
    db: options.Db = None,
) -> None:
    """Replay a failed decision in this process, unconfined.

    Example: arena bot debug my_bot.py arena-case-1x2y.json --pdb
    """
    from arena.cli.debugging import replay
    from arena.service.checks import find_case
    from arena.service.workspace import Workspace

    with Workspace(db) as workspace:
        blueprint, failure = find_case(workspace, bot, case)
    raise typer.Exit(0 if replay(blueprint, failure, pdb) else 1)


@app.command()
def submit(
    context: typer.Context,
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Each a .py file, a folder or a zip.")
    ],
    name: Annotated[
        str | None,
        typer.Option("--name", metavar="NAME", help="To enter it under. [default: the file's]"),
    ] = None,
    author: Annotated[
        str, typer.Option("--author", metavar="TEXT", help="Who wrote it.", show_default=False)
    ] = "",
    each: Annotated[
        bool, typer.Option("--each", help="Each path is a folder with one entry a student.")
    ] = False,
    roster: options.Roster = None,
    to: Annotated[
        str | None,
        typer.Option(
            "--to", metavar="URL", help="Upload to a site, with the token in ARENA_TOKEN."
        ),
    ] = None,
    game: OwnGame = None,
    preset: options.Preset = None,
    settings: options.Settings = None,
    deck: options.DeckPath = None,
    seed: options.Seed = None,
    move_time: options.MoveTime = options.MOVE_TIME,
    check_time: CheckTime = 60.0,
    memory: options.Memory = None,
    start_time: options.StartTime = options.START_TIME,
    allow_network: options.AllowNetwork = False,
    no_builtins: options.NoBuiltins = False,
    own_models: options.OwnModels = False,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Check entries, and store the good ones.

    Example: arena bot submit downloads --each --roster class.csv
    """
    from arena.cli import output
    from arena.dashboards.contest import verdict_line
    from arena.documents.contest import VerdictDocument
    from arena.service import submissions
    from arena.service.workspace import Workspace

    def announce(verdict: VerdictDocument) -> None:
        print(verdict_line(verdict), file=sys.stderr if as_json else None, flush=True)

    request = options.request(context, submissions.SubmitRequest)
    with Workspace(db) as workspace:
        verdicts = submissions.submit(workspace, request, announce, output.notify)
    total = len(verdicts.entries)
    rejected = sum(verdict.status == "rejected" for verdict in verdicts.entries)
    if as_json:
        output.show_json(verdicts)
    elif total > 1:
        print(f"{total - rejected} in, {rejected} rejected.")
    elif rejected and submissions.may_be_a_class_folder(request):
        output.tell("If that folder holds many students' entries, add --each.")
    raise typer.Exit(1 if rejected else 0)


@app.command("list")
def list_(db: options.Db = None, as_json: options.Json = False) -> None:
    """List the submitted bots.

    Example: arena bot list --db contest.db
    """
    from arena.cli import output
    from arena.service.contestants import list_bots
    from arena.service.workspace import Workspace

    with Workspace(db) as workspace:
        found = list_bots(workspace)
    if as_json:
        output.show_json(found)
    elif found.bots:
        from arena.dashboards.contest import contestants

        output.show(contestants(found.bots))
    else:
        output.tell("No bots have been submitted yet. Add one with: arena bot submit PATH")


@app.command()
def show(name: Contestant, db: options.Db = None, as_json: options.Json = False) -> None:
    """Show a bot's versions, ratings, record and output.

    Example: arena bot show ada
    """
    from arena.cli import output
    from arena.dashboards.contest import bot_record
    from arena.service.contestants import show_bot
    from arena.service.workspace import Workspace

    with Workspace(db) as workspace:
        bot = show_bot(workspace, name)
    if as_json:
        output.show_json(bot)
    else:
        output.show(bot_record(bot))


@app.command()
def retire(name: Contestant, db: options.Db = None, as_json: options.Json = False) -> None:
    """Leave a bot out of later contests, keeping its results.

    Example: arena bot retire ada
    """
    from arena.cli import output
    from arena.dashboards.style import text
    from arena.service.contestants import retire_bot
    from arena.service.workspace import Workspace

    with Workspace(db) as workspace:
        retirement = retire_bot(workspace, name)
    if as_json:
        output.show_json(retirement)
    else:
        output.show(text(f"Retired {name}. Submitting a new version brings it back."))
