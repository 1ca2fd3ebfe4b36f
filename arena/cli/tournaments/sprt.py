"""`arena sprt`"""

from enum import StrEnum
from typing import Annotated

import typer

from arena.cli import options


class Model(StrEnum):
    LOGISTIC = "logistic"
    NORMALIZED = "normalized"


def sprt(
    context: typer.Context,
    new: Annotated[str | None, typer.Argument(metavar="NEW", help="The changed bot.")] = None,
    old: Annotated[str | None, typer.Argument(metavar="OLD", help="The bot to beat.")] = None,
    elo0: Annotated[float, typer.Option(metavar="ELO", help="The gain under H0.")] = 0.0,
    elo1: Annotated[float, typer.Option(metavar="ELO", help="The gain under H1.")] = 10.0,
    alpha: Annotated[float, typer.Option(metavar="RATE", help="Of a false H1.")] = 0.05,
    beta: Annotated[float, typer.Option(metavar="RATE", help="Of a false H0.")] = 0.05,
    model: Annotated[
        Model, typer.Option(case_sensitive=False, help="The scale of Elo.")
    ] = Model.LOGISTIC,
    counts: Annotated[
        str | None,
        typer.Option(metavar="A,B,C,D,E", help="Judge pairs played elsewhere, from 0 points to 2."),
    ] = None,
    deals: Annotated[int, typer.Option(metavar="N", help="The most to play.")] = 20_000,
    game: options.GameName = options.DEFAULT_GAME,
    preset: options.Preset = None,
    settings: options.Settings = None,
    deck: options.DeckPath = None,
    name: options.NewName = None,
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
    concurrency: options.Concurrency = options.CONCURRENCY,
    max_calls: options.MaxCalls = None,
    max_cost: options.MaxCost = None,
    reuse_replies: options.ReuseReplies = False,
    forfeit_cut_offs: options.ForfeitCutOffs = False,
    adjust_luck: options.AdjustLuck = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Play until it is clear whether a change made a bot stronger.

    Example: arena sprt new.py old.py --elo1 20
    """
    from arena.cli import output
    from arena.cli.tournaments.running import follow, show_results
    from arena.documents.tournaments.tournament import SprtTournamentDocument
    from arena.service.tournaments.sprt import SprtRequest, run_sprt
    from arena.terminal.tournaments.sprt import judgement

    test = follow(run_sprt, options.request(context, SprtRequest), db)
    if isinstance(test, SprtTournamentDocument):
        show_results(test, as_json)
    elif as_json:
        output.show_json(test)
    else:
        output.show(judgement(test, "The new version"))
