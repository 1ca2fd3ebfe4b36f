"""`arena balance`"""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli import completion, options


def balance(
    context: typer.Context,
    game: options.GameName = options.DEFAULT_GAME,
    preset: options.Preset = None,
    settings: options.Settings = None,
    deck: options.DeckPath = None,
    bots: Annotated[
        list[str] | None,
        typer.Option(
            "--bot",
            metavar="BOT",
            help="Repeat it to see if skill pays. [default: heuristic]",
            autocompletion=completion.bots,
        ),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="PRESET_OR_DECK",
            help="Compare with a preset as it ships, or with another deck under the same options.",
            autocompletion=completion.presets,
        ),
    ] = None,
    sweep: Annotated[
        str | None, typer.Option(metavar="KEY=A,B,...", help="Compare values of one option.")
    ] = None,
    deals: Annotated[int, typer.Option(metavar="N", help="For each version and bot.")] = 4000,
    seed: options.Seed = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write it as a web page.")
    ] = None,
    force: options.Force = False,
    move_time: options.MoveTime = options.MOVE_TIME,
    isolation: options.Isolation = options.Isolating.PROCESS,
    memory: options.Memory = None,
    start_time: options.StartTime = options.START_TIME,
    allow_network: options.AllowNetwork = False,
    allow_unconfined: options.AllowUnconfined = False,
    workers: options.Workers = None,
    adjust_luck: options.AdjustLuck = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Play-test a game's cards and numbers, thousands of times.

    Example: arena balance --deck mine.toml --against standard
    """
    from arena.cli import output
    from arena.documents.lab.balance import BalanceDocument
    from arena.service.lab.balance import BalanceRequest, PlayTest
    from arena.service.progress import Controls
    from arena.service.workspace import Workspace
    from arena.terminal.lab.balance import dashboard
    from arena.terminal.progress import Meter

    with Workspace(db) as workspace, output.bots_kept_quiet():
        test = PlayTest(workspace, options.request(context, BalanceRequest))
    output.warn_if_slow()
    try:
        with Meter(output.console(stderr=True)) as meter:
            test.play(Controls(on_progress=meter.show))
    except KeyboardInterrupt:  # the deals so far are still worth showing
        if not test.has_results:
            raise typer.Exit(130) from None
    results = test.results()
    if as_json:
        output.show_json(BalanceDocument.of(results))
    else:
        output.show(dashboard(results, output.console().options.ascii_only))
    if out:
        from arena.html.reports.balance import write_page

        write_page(results, out)
        output.tell(f"Wrote {out}.")
    raise typer.Exit(130 if results.deals < deals else 0)
