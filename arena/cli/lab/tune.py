"""`arena tune`"""

from typing import Annotated

import typer

from arena.cli import options


def tune(
    context: typer.Context,
    bot: Annotated[str, typer.Argument(metavar="BOT", help="The bot, with any fixed options.")],
    param: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=LOW:HIGH", help="An option to search, and its range."),
    ] = None,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="BOT", help="An opponent, or a partner. [default: heuristic]"),
    ] = None,
    games: Annotated[int, typer.Option(metavar="N", help="The most to play, in all.")] = 6000,
    game: options.GameName = options.DEFAULT_GAME,
    preset: options.Preset = None,
    settings: options.Settings = None,
    deck: options.DeckPath = None,
    seed: options.Seed = None,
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
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Search a bot's numeric options, and test the best on fresh deals.

    Example: arena tune casual --param whims=0:1 --games 2000
    """
    from arena.cli import output
    from arena.cli.tournaments.running import silence_cluster, with_meter
    from arena.service.lab.tune import TuningRequest, tune_bot
    from arena.service.workspace import Workspace
    from arena.terminal.lab.tuning import tuning_dashboard
    from engine.words import printable

    request = options.request(context, TuningRequest)
    output.warn_if_slow()
    silence_cluster(request)
    try:
        with Workspace(db) as workspace, output.bots_kept_quiet(), with_meter() as controls:
            found = tune_bot(workspace, request, controls)
    except KeyboardInterrupt:
        output.tell("Stopped. The same command goes on from here.")
        raise typer.Exit(130) from None
    if as_json:
        output.show_json(found)
        return
    output.show(tuning_dashboard(found))
    verdict = "Enter it as" if found.is_gain else "That is no clear gain. The best guess was"
    print(printable(f"{verdict} {found.spec}"))
