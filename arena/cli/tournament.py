"""`arena tournament ...`"""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli import options

if TYPE_CHECKING:
    from tournaments.spending import Limits
    from tournaments.standings import Standings
    from tournaments.store import Store
    from tournaments.tournament import Tournament

app = typer.Typer(help="Run tournaments, and look after stored ones.", no_args_is_help=True)

DEFAULT_DEALS = 50


@app.command(epilog="Example: arena tournament run heuristic mcts:sims=100 my_bot.py --deals 200")
def run(
    bots: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[BOT]...",
            help="Each as [LABEL=]SOURCE[:KEY=VALUE,...]. [default: the built-in bots]",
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
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="[default: the game's, numbered]")
    ] = None,
    seed: options.Seed = None,
    seating: options.Seating = None,
    partners: options.Partners = None,
    move_time: options.MoveTime = 1.0,
    isolation: options.Isolation = options.Isolating.PROCESS,
    memory: options.Memory = None,
    start_time: options.StartTime = 10.0,
    allow_network: options.AllowNetwork = False,
    no_builtins: options.NoBuiltins = False,
    workers: options.Workers = None,
    concurrency: options.Concurrency = 4,
    max_calls: options.MaxCalls = None,
    max_cost: options.MaxCost = None,
    anchor: options.Anchor = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Play a round robin, store its games and rate the bots."""
    from arena.cli.output import bots_kept_quiet, tell
    from arena.dashboards.style import duration
    from engine.errors import UsageError
    from tournaments.contest.field import estimate, field_of, is_guessable
    from tournaments.schedule import game_count
    from tournaments.store import open_store
    from tournaments.tournament import organise, terms_for
    from tournaments.workers import core_count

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
        tournament = organise(terms, bots or [], deals, name, seed, loader, entries)
    held = options.read_anchor(anchor, tournament.terms, tournament.labels)
    if tournament.is_contest and seed is not None and is_guessable(seed):
        tell("Warning: an entry could guess this seed, and know every card. Leave --seed out.")
    if field:
        length = duration(max(1.0, estimate(tournament, field, workers or core_count())))
        tell(f"By the checks, the {game_count(tournament):,} games will take about {length}.")
    limits = checked_limits(tournament, concurrency, max_calls, max_cost)
    with open_store(db, create=True) as store:
        play(store, store.create(tournament), workers, limits, held, db, as_json)


@app.command("list", epilog="Example: arena tournament list --json")
def list_(db: options.Db = None, as_json: options.Json = False) -> None:
    """List the stored tournaments."""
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


@app.command(epilog="Example: arena tournament show mmoist-1 --anchor random=0")
def show(
    name: options.Name,
    games: Annotated[bool, typer.Option("--games", help="List its games, with their ids.")] = False,
    anchor: options.Anchor = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Show a tournament's standings."""
    from arena.cli.output import show_json
    from arena.dashboards.listings import game_line
    from tournaments.export import exported_games
    from tournaments.store import open_store

    with open_store(db) as store:
        tournament = store.tournament(name)
        held = options.read_anchor(anchor, tournament.terms, tournament.labels)
        if not games:
            report(tournament, store.tally(tournament).standings(held), as_json)
        elif as_json:
            keys, rows = ("id", "bots", "scores", "forfeit"), exported_games(store, tournament)
            show_json({"games": [{key: game[key] for key in keys} for game in rows]})
        else:
            for game in exported_games(store, tournament):
                print(game_line(game))


@app.command(epilog="Example: arena tournament resume mmoist-1")
def resume(
    name: options.Name,
    workers: options.Workers = None,
    concurrency: options.Concurrency = 4,
    max_calls: options.MaxCalls = None,
    max_cost: options.MaxCost = None,
    anchor: options.Anchor = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Play the rest of a tournament that was stopped."""
    from tournaments.store import open_store

    with open_store(db) as store:
        tournament = store.tournament(name)
        held = options.read_anchor(anchor, tournament.terms, tournament.labels)
        limits = checked_limits(tournament, concurrency, max_calls, max_cost)
        play(store, tournament, workers, limits, held, db, as_json)


@app.command(epilog="Example: arena tournament extend mmoist-1 --deals 100")
def extend(
    name: options.Name,
    deals: Annotated[int, typer.Option(metavar="N", help="How many more for each pairing.")],
    workers: options.Workers = None,
    concurrency: options.Concurrency = 4,
    max_calls: options.MaxCalls = None,
    max_cost: options.MaxCost = None,
    anchor: options.Anchor = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Play more deals in a tournament, to narrow its intervals."""
    from arena.cli.output import bots_kept_quiet
    from tournaments.runner import check_playable
    from tournaments.store import open_store

    with open_store(db) as store:
        tournament = store.tournament(name)
        held = options.read_anchor(anchor, tournament.terms, tournament.labels)
        with bots_kept_quiet():
            check_playable(tournament)
        limits = checked_limits(tournament, concurrency, max_calls, max_cost)
        play(store, store.extend(tournament, deals), workers, limits, held, db, as_json)


@app.command(epilog="Example: arena tournament add week-1 latecomer")
def add(
    name: options.Name,
    bots: Annotated[list[str], typer.Argument(metavar="BOT...", help="The newcomers.")],
    workers: options.Workers = None,
    concurrency: options.Concurrency = 4,
    max_calls: options.MaxCalls = None,
    max_cost: options.MaxCost = None,
    anchor: options.Anchor = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Enter more bots, and play only their games."""
    from arena.cli.output import bots_kept_quiet
    from bots.loader import Loader
    from tournaments.runner import check_playable
    from tournaments.store import open_store
    from tournaments.tournament import with_newcomers

    with open_store(db) as store:
        tournament = store.tournament(name)
        with bots_kept_quiet():
            larger = with_newcomers(tournament, bots, Loader(tournament.sandbox, store.contest))
            check_playable(larger)
        held = options.read_anchor(anchor, larger.terms, larger.labels)
        limits = checked_limits(larger, concurrency, max_calls, max_cost)
        play(store, store.enlarge(tournament, larger), workers, limits, held, db, as_json)


@app.command(epilog="Example: arena tournament close week-1")
def close(name: options.Name, db: options.Db = None, as_json: options.Json = False) -> None:
    """Reveal a tournament's seed, and end additions to it."""
    from tournaments.store import open_store

    with open_store(db) as store:
        tournament = store.close(store.tournament(name))
        report(tournament, store.tally(tournament).standings(), as_json)


@app.command(epilog="Example: arena tournament delete mmoist-1 --yes")
def delete(
    name: options.Name,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask at a terminal.")] = False,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Delete a tournament and its games."""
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


def checked_limits(
    tournament: "Tournament", concurrency: int, calls: int | None, cost: float | None
) -> "Limits":
    """Before anything is stored, since a language model's server may refuse us."""
    from tournaments.spending import Limits, check_servers

    limits = Limits(concurrency, calls, cost)
    check_servers(tournament.bots, limits)
    return limits


def play(
    store: "Store",
    tournament: "Tournament",
    workers: int | None,
    limits: "Limits",
    anchor: tuple[str, float] | None,
    db: str | None,
    as_json: bool,
) -> None:
    from arena.cli import output
    from arena.dashboards.progress import following
    from bots.llm.talk import BudgetSpent
    from engine.catalog import departures
    from engine.errors import ArenaError
    from tournaments import runner
    from tournaments.schedule import game_count
    from tournaments.spending import estimate

    output.warn_if_slow()
    if tournament.is_contest:
        output.tell(f"The SHA-256 hash of the seed is {tournament.seed_hash}.")
    for sentence in departures(tournament.terms.setup):
        output.tell(sentence)
    if tournament.asks_models and (left := game_count(tournament) - store.tally(tournament).games):
        output.tell(estimate(tournament, left))
    resume = output.command("tournament", "resume", tournament.name, db=db)
    hint = f"The games so far are stored. To go on: {resume}"
    try:
        with output.bots_kept_quiet(), following(tournament, output.console(stderr=True)) as watch:
            tally = runner.run(store, tournament, workers, watch, limits)
    except BudgetSpent as stop:
        output.tell(f"{stop} {hint}")
        report(tournament, store.tally(tournament).standings(), as_json)
        return
    except KeyboardInterrupt:
        output.tell(f"Stopped. {hint}")
        raise typer.Exit(130) from None
    except ArenaError as error:
        error.add_note(hint)
        raise
    report(tournament, tally.standings(anchor), as_json)


def report(tournament: "Tournament", standings: "Standings", as_json: bool) -> None:
    from arena.cli.output import show, show_json
    from arena.dashboards import documents
    from arena.dashboards.standings import dashboard
    from tournaments.schedule import game_count

    if as_json:
        show_json(documents.tournament(tournament, standings))
    else:
        show(dashboard(tournament.name, standings, game_count(tournament)))
        if tournament.is_closed or tournament.is_contest:
            seed = f"Seed: {tournament.seed}\n" * tournament.is_closed
            print(f"\n{seed}Seed's hash: {tournament.seed_hash}")
