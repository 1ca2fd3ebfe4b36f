"""The commands that run tournaments, and rate, amend and export their results."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from arena.api import Arena
from arena.cli import output
from arena.cli.commands import app, command, tournament
from arena.cli.config import SETTINGS, Config, is_overridden
from arena.cli.invocation import Invocation
from arena.requests.tournaments import GameListRequest
from engine.errors import ArenaError, UsageError
from engine.words import count

if TYPE_CHECKING:
    from arena.documents.tournaments.tournament import TournamentDocument

T = TypeVar("T")


@command(tournament, "run", Arena.run_tournament)
def run_tournament(run: Invocation, config: Config = None) -> None:
    """Play a tournament, store its games and rate the bots.

    Example: arena tournament run heuristic mcts:sims=100 my_bot.py --margin 25
    """
    context = run.context
    options = run.options
    if is_overridden(context, "rounds", by="format") and options["format"].casefold() != "swiss":
        del options["rounds"]
    for name, by in ("deals", "margin"), ("margin", "deals"):
        if is_overridden(context, name, by):
            del options[name]
    if is_overridden(context, "partner", by="seating"):
        if options["seating"].casefold() != "partner":
            del options["partner"]
    elif is_overridden(context, "seating", by="partner"):
        del options["seating"]
    options["set"] = [*context.meta.get(SETTINGS, []), *options.get("set", [])]
    show_results(run, follow(run, Arena.run_tournament))


@command(tournament, "list", Arena.tournaments)
def list_tournaments(run: Invocation) -> None:
    """List the stored tournaments.

    Example: arena tournament list --json
    """
    from arena.views.listings import tournaments_table

    found = run.call(Arena.tournaments)
    if found.tournaments or run.as_json:
        run.show(found, tournaments_table)
    else:
        output.tell("No tournaments yet. Start one with: arena tournament run")


@command(tournament, "show", Arena.tournament, Arena.tournament_games)
def show(
    run: Invocation,
    games: Annotated[bool, typer.Option("--games", help="List its games, with their ids.")] = False,
) -> None:
    """Show a tournament's standings.

    Example: arena tournament show mmoist-1 --anchor random=0
    """
    if not (games or "bot" in run.options or "result" in run.options):
        show_results(run, run.call(Arena.tournament))
    elif run.as_json:
        output.show_json(run.call(Arena.tournament_games))
    else:  # one at a time, since there may be millions
        from arena.service.tournaments.export import listed_games
        from arena.views.listings import game_line

        for game in listed_games(run.workspace, run.request(GameListRequest)):
            output.say(game_line(game))


@command(tournament, "compare", Arena.compare)
def compare(run: Invocation) -> None:
    """Compare two tournaments that had the same deals.

    Example: arena tournament compare silent talking
    """
    from arena.views.comparison import caveats, comparison_panels

    found = run.call(Arena.compare)
    if run.as_json:
        output.show_json(found)
        return
    for panel in comparison_panels(found):
        output.show(panel, "")
    for caveat in caveats(found):
        output.say(caveat)


@command(tournament, "watch", Arena.watch)
def watch(run: Invocation) -> None:
    """Follow a run from another terminal, until it ends.

    Example: arena tournament watch mmoist-1
    """
    from arena.terminal.tournaments.progress import TournamentMeter

    with TournamentMeter(output.console(stderr=True)) as meter:
        results = run.call(Arena.watch, on_progress=meter.follow)
    show_results(run, results)


@command(tournament, "resume", Arena.resume)
def resume(run: Invocation) -> None:
    """Play the rest of a tournament that was stopped.

    Example: arena tournament resume mmoist-1
    """
    show_results(run, follow(run, Arena.resume))


@command(tournament, "extend", Arena.extend)
def extend(run: Invocation) -> None:
    """Play more deals in a tournament, to narrow its intervals.

    Example: arena tournament extend mmoist-1 --margin 15
    """
    show_results(run, follow(run, Arena.extend))


@command(tournament, "add", Arena.add)
def add(run: Invocation) -> None:
    """Enter more bots, and play only their games.

    Example: arena tournament add week-1 latecomer
    """
    show_results(run, follow(run, Arena.add))


@command(tournament, "close", Arena.close_tournament)
def close(run: Invocation) -> None:
    """Reveal a tournament's seed, and end additions to it.

    Example: arena tournament close week-1
    """
    show_results(run, run.call(Arena.close_tournament))


@command(tournament, "delete", Arena.delete)
def delete(
    run: Invocation,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask at a terminal.")] = False,
) -> None:
    """Delete a tournament and its games.

    Example: arena tournament delete mmoist-1 --yes
    """
    from arena.service.tournaments.results import find_tournament

    name = run.options["name"]
    find_tournament(run.workspace, name)  # so that nobody is asked about a misspelt name
    if sys.stdin.isatty() and not yes:
        run.confirm(f"Delete {name} and all its games?")
    deletion = run.call(Arena.delete)
    run.show(deletion, f"Deleted {name} and its {count(deletion.games, 'game')}.")


@command(tournament, "replay", Arena.replay_forfeits)
def replay_forfeits(run: Invocation) -> None:
    """Play an entrant's forfeited games again, keeping the old ones.

    Example: arena tournament replay week-1 ada --reason "The machine was busy"
    """
    show_results(run, run.call(Arena.replay_forfeits))


@command(tournament, "exclude", Arena.exclude)
def exclude(run: Invocation) -> None:
    """Rate a finished tournament without an entrant, keeping its games.

    Example: arena tournament exclude week-1 ada --reason "Not their own work"
    """
    show_results(run, run.call(Arena.exclude))


@command(app, "leaderboard", Arena.leaderboard)
def leaderboard(run: Invocation) -> None:
    """Rate bots over all the stored games of a pool.

    A pool is the games played with the same rules, deck, clock and seating. The options choose
    among pools.

    Example: arena leaderboard --preset expansion --anchor random=0
    """
    from arena.terminal.tournaments.standings import leaderboard_dashboard

    board = run.call(Arena.leaderboard)
    if not (board.games or run.as_json):
        advice = "Play some with: arena tournament run"
        output.tell(f"No games of {board.pool_title} are stored. {advice}")
    run.show(board, leaderboard_dashboard)


@command(app, "sprt", Arena.sprt)
def sprt(run: Invocation) -> None:
    """Play until it is clear whether a change made a bot stronger.

    Given one file or folder, it compares that with the version that played before your edit.

    Example: arena sprt my_bot.py
    """
    from arena.documents.tournaments.tournament import SprtTournamentDocument
    from arena.terminal.tournaments.formats import drawn_section
    from arena.views.formats import judgement

    test = follow(run, Arena.sprt)
    if isinstance(test, SprtTournamentDocument):
        show_results(run, test)
    else:
        run.show(test, lambda test: drawn_section(judgement(test, "The new version")))


@command(app, "rate", Arena.rate, has_db=False)
def rate(run: Invocation) -> None:
    """Rate results from elsewhere.

    Example: arena rate results.csv --anchor Ada=1500
    """
    from arena.terminal.tournaments.standings import dashboard

    run.show(run.call(Arena.rate), lambda found: dashboard(run.options["file"].name, found))


@command(app, "export", Arena.export)
def export(run: Invocation) -> None:
    """Write a tournament's games as CSV, JSON Lines, or arrays to learn from.

    Example: arena export mmoist-1 --format jsonl --out games.jsonl
    """
    if run.as_json:
        if "format" in run.options:
            raise UsageError("Give --json or --format, not both.")
        run.options["format"] = "json"
    rows = run.call(Arena.export)
    if "out" not in run.options:
        rows.write(output.data_stream())


@command(app, "report", Arena.report)
def report(run: Invocation) -> None:
    """Write a tournament as one self-contained web page.

    Example: arena report mmoist-1 --out results.html
    """
    written = run.call(Arena.report)
    run.show(written, f"Wrote {written.report}.")


def follow(run: Invocation, method: Callable[..., T]) -> T:
    """Play a tournament with its standings shown meanwhile. If it stops, say how to go on."""
    from arena.terminal.tournaments.progress import TournamentMeter

    output.warn_if_slow()
    meter = TournamentMeter(output.console(stderr=True))
    try:
        with meter:
            result = run.call(method, on_progress=meter.follow)
    except KeyboardInterrupt:
        if meter.name:
            output.tell_stopped(how_to_go_on(run, meter.name))
        raise typer.Exit(130) from None
    except ArenaError as error:
        if meter.name:
            error.add_note(how_to_go_on(run, meter.name, error))
        raise
    if meter.name and (reason := getattr(result, "stop_reason", None)):
        output.tell(f"{output.with_flags(reason)} {how_to_go_on(run, meter.name)}")
    return result


def how_to_go_on(run: Invocation, name: str, error: ArenaError | None = None) -> str:
    from bots.llm.types import TimedOut

    longer = ["--timeout", "SECONDS"] if isinstance(error, TimedOut) else []
    kept = [each for each in ("adjust_luck", "allow_unconfined") if run.options.get(each)]
    resume = run.suggest("tournament", "resume", name, *map(output.flag_for, kept), *longer)
    return f"The games so far are stored. To go on: {resume}"


def show_results(run: Invocation, results: "TournamentDocument") -> None:
    from arena.terminal.tournaments.standings import tournament_dashboard

    run.show(results, tournament_dashboard)
    if run.as_json:
        return
    if results.seed is not None:
        print(f"\nSeed: {results.seed}\nSeed's hash: {results.seed_hash}")
    elif results.is_contest:
        print(f"\nSeed's hash: {results.seed_hash}")
