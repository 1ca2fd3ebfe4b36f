"""`arena leaderboard`, `rate`, `export` and `report`"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from arena.cli import options


class Format(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"
    NPZ = "npz"


def leaderboard(
    context: typer.Context,
    game: options.AnyGame = None,
    preset: options.Preset = None,
    settings: options.Settings = None,
    deck: options.DeckPath = None,
    seating: options.Seating = None,
    partners: options.Partners = None,
    move_time: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="The pool's clock.")
    ] = None,
    anchor: options.Anchor = None,
    adjust_luck: options.AdjustLuck = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Rate bots over all the stored games of a pool.

    A pool is the games played with the same rules, deck, clock and seating. The options choose
    among pools.

    Example: arena leaderboard --preset expansion --anchor random=0
    """
    from arena.cli import output
    from arena.cli.tournaments.running import measuring
    from arena.service.tournaments import leaderboard as ratings
    from arena.service.workspace import Workspace

    request = options.request(context, ratings.LeaderboardRequest)
    with Workspace(db) as workspace, output.bots_kept_quiet(), measuring(adjust_luck) as controls:
        board = ratings.leaderboard(workspace, request, controls)
    if as_json:
        output.show_json(board)
        return

    from arena.terminal.tournaments.listings import other_pools
    from arena.terminal.tournaments.standings import dashboard

    if board.games:
        output.show(dashboard("Leaderboard", board))
    else:
        advice = "Play some with: arena tournament run"
        output.tell(f"No games of {board.pool_title} are stored. {advice}")
    if board.other_pools:
        output.show("", other_pools(board.other_pools))


def export(
    context: typer.Context,
    name: options.Name,
    form: Annotated[
        Format | None,
        typer.Option(
            "--format", case_sensitive=False, help="Of the file. [default: csv, or as --out ends]"
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The file to write. [default: standard output]"),
    ] = None,
    standings: Annotated[
        bool, typer.Option("--standings", help="The sheet of results: a row for each contestant.")
    ] = False,
    roster: options.Roster = None,
    bot: Annotated[
        str | None, typer.Option("--bot", metavar="NAME", help="One bot's own games and errors.")
    ] = None,
    aliases: Annotated[
        bool,
        typer.Option("--aliases", help="Show entries by their aliases, as --bot does unasked."),
    ] = False,
    real_names: Annotated[
        bool, typer.Option("--real-names", help="With --bot, name the other entries.")
    ] = False,
    force: options.Force = False,
    calls: Annotated[
        bool, typer.Option("--calls", help="Language models' prompts and replies, as JSON Lines.")
    ] = False,
    adjust_luck: options.AdjustLuck = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Write a tournament's games as CSV, JSON Lines, or arrays to learn from.

    Example: arena export mmoist-1 --format jsonl --out games.jsonl
    """
    from arena.cli.output import data_stream
    from arena.cli.tournaments.running import measuring
    from arena.service.tournaments import export as exports
    from arena.service.workspace import Workspace
    from engine.errors import UsageError

    if as_json and form:
        raise UsageError("Give --json or --format, not both.")
    request = options.request(context, exports.ExportRequest, format="json" if as_json else form)
    with Workspace(db) as workspace:
        with measuring(adjust_luck) as controls:
            rows = exports.export(workspace, request, controls)
        if out is None:
            rows.write(data_stream())


def rate(
    context: typer.Context,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A CSV file with a row for each game.")
    ],
    columns: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ROLE=HEADING,...",
            help="Which column is which, as winner=Victor,loser=Beaten. The other roles are first, "
            "second, result, first_score, second_score, draw and deal. "
            "[default: by their headings]",
        ),
    ] = None,
    no_first_move: Annotated[
        bool, typer.Option("--no-first-move", help="It means nothing who is listed first.")
    ] = False,
    prior: Annotated[
        float, typer.Option(metavar="DEALS", help="Pseudo-deals for each player; 0 for none.")
    ] = 0.5,
    anchor: options.Anchor = None,
    as_json: options.Json = False,
) -> None:
    """Rate results from elsewhere.

    Example: arena rate results.csv --anchor Ada=1500
    """
    from arena.cli import output
    from arena.service.tournaments.leaderboard import RateRequest, rate_file
    from arena.terminal.tournaments.standings import dashboard

    standings = rate_file(options.request(context, RateRequest))
    if as_json:
        output.show_json(standings)
    else:
        output.show(dashboard(file.name, standings))


def report(
    context: typer.Context,
    name: options.Name,
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="The page to write.")],
    force: options.Force = False,
    real_names: Annotated[
        bool, typer.Option("--real-names", help="Show entries' names and errors, and not aliases.")
    ] = False,
    since: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Show movement since this one, or none. [default: the last]"
        ),
    ] = None,
    anchor: options.Anchor = None,
    adjust_luck: options.AdjustLuck = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Write a tournament as one self-contained web page.

    Example: arena report mmoist-1 --out results.html
    """
    from arena.cli import output
    from arena.cli.tournaments.running import measuring
    from arena.html.reports.tournament import write_report
    from arena.service.tournaments.report import ReportRequest
    from arena.service.workspace import Workspace
    from arena.terminal.style import text

    with Workspace(db) as workspace, measuring(adjust_luck) as controls:
        written = write_report(workspace, options.request(context, ReportRequest), controls)
    if as_json:
        output.show_json(written)
    else:
        output.show(text(f"Wrote {out}."))
