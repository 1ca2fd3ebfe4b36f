"""`arena leaderboard`, `rate`, `export` and `report`"""

import io
import json
import sys
from contextlib import nullcontext
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli import options

if TYPE_CHECKING:
    from tournaments.store import Store
    from tournaments.schedule.tournament import Tournament


class Format(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"


def leaderboard(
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
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Rate bots over all the stored games of a pool.

    A pool is the games played with the same rules, deck, clock and seating. The options choose
    among pools.

    Example: arena leaderboard --preset expansion --anchor random=0
    """
    from arena.cli.output import bots_kept_quiet, show, show_json, tell
    from arena.dashboards import documents, listings
    from arena.dashboards.standings import dashboard
    from bots.isolation.sandbox import Sandbox
    from tournaments.ratings.pools import Request, choose_pool
    from tournaments.referee.referee import MOVE_TIME
    from tournaments.store import open_store
    from tournaments.schedule.terms import terms_for

    rules = options.read_game(game or options.DEFAULT_GAME, preset, settings, deck, is_rated=True)
    with bots_kept_quiet():
        wanted = terms_for(
            rules,
            MOVE_TIME if move_time is None else move_time,
            seating,
            partners or [],
            options.loader_for(Sandbox(), db),
        )
    named = game, preset or settings or deck, move_time, seating, partners
    request = Request(wanted, *map(bool, named))
    with open_store(db) as store:
        pools = store.pools.sizes()
        terms = choose_pool(request, [terms for terms, _ in pools])
        tally = store.pools.tally(terms)
    standings = tally.standings(options.read_anchor(anchor, terms, tally.labels))
    others = [pool for pool in pools if pool[0] != terms]
    if as_json:
        show_json(documents.leaderboard(standings, others))
        return
    if standings.games:
        show(dashboard("Leaderboard", standings))
    else:
        tell(f"No games of {terms} are stored. Play some with: arena tournament run")
    if others:
        show("", listings.other_pools(others))


def export(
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
        bool, typer.Option("--standings", help="The marks sheet: a row for each contestant.")
    ] = False,
    roster: options.Roster = None,
    bot: Annotated[
        str | None, typer.Option("--bot", metavar="NAME", help="One bot's own games and errors.")
    ] = None,
    calls: Annotated[
        bool, typer.Option("--calls", help="Language models' prompts and replies, as JSON Lines.")
    ] = False,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Write a tournament's games as CSV or JSON Lines.

    Example: arena export mmoist-1 --format jsonl --out games.jsonl
    """
    from engine.errors import UsageError
    from tournaments.contest.marks import marks, write_marks
    from tournaments.contest.roster import read_roster
    from tournaments.files.csv_writer import exported_games, write_csv
    from tournaments.store import open_store

    if as_json and form:
        raise UsageError("Give --json or --format, not both.")
    if standings and (bot or calls):
        raise UsageError("--standings is a sheet of its own. Leave --bot and --calls out.")
    ending = out.suffix.casefold() if out else ""
    if calls and (form == Format.CSV or ending == ".csv"):
        raise UsageError("Calls are written as JSON Lines, not as CSV.")
    if ending in (".xlsx", ".xls", ".ods", ".pdf", ".html"):
        raise UsageError(f"An export is no {ending} file. End --out with .csv or .jsonl.")
    if roster and not standings:
        raise UsageError("--roster is for the marks sheet. Add --standings.")
    students = read_roster(roster) if roster else []
    as_json = as_json or (not form and ending == ".json")
    is_lines = calls or form == Format.JSONL or (not form and ending == ".jsonl")
    with open_store(db) as store:
        tournament = store.tournament(name)
        only = None if bot is None else place_of(bot, tournament, store)
        rows, title = exported_games(store, tournament, only), "games"
        if standings:
            from arena.cli.running import warn_if_unfinished

            warn_if_unfinished(store, tournament)
            rows, title = marks(store, tournament, students), "standings"
        elif calls:
            label = None if only is None else tournament.labels[only]
            paid = store.calls.paid_by(tournament.id)
            rows, title = (call for call in paid if label in (None, call.get("bot"))), "calls"
        options.check_out(out, db, roster)
        if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8")  # a file's encoding, not the locale's
        opened = out.open("w", encoding="utf-8", newline="") if out else nullcontext(sys.stdout)
        with opened as file:
            if as_json:
                file.write(f'{{"{title}": [')
                for number, game in enumerate(rows):
                    file.write(f"{',' if number else ''}\n{json.dumps(game)}")
                file.write("\n]}\n")
            elif is_lines:
                for game in rows:
                    file.write(f"{json.dumps(game)}\n")
            elif standings:
                write_marks(rows, file)
            else:
                write_csv(store, tournament, file, only)


def place_of(bot: str, tournament: "Tournament", store: "Store") -> int:
    from engine.errors import UsageError, quote

    try:
        return tournament.place_of(bot)
    except UsageError:
        if known := store.contest.find(bot):  # rather than suggest another student
            raise UsageError(
                f"{quote(known.name)} did not play in {quote(tournament.name)}."
            ) from None
        raise


def rate(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="CSV: first, second, result, and maybe deal.")
    ],
    prior: Annotated[
        float, typer.Option(metavar="DEALS", help="Pseudo-deals for each player; 0 for none.")
    ] = 0.5,
    anchor: options.Anchor = None,
    as_json: options.Json = False,
) -> None:
    """Rate results from elsewhere.

    Example: arena rate results.csv --anchor Ada=1500
    """
    from arena.cli.output import show, show_json
    from arena.dashboards import documents
    from arena.dashboards.standings import dashboard
    from engine.errors import UsageError
    from tournaments.files.results_file import read_results

    if not 0 <= prior <= 1e6:
        raise UsageError(f"--prior is a number of pseudo-deals, from 0 up, not {prior}.")
    tally = read_results(file)
    standings = tally.standings(options.read_anchor(anchor, tally.terms, tally.labels), prior)
    if as_json:
        show_json(
            documents.standings(standings) | dict.fromkeys(("game", "rules_version", "move_time"))
        )
    else:
        show(dashboard(file.name, standings))


def report(
    name: options.Name,
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="The page to write.")],
    anchor: options.Anchor = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Write a tournament as one self-contained web page.

    Example: arena report mmoist-1 --out results.html
    """
    from arena.cli.output import show, show_json
    from arena.dashboards.style import text
    from arena.report.tournament import page
    from tournaments.store import open_store

    with open_store(db) as store:
        tournament = store.tournament(name)
        options.check_page(out, db)
        held = options.read_anchor(anchor, tournament.terms, tournament.labels)
        out.write_text(page(store, tournament, held), encoding="utf-8")
    if as_json:
        show_json({"report": str(out)})
    else:
        show(text(f"Wrote {out}."))
