"""`arena exam`"""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli import options


def exam(
    context: typer.Context,
    bot: Annotated[str | None, typer.Argument(metavar="BOT", help="The bot to examine.")] = None,
    against: Annotated[
        str | None, typer.Option(metavar="BOT", help="A second bot, to compare it with.")
    ] = None,
    size: Annotated[
        int | None,
        typer.Option(metavar="N", help="How many positions. [default: 100, or all of a file]"),
    ] = None,
    positions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Use positions that you made.")
    ] = None,
    make: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write fresh positions, and use those.")
    ] = None,
    force: options.Force = False,
    game: options.AnyGame = None,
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
    concurrency: options.Concurrency = options.CONCURRENCY,
    max_calls: options.MaxCalls = None,
    max_cost: options.MaxCost = None,
    reuse_replies: options.ReuseReplies = False,
    forfeit_cut_offs: options.ForfeitCutOffs = False,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Score a bot's choices in fixed positions.

    Example: arena exam eager.py --against heuristic
    """
    from arena.cli import output
    from arena.cli.tournaments.running import with_meter
    from arena.service.lab.exam import ExamRequest, run_exam
    from arena.service.workspace import Workspace
    from arena.terminal.lab.exam import exam_dashboard

    request = options.request(context, ExamRequest)
    with Workspace(db) as workspace, output.bots_kept_quiet(), with_meter() as controls:
        found = run_exam(workspace, request, controls)
    if found.stop_reason:
        output.notify(found.stop_reason)
    if as_json:
        output.show_json(found)
    else:
        output.show(exam_dashboard(found))
