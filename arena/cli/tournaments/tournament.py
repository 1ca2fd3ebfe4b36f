"""`arena tournament ...`"""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli import completion, options
from arena.cli.tournaments import appeals
from arena.cli.tournaments.config import SETTINGS, Config, is_overridden

if TYPE_CHECKING:
    from arena.service.workspace import Workspace

app = typer.Typer(
    help="Run tournaments, and look after stored ones.",
    epilog="Example: arena tournament run heuristic random",
    no_args_is_help=True,
)

app.add_typer(appeals.app)

DEFAULT_DEALS = 50


@app.command()
def run(
    context: typer.Context,
    bots: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[BOT]...",
            help="Each as [LABEL=]SOURCE[:KEY=VALUE,...]. [default: the built-in bots]",
            autocompletion=completion.bots,
        ),
    ] = None,
    submitted: Annotated[
        bool, typer.Option("--submitted", help="Enter every submitted bot's latest version too.")
    ] = False,
    game: options.GameName = options.DEFAULT_GAME,
    preset: options.Preset = None,
    settings: options.Settings = None,
    deck: options.DeckPath = None,
    deals: Annotated[
        int, typer.Option(metavar="N", help="Deals for each pairing; a duel plays each twice.")
    ] = DEFAULT_DEALS,
    form: Annotated[
        str,
        typer.Option(
            "--format", metavar="FORMAT", help="round-robin, gauntlet, swiss or knockout."
        ),
    ] = "round-robin",
    rounds: Annotated[
        int | None, typer.Option(metavar="N", help="Of a Swiss. [default: as a knockout's]")
    ] = None,
    config: Config = None,
    name: options.NewName = None,
    seed: options.Seed = None,
    seating: options.Seating = None,
    partners: options.Partners = None,
    move_time: options.MoveTime = options.MOVE_TIME,
    isolation: options.Isolation = options.Isolating.PROCESS,
    memory: options.Memory = None,
    start_time: options.StartTime = options.START_TIME,
    allow_network: options.AllowNetwork = False,
    allow_unconfined: options.AllowUnconfined = False,
    no_builtins: options.NoBuiltins = False,
    own_models: options.OwnModels = False,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    concurrency: options.Concurrency = options.CONCURRENCY,
    max_calls: options.MaxCalls = None,
    max_cost: options.MaxCost = None,
    reuse_replies: options.ReuseReplies = False,
    forfeit_cut_offs: options.ForfeitCutOffs = False,
    anchor: options.Anchor = None,
    adjust_luck: options.AdjustLuck = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Play a tournament, store its games and rate the bots.

    Example: arena tournament run heuristic mcts:sims=100 my_bot.py --deals 200
    """
    from arena.cli.tournaments.running import follow, show_results
    from arena.service.tournaments.run import TournamentRequest, run_tournament

    if form.casefold() != "swiss" and is_overridden(context, "rounds", by="form"):
        rounds = None
    if str(seating).casefold() != "partner" and is_overridden(context, "partners", by="seating"):
        partners = None
    if is_overridden(context, "seating", by="partners"):
        seating = None
    request = options.request(
        context,
        TournamentRequest,
        game=game if options.is_given(context, "game") else None,
        set=[*context.meta.get(SETTINGS, []), *(settings or [])],
        rounds=rounds,
        partner=partners,
        seating=seating,
    )
    show_results(follow(run_tournament, request, db), as_json)


@app.command("list")
def list_(db: options.Db = None, as_json: options.Json = False) -> None:
    """List the stored tournaments.

    Example: arena tournament list --json
    """
    from arena.cli import output
    from arena.service.tournaments.results import list_tournaments
    from arena.service.workspace import Workspace

    with Workspace(db) as workspace:
        found = list_tournaments(workspace)
    if as_json:
        output.show_json(found)
    elif found.tournaments:
        from arena.terminal.tournaments import listings

        output.show(listings.tournaments(found.tournaments))
    else:
        output.tell("No tournaments yet. Start one with: arena tournament run")


@app.command()
def show(
    context: typer.Context,
    name: options.Name,
    games: Annotated[bool, typer.Option("--games", help="List its games, with their ids.")] = False,
    bot: Annotated[
        str | None, typer.Option(metavar="NAME", help="List only this bot's games.")
    ] = None,
    result: Annotated[
        str | None,
        typer.Option(metavar="win|draw|loss|forfeit", help="List only the games that ended so."),
    ] = None,
    anchor: options.Anchor = None,
    adjust_luck: options.AdjustLuck = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Show a tournament's standings.

    Example: arena tournament show mmoist-1 --anchor random=0
    """
    from arena.cli.tournaments.running import measuring, show_results
    from arena.service.tournaments.results import ShowRequest, show_tournament
    from arena.service.workspace import Workspace

    request = options.request(context, ShowRequest)
    with Workspace(db) as workspace:
        if games or bot or result:
            list_games(workspace, context, as_json)
            return
        with measuring(adjust_luck) as controls:
            results = show_tournament(workspace, request, controls)
    show_results(results, as_json)


def list_games(workspace: "Workspace", context: typer.Context, as_json: bool) -> None:
    from arena.cli.output import show_json
    from arena.documents.tournaments.games import GameListDocument
    from arena.service.tournaments.export import GameListRequest, listed_games
    from arena.terminal.tournaments.listings import game_line

    games = listed_games(workspace, options.request(context, GameListRequest))
    if as_json:
        show_json(GameListDocument(games=list(games)))
    else:
        for game in games:
            print(game_line(game))


@app.command()
def watch(
    context: typer.Context,
    name: options.Name,
    anchor: options.Anchor = None,
    adjust_luck: options.AdjustLuck = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Follow a run from another terminal, until it ends.

    Example: arena tournament watch mmoist-1
    """
    from arena.cli.output import console, notify
    from arena.cli.tournaments.running import show_results
    from arena.service.progress import Controls
    from arena.service.tournaments.results import ShowRequest, watch_tournament
    from arena.service.workspace import Workspace
    from arena.terminal.progress import TournamentMeter

    request = options.request(context, ShowRequest)
    with Workspace(db) as workspace, TournamentMeter(console(stderr=True)) as meter:
        results = watch_tournament(workspace, request, Controls(meter.follow, notify))
    show_results(results, as_json)


@app.command()
def resume(
    context: typer.Context,
    name: options.Name,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    concurrency: options.Concurrency = options.CONCURRENCY,
    max_calls: options.MaxCalls = None,
    max_cost: options.MaxCost = None,
    reuse_replies: options.ReuseReplies = False,
    forfeit_cut_offs: options.ForfeitCutOffs = False,
    allow_unconfined: options.AllowUnconfined = False,
    anchor: options.Anchor = None,
    adjust_luck: options.AdjustLuck = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Play the rest of a tournament that was stopped.

    Example: arena tournament resume mmoist-1
    """
    from arena.cli.tournaments.running import follow, show_results
    from arena.service.tournaments.run import ResumeRequest, resume_tournament

    show_results(follow(resume_tournament, options.request(context, ResumeRequest), db), as_json)


@app.command()
def extend(
    context: typer.Context,
    name: options.Name,
    deals: Annotated[int, typer.Option(metavar="N", help="How many more for each pairing.")],
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    concurrency: options.Concurrency = options.CONCURRENCY,
    max_calls: options.MaxCalls = None,
    max_cost: options.MaxCost = None,
    reuse_replies: options.ReuseReplies = False,
    forfeit_cut_offs: options.ForfeitCutOffs = False,
    allow_unconfined: options.AllowUnconfined = False,
    anchor: options.Anchor = None,
    adjust_luck: options.AdjustLuck = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Play more deals in a tournament, to narrow its intervals.

    Example: arena tournament extend mmoist-1 --deals 100
    """
    from arena.cli.tournaments.running import follow, show_results
    from arena.service.tournaments.run import ExtendRequest, extend_tournament

    show_results(follow(extend_tournament, options.request(context, ExtendRequest), db), as_json)


@app.command()
def add(
    context: typer.Context,
    name: options.Name,
    bots: Annotated[list[str], typer.Argument(metavar="BOT...", help="The newcomers.")],
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    concurrency: options.Concurrency = options.CONCURRENCY,
    max_calls: options.MaxCalls = None,
    max_cost: options.MaxCost = None,
    reuse_replies: options.ReuseReplies = False,
    forfeit_cut_offs: options.ForfeitCutOffs = False,
    allow_unconfined: options.AllowUnconfined = False,
    anchor: options.Anchor = None,
    adjust_luck: options.AdjustLuck = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Enter more bots, and play only their games.

    Example: arena tournament add week-1 latecomer
    """
    from arena.cli.tournaments.running import follow, show_results
    from arena.service.tournaments.run import AddRequest, add_to_tournament

    show_results(follow(add_to_tournament, options.request(context, AddRequest), db), as_json)


@app.command()
def close(
    context: typer.Context,
    name: options.Name,
    anchor: options.Anchor = None,
    adjust_luck: options.AdjustLuck = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Reveal a tournament's seed, and end additions to it.

    Example: arena tournament close week-1
    """
    from arena.cli.tournaments.running import measuring, show_results
    from arena.service.tournaments.results import ShowRequest, close_tournament
    from arena.service.workspace import Workspace

    with Workspace(db) as workspace, measuring(adjust_luck) as controls:
        results = close_tournament(workspace, options.request(context, ShowRequest), controls)
    show_results(results, as_json)


@app.command()
def delete(
    name: options.Name,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask at a terminal.")] = False,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Delete a tournament and its games.

    Example: arena tournament delete mmoist-1 --yes
    """
    from arena.cli.output import show, show_json
    from arena.service.tournaments.results import delete_tournament, find_tournament
    from arena.service.workspace import Workspace
    from engine.words import count

    with Workspace(db) as workspace:
        find_tournament(workspace, name)  # so that nobody is asked about a misspelt name
        if sys.stdin.isatty() and not yes:
            typer.confirm(f"Delete {name} and all its games?", abort=True, err=True)
        deletion = delete_tournament(workspace, name)
    if as_json:
        show_json(deletion)
    else:
        show(f"Deleted {name} and its {count(deletion.games, 'game')}.")
