"""`arena tournament ...`"""

import sys
import time
from typing import Annotated

import typer

from arena.cli import completion, options
from arena.cli.config import SETTINGS, Config, is_overridden

app = typer.Typer(
    help="Run tournaments, and look after stored ones.",
    epilog="Example: arena tournament run heuristic random",
    no_args_is_help=True,
)

DEFAULT_DEALS = 50
WATCH_SECONDS = 0.5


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
    no_builtins: options.NoBuiltins = False,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    concurrency: options.Concurrency = options.CONCURRENCY,
    max_calls: options.MaxCalls = None,
    max_cost: options.MaxCost = None,
    anchor: options.Anchor = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Play a tournament, store its games and rate the bots.

    Example: arena tournament run heuristic mcts:sims=100 my_bot.py --deals 200
    """
    from arena.cli.output import bots_kept_quiet, tell
    from arena.cli.running import Means, play
    from arena.dashboards.style import duration
    from engine.errors import UsageError
    from tournaments.contest.field import estimate, field_of
    from tournaments.schedule.fixtures import game_count
    from tournaments.store import open_store
    from tournaments.schedule.terms import terms_for
    from tournaments.schedule.tournament import organise
    from tournaments.runner.workers import core_count

    settings = [*context.meta.get(SETTINGS, []), *(settings or [])]
    if form.casefold() != "swiss" and is_overridden(context, "rounds", by="form"):
        rounds = None
    if str(seating).casefold() != "partner" and is_overridden(context, "partners", by="seating"):
        partners = None
    if is_overridden(context, "seating", by="partners"):
        seating = None
    rules = options.read_game(game, preset, settings, deck, is_rated=True)
    sandbox = options.read_sandbox(isolation, memory, start_time, allow_network, no_builtins)
    loader, field = options.loader_for(sandbox, db), None
    if submitted:
        if sandbox is None:
            raise UsageError("Submitted bots always run isolated. Leave --isolation none out.")
        with open_store(db) as store:
            field = field_of(store.contest, rules)
        for remark in field.remarks:
            tell(remark)
    with bots_kept_quiet():
        terms = terms_for(rules, move_time, seating, partners or [], loader)
        entries = field.entries if field else []
        tournament = organise(terms, bots or [], deals, name, seed, loader, entries, form, rounds)
    held = options.read_anchor(anchor, tournament.terms, tournament.labels)
    if field:
        length = duration(max(1.0, estimate(tournament, field, workers or core_count())))
        tell(f"By the checks, the {game_count(tournament):,} games will take about {length}.")
    means = Means(workers, cluster, concurrency, max_calls, max_cost)
    means.check(tournament)
    with open_store(db, create=True) as store:
        play(store, store.create(tournament), means, held, db, as_json)


@app.command("list")
def list_(db: options.Db = None, as_json: options.Json = False) -> None:
    """List the stored tournaments.

    Example: arena tournament list --json
    """
    from arena.cli.output import show, show_json, tell
    from arena.dashboards import documents, listings
    from tournaments.store import open_store

    with open_store(db) as store:
        found = store.listings()
    if as_json:
        show_json({"tournaments": [documents.listing(each) for each in found]})
    elif found:
        show(listings.tournaments(found))
    else:
        tell("No tournaments yet. Start one with: arena tournament run")


@app.command()
def show(
    name: options.Name,
    games: Annotated[bool, typer.Option("--games", help="List its games, with their ids.")] = False,
    anchor: options.Anchor = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Show a tournament's standings.

    Example: arena tournament show mmoist-1 --anchor random=0
    """
    from arena.cli.output import show_json
    from arena.cli.running import report
    from arena.dashboards.listings import game_line
    from tournaments.files.csv_writer import exported_games
    from tournaments.store import open_store

    with open_store(db) as store:
        tournament = store.tournament(name)
        held = options.read_anchor(anchor, tournament.terms, tournament.labels)
        if not games:
            report(store, tournament, store.tally(tournament), held, as_json)
        elif as_json:
            keys, rows = (
                ("id", "bots", "scores", "forfeit", "forfeits"),
                exported_games(store, tournament),
            )
            show_json({"games": [{key: game[key] for key in keys} for game in rows]})
        else:
            for game in exported_games(store, tournament):
                print(game_line(game))


@app.command()
def watch(
    name: options.Name,
    anchor: options.Anchor = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Follow a run from another terminal, until it ends.

    Example: arena tournament watch mmoist-1
    """
    from arena.cli.output import console
    from arena.cli.running import report
    from arena.dashboards.progress import following
    from tournaments.store import open_store
    from tournaments.ratings.tally import Tally

    with open_store(db) as store:
        tournament = store.tournament(name)
        held = options.read_anchor(anchor, tournament.terms, tournament.labels)
        tally, last = Tally.of(tournament), 0
        with following(tournament, console(stderr=True)) as show_progress:
            time.sleep(WATCH_SECONDS)  # a run that has only just begun may not hold it yet
            while store.is_running(tournament):
                for number, outcome in store.outcomes_since(tournament, last):
                    tally.add(outcome)
                    last = number
                show_progress(tally)
                time.sleep(WATCH_SECONDS)
        tournament = store.tournament(name)
        report(store, tournament, store.tally(tournament), held, as_json)


@app.command()
def resume(
    name: options.Name,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    concurrency: options.Concurrency = options.CONCURRENCY,
    max_calls: options.MaxCalls = None,
    max_cost: options.MaxCost = None,
    anchor: options.Anchor = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Play the rest of a tournament that was stopped.

    Example: arena tournament resume mmoist-1
    """
    from arena.cli.running import Means, carry_on

    means = Means(workers, cluster, concurrency, max_calls, max_cost)
    carry_on(name, means, anchor, db, as_json)


@app.command()
def extend(
    name: options.Name,
    deals: Annotated[int, typer.Option(metavar="N", help="How many more for each pairing.")],
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    concurrency: options.Concurrency = options.CONCURRENCY,
    max_calls: options.MaxCalls = None,
    max_cost: options.MaxCost = None,
    anchor: options.Anchor = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Play more deals in a tournament, to narrow its intervals.

    Example: arena tournament extend mmoist-1 --deals 100
    """
    from arena.cli.running import Means, carry_on

    means = Means(workers, cluster, concurrency, max_calls, max_cost)
    carry_on(name, means, anchor, db, as_json, deals=deals)


@app.command()
def add(
    name: options.Name,
    bots: Annotated[list[str], typer.Argument(metavar="BOT...", help="The newcomers.")],
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    concurrency: options.Concurrency = options.CONCURRENCY,
    max_calls: options.MaxCalls = None,
    max_cost: options.MaxCost = None,
    anchor: options.Anchor = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Enter more bots, and play only their games.

    Example: arena tournament add week-1 latecomer
    """
    from arena.cli.running import Means, carry_on

    means = Means(workers, cluster, concurrency, max_calls, max_cost)
    carry_on(name, means, anchor, db, as_json, newcomers=bots)


@app.command()
def close(
    name: options.Name,
    anchor: options.Anchor = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Reveal a tournament's seed, and end additions to it.

    Example: arena tournament close week-1
    """
    from arena.cli.running import report, warn_if_unfinished
    from tournaments.store import open_store

    with open_store(db) as store:
        tournament = store.tournament(name)
        held = options.read_anchor(anchor, tournament.terms, tournament.labels)
        warn_if_unfinished(store, tournament)
        report(store, store.close(tournament), store.tally(tournament), held, as_json)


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
    from engine.words import count
    from tournaments.store import open_store

    with open_store(db) as store:
        store.tournament(name)
        if sys.stdin.isatty() and not yes:
            typer.confirm(f"Delete {name} and all its games?", abort=True, err=True)
        games = store.delete(name)
    if as_json:
        show_json({"deleted": name, "games": games})
    else:
        show(f"Deleted {name} and its {count(games, 'game')}.")
