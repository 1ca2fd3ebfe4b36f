"""`arena tournament replay` and `exclude`"""

from typing import Annotated

import typer

from arena.cli import options

app = typer.Typer()

Entrant = Annotated[str, typer.Argument(metavar="BOT", help="One of its entrants.")]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="Why, for the record.")]
By = Annotated[
    str | None, typer.Option("--by", metavar="TEXT", help="Who decided. [default: your login]")
]


@app.command()
def replay(
    context: typer.Context,
    name: options.Name,
    bot: Entrant,
    reason: Reason,
    by: By = None,
    workers: options.Workers = None,
    max_calls: options.MaxCalls = None,
    max_cost: options.MaxCost = None,
    reuse_replies: options.ReuseReplies = False,
    forfeit_cut_offs: options.ForfeitCutOffs = False,
    allow_unconfined: options.AllowUnconfined = False,
    adjust_luck: options.AdjustLuck = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Play an entrant's forfeited games again, keeping the old ones.

    Example: arena tournament replay week-1 ada --reason "The machine was busy"
    """
    from arena.cli.tournaments.running import show_results, with_meter
    from arena.service.tournaments.appeals import ReplayRequest, replay_forfeits
    from arena.service.workspace import Workspace

    with Workspace(db) as workspace, with_meter() as controls:
        results = replay_forfeits(workspace, options.request(context, ReplayRequest), controls)
    show_results(results, as_json)


@app.command()
def exclude(
    context: typer.Context,
    name: options.Name,
    bot: Entrant,
    reason: Reason,
    by: By = None,
    undo: Annotated[bool, typer.Option("--undo", help="Make its games count again.")] = False,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Rate a finished tournament without an entrant, keeping its games.

    Example: arena tournament exclude week-1 ada --reason "Not their own work"
    """
    from arena.cli.tournaments.running import show_results, with_meter
    from arena.service.tournaments.appeals import ExcludeRequest, exclude_entrant
    from arena.service.workspace import Workspace

    with Workspace(db) as workspace, with_meter() as controls:
        results = exclude_entrant(workspace, options.request(context, ExcludeRequest), controls)
    show_results(results, as_json)
