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
AnyBot = Annotated[
    str, typer.Argument(metavar="NAME", help="A bot's name, or NAME@2 for one submitted version.")
]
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
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Write a first bot, which already beats random.

    Example: arena bot new my_bot.py --game open-science
    """
    from arena.cli import output
    from arena.service.command_line import command
    from arena.service.lab.check import new_bot
    from arena.terminal.style import text

    starter = new_bot(path, game, force)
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
    allow_unconfined: options.AllowUnconfined = False,
    no_builtins: options.NoBuiltins = False,
    own_models: options.OwnModels = False,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Play a bot as a contest would, and report on it.

    Example: arena bot check my_bot.py
    """
    from arena.cli import output
    from arena.service.lab.check import CheckRequest, check_bot
    from arena.service.workspace import Workspace
    from arena.terminal.lab.check import checkup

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
    context: typer.Context,
    bot: BotSpec,
    case: Annotated[
        str,
        typer.Argument(
            metavar="CASE", help="A file from `arena bot check`, a game's id, or exported games."
        ),
    ],
    within: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="Which exported game. [default: a forfeit]")
    ] = None,
    move: Annotated[
        int | None, typer.Option(metavar="N", help="Meet this move, and not the forfeit.")
    ] = None,
    move_time: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="For exported games. [default: 1]")
    ] = None,
    pdb: Annotated[bool, typer.Option("--pdb", help="Stop as the decision begins.")] = False,
    allow_unconfined: options.AllowUnconfined = False,
    db: options.Db = None,
) -> None:
    """Meet a failed decision again. A file of your own runs unconfined.

    Example: arena bot debug my_bot.py arena-case-1x2y.json --pdb
    """
    from arena.cli import output
    from arena.cli.lab.debugging import replay
    from arena.service.lab.debug import DebugRequest, find_decision
    from arena.service.workspace import Workspace

    with Workspace(db) as workspace:
        decision = find_decision(workspace, options.request(context, DebugRequest), output.notify)
    raise typer.Exit(0 if replay(decision, pdb) else 1)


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
        bool, typer.Option("--each", help="Each path is a class's download: a folder or a zip.")
    ] = False,
    roster: options.Roster = None,
    deadline: Annotated[
        str | None,
        typer.Option(
            metavar="TIME", help="For a download that gives times. [default: the contest's]"
        ),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show whose each file is.")
    ] = False,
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
    allow_unconfined: options.AllowUnconfined = False,
    no_builtins: options.NoBuiltins = False,
    own_models: options.OwnModels = False,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Check entries, and store the good ones.

    Example: arena bot submit downloads --each --roster class.csv
    """
    from arena.cli import output
    from arena.documents.contest.entries import VerdictDocument
    from arena.service.contest.entries import submit as submissions
    from arena.service.workspace import Workspace
    from arena.terminal.contest.entries import verdict_line

    def announce(verdict: VerdictDocument) -> None:
        line = output.with_flags(verdict_line(verdict))
        print(line, file=sys.stderr if as_json else None, flush=True)

    request = options.request(context, submissions.SubmitRequest)
    with Workspace(db) as workspace:
        verdicts = submissions.submit(workspace, request, announce, output.notify)
    total = len(verdicts.entries)
    rejected = sum(verdict.status == "rejected" for verdict in verdicts.entries)
    if as_json:
        output.show_json(verdicts)
    elif dry_run:
        print(f"{total - rejected} matched, {rejected} rejected. Nothing was run or stored.")
    elif total > 1:
        print(f"{total - rejected} in, {rejected} rejected.")
    elif rejected and submissions.may_be_a_class_folder(request):
        output.tell("If that holds many students' entries, add --each.")
    raise typer.Exit(1 if rejected else 0)


@app.command("list")
def list_(db: options.Db = None, as_json: options.Json = False) -> None:
    """List the submitted bots.

    Example: arena bot list --db contest.db
    """
    from arena.cli import output
    from arena.service.contest.entries.versions import list_bots
    from arena.service.workspace import Workspace

    with Workspace(db) as workspace:
        found = list_bots(workspace)
    if as_json:
        output.show_json(found)
    elif found.bots:
        from arena.terminal.contest.entries import contestants

        output.show(contestants(found.bots))
    else:
        output.tell("No bots have been submitted yet. Add one with: arena bot submit PATH")


@app.command()
def show(name: AnyBot, db: options.Db = None, as_json: options.Json = False) -> None:
    """Show a bot's versions, ratings, record and output.

    Example: arena bot show ada
    """
    from arena.cli import output
    from arena.service.contest.entries.versions import show_bot
    from arena.service.workspace import Workspace
    from arena.terminal.contest.entries import bot_record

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
    from arena.service.contest.entries.versions import retire_bot
    from arena.service.workspace import Workspace
    from arena.terminal.style import text

    with Workspace(db) as workspace:
        retirement = retire_bot(workspace, name)
    if as_json:
        output.show_json(retirement)
    else:
        output.show(text(f"Retired {name}. Submitting a new version brings it back."))


@app.command()
def withdraw(
    entry: Annotated[str, typer.Argument(metavar="NAME@N", help="A version, such as ada@2.")],
    undo: Annotated[bool, typer.Option("--undo", help="Make it count again.")] = False,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Take back a version that was credited to the wrong person.

    Example: arena bot withdraw ada@2
    """
    from arena.cli import output
    from arena.service.contest.entries.versions import withdraw_version
    from arena.service.workspace import Workspace

    with Workspace(db) as workspace:
        bot = withdraw_version(workspace, entry, undo)
    now = f"Their entry is version {bot.version}." if bot.version else "They have no entry."
    output.show_either(bot, as_json, f"{'Restored' if undo else 'Withdrew'} {entry}. {now}")


@app.command()
def source(
    entry: Annotated[str, typer.Argument(metavar="NAME", help="A submitted bot, or a version.")],
    out: Annotated[Path, typer.Option("--out", metavar="FOLDER", help="The folder to write.")],
    force: options.Force = False,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Write out a submitted bot's files.

    Example: arena bot source ada@2 --out ada
    """
    from arena.cli import output
    from arena.service.contest.entries.versions import write_source
    from arena.service.workspace import Workspace
    from engine.words import count

    with Workspace(db) as workspace:
        written = write_source(workspace, entry, out, force)
    files = count(len(written.files), "file")
    output.show_either(written, as_json, f"Wrote {files} of {written.entry} to {written.folder}.")
