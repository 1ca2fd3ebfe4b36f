"""`arena balance`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli import completion, options

if TYPE_CHECKING:
    from engine.game import Game
    from tournaments.analysis.balance.experiment import Experiment
    from tournaments.analysis.balance.scores import Scores

MOST_VALUES = 12


def balance(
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
    move_time: options.MoveTime = options.MOVE_TIME,
    isolation: options.Isolation = options.Isolating.PROCESS,
    memory: options.Memory = None,
    start_time: options.StartTime = options.START_TIME,
    allow_network: options.AllowNetwork = False,
    workers: options.Workers = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Play-test a game's cards and numbers, thousands of times.

    Example: arena balance --deck mine.toml --against standard
    """
    from arena.cli import output
    from arena.dashboards.balance.document import document
    from arena.dashboards.balance.terminal import dashboard
    from engine.errors import UsageError
    from engine.options import find_option
    from tournaments.analysis.balance.experiment import plan, versions_of
    from tournaments.analysis.balance.results import Results
    from tournaments.schedule.seeds import shown_seed

    if against is not None and sweep is not None:
        raise UsageError("Give --against or --sweep, not both.")
    swept, games = None, [options.read_game(game, preset, settings, deck, is_rated=True)]
    if against is not None:
        games.insert(0, read_against(against, games[0], preset, settings))
    if sweep is not None:
        swept, changes = read_sweep(sweep, games[0])
        if swept in (
            find_option(games[0].known_options, key).name for key in options.read_settings(settings)
        ):
            raise UsageError(f"Give {swept} to --set or to --sweep, not both.")
        games = [
            options.read_game(game, preset, [*(settings or []), change], deck, is_rated=True)
            for change in changes
        ]
    options.check_page(out, db, deck, against)
    sandbox = options.read_sandbox(isolation, memory, start_time, allow_network)
    with output.bots_kept_quiet():
        loader, versions = options.loader_for(sandbox, db), versions_of(games, swept)
        experiment = plan(versions, bots or [], deals, shown_seed(seed), move_time, loader, swept)
    output.warn_if_slow()
    results = Results(experiment, play(experiment, workers))
    if as_json:
        output.show_json(document(results))
    else:
        output.show(dashboard(results, output.console().options.ascii_only))
    if out:
        from arena.report.balance import page

        out.write_text(page(results), encoding="utf-8")
        output.tell(f"Wrote {out}.")
    raise typer.Exit(130 if results.deals < deals else 0)


def play(experiment: "Experiment", workers: int | None) -> list[list["Scores"]]:
    """After Ctrl-C, the deals played so far."""
    from arena.cli.output import console
    from arena.dashboards.progress import counting
    from tournaments.analysis.balance.experiment import run
    from tournaments.runner.workers import core_count

    batches, deals = [], 0
    try:
        with counting(experiment.games_in(experiment.deals), console(stderr=True)) as watch:
            for batch in run(experiment, workers or core_count()):
                batches.append(batch)
                deals += len(batch[0].length)
                watch(experiment.games_in(deals))
    except KeyboardInterrupt:
        if deals < 2:
            raise typer.Exit(130) from None
    return batches


def read_against(text: str, game: "Game", preset: str | None, settings: list[str] | None) -> "Game":
    import os

    from engine.errors import UsageError, quote, suggest

    if text.strip().casefold() in game.presets:
        return options.read_game(game.name, text, None, None, is_rated=True)
    if not text or not os.path.exists(Path(text).expanduser()):  # noqa: PTH110  (never raises)
        raise UsageError(
            f"--against takes a preset or a deck's file, and {quote(text)} is neither. "
            f"{suggest(text, game.presets)}"
        )
    return options.read_game(game.name, preset, settings, Path(text), is_rated=True)


def read_sweep(text: str, game: "Game") -> tuple[str, list[str]]:
    """The option's name, and each value as --set would take it."""
    from engine.errors import UsageError, quote
    from engine.options import find_option, show

    name, _, listed = text.partition("=")
    words = listed.replace(",", " ").replace(";", " ").split()
    if not words:
        raise UsageError(f"Write --sweep as KEY=A,B,..., with no spaces, not {quote(text)}.")
    option = find_option(game.known_options, name)
    values = dict.fromkeys(map(option.read, words))
    if not 2 <= len(values) <= MOST_VALUES:
        raise UsageError(f"--sweep takes 2 to {MOST_VALUES} different values, not {len(values)}.")
    return option.name, [f"{option.name}={show(value)}" for value in values]
