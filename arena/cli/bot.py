"""`arena bot ...`"""

import sys
from collections.abc import Callable
from functools import partial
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
    from arena.cli.output import command, show, show_json
    from arena.dashboards.style import text
    from arena.starters import write_starter
    from engine.catalog import game_class

    path = path if path.suffix == ".py" else path / "bot.py"
    write_starter(path, game_class(game).name)
    if as_json:
        show_json({"path": str(path), "game": game_class(game).name})
    else:
        show(text(f"Wrote {path}. Next: {command('bot', 'check', str(path), db=None)}"))


@app.command()
def check(
    bot: BotSpec,
    game: OwnGame = None,
    preset: options.Preset = None,
    settings: options.Settings = None,
    deck: options.DeckPath = None,
    deals: Annotated[int, typer.Option(min=1, metavar="N", help="With each built-in bot.")] = 10,
    seed: options.Seed = None,
    move_time: options.MoveTime = options.MOVE_TIME,
    isolation: options.Isolation = options.Isolating.PROCESS,
    memory: options.Memory = None,
    start_time: options.StartTime = options.START_TIME,
    allow_network: options.AllowNetwork = False,
    no_builtins: options.NoBuiltins = False,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Play a bot as a contest would, and report on it.

    Example: arena bot check my_bot.py
    """
    from arena.cli import output
    from arena.dashboards import checkup
    from bots.loading.loader import default_line_up
    from bots.loading.spec import parse_spec
    from tournaments.contest.check import Checker, load, own_game
    from tournaments.referee.referee import check_move_time
    from tournaments.schedule.seeds import secret_seed

    check_move_time(move_time)
    sandbox = options.read_sandbox(isolation, memory, start_time, allow_network, no_builtins)
    loader = options.loader_for(sandbox, db)
    with output.bots_kept_quiet():
        blueprint, profile = load(loader, loader.find(parse_spec(bot)), None)
        rules = options.read_game(game or own_game(profile), preset, settings, deck, is_rated=True)
        checker = Checker(loader, blueprint, profile, rules, move_time)
        report = checker.check(default_line_up(rules), deals, seed or secret_seed())
    replay = None
    if report.failure:
        case = str(report.failure.save())
        replay = output.command("bot", "debug", bot, case, db=db if blueprint.entry else None)
    if as_json:
        output.show_json(checkup.document(report, replay))
    else:
        output.show(checkup.checkup(report, sandbox))
        if replay:
            print(f"\nTo meet this decision again, in-process (add --pdb to step):\n  {replay}")
    raise typer.Exit(bool(report.failure))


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
    from bots.loading.spec import parse_spec
    from tournaments.contest.case import Case

    blueprint = options.loader_for(None, db).find(parse_spec(bot))
    raise typer.Exit(not replay(blueprint, Case.load(case), pdb))


@app.command()
def submit(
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
    game: OwnGame = None,
    preset: options.Preset = None,
    settings: options.Settings = None,
    deck: options.DeckPath = None,
    seed: options.Seed = None,
    move_time: options.MoveTime = options.MOVE_TIME,
    memory: options.Memory = None,
    start_time: options.StartTime = options.START_TIME,
    allow_network: options.AllowNetwork = False,
    no_builtins: options.NoBuiltins = False,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Check entries, and store the good ones.

    Example: arena bot submit downloads --each --roster class.csv
    """
    from arena.cli import output
    from arena.dashboards import contest
    from bots.loading.loader import Loader
    from engine.errors import UsageError
    from tournaments.contest.roster import read_roster
    from tournaments.contest.submit import Submitter, entries_in
    from tournaments.referee.referee import check_move_time
    from tournaments.schedule.seeds import secret_seed
    from tournaments.store import open_store

    check_move_time(move_time)
    paths = entries_in(paths) if each else paths
    if not paths or (name and len(paths) > 1):
        raise UsageError("--name is for a single entry." if paths else "The folder has no entries.")
    isolation = options.Isolating.PROCESS
    sandbox = options.read_sandbox(isolation, memory, start_time, allow_network, no_builtins)
    rules_for = partial(
        options.read_game, preset=preset, settings=settings, deck=deck, is_rated=True
    )
    if game or preset or settings or deck:
        game = game_with(game, rules_for)
    students = read_roster(roster) if roster else None
    verdicts = []
    with open_store(db, create=True) as store:
        desk = Submitter(
            store.contest, Loader(sandbox), game, rules_for, move_time, seed or secret_seed()
        )
        for verdict in desk.submit(paths, name, author, students):
            verdicts.append(verdict)
            print(contest.verdict_line(verdict), file=sys.stderr if as_json else None, flush=True)
    rejected = sum(verdict.status == "rejected" for verdict in verdicts)
    if as_json:
        output.show_json({"entries": [contest.verdict_document(each) for each in verdicts]})
    elif len(verdicts) > 1:
        print(f"{len(verdicts) - rejected} in, {rejected} rejected.")
    elif rejected and not each and paths[0].is_dir() and (roster or len(entries_in(paths)) > 5):
        output.tell("If that folder holds many students' entries, add --each.")
    raise typer.Exit(bool(rejected))


def game_with(named: str | None, rules_for: Callable[[str], object]) -> str | None:
    """The one game that the options fit, or None if several do. No entry is blamed for them."""
    from engine.catalog import game_names
    from engine.errors import ArenaError

    fitting, errors = [], []
    for name in [named] if named else game_names():
        try:
            rules_for(name)
            fitting.append(name)
        except ArenaError as error:
            errors.append(error)
    if not fitting:
        raise errors[0]
    return fitting[0] if len(fitting) == 1 else None


@app.command("list")
def list_(db: options.Db = None, as_json: options.Json = False) -> None:
    """List the submitted bots.

    Example: arena bot list --db contest.db
    """
    from arena.cli.output import show, show_json, tell
    from arena.dashboards import contest
    from tournaments.store import open_store

    with open_store(db) as store:
        people = store.contest.contestants()
    if as_json:
        show_json({"bots": [contest.contestant_document(each) for each in people]})
    elif people:
        show(contest.contestants(people))
    else:
        tell("No bots have been submitted yet. Add one with: arena bot submit PATH")


@app.command()
def show(name: Contestant, db: options.Db = None, as_json: options.Json = False) -> None:
    """Show a bot's versions, ratings, record and output.

    Example: arena bot show ada
    """
    from arena.cli import output
    from arena.dashboards import contest
    from tournaments.contest.dossier import dossier_of
    from tournaments.store import open_store

    with open_store(db) as store:
        dossier = dossier_of(store, name)
    if as_json:
        output.show_json(contest.dossier_document(dossier))
    else:
        output.show(contest.dossier(dossier))


@app.command()
def retire(name: Contestant, db: options.Db = None, as_json: options.Json = False) -> None:
    """Leave a bot out of later contests, keeping its results.

    Example: arena bot retire ada
    """
    from arena.cli import output
    from arena.dashboards.style import text
    from tournaments.store import open_store

    with open_store(db) as store:
        store.contest.retire(name)
    if as_json:
        output.show_json({"retired": name})
    else:
        output.show(text(f"Retired {name}. Submitting a new version brings it back."))
