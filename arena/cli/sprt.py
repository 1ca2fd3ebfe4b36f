"""`arena sprt`"""

from dataclasses import replace
from enum import StrEnum
from typing import Annotated

import typer

from arena.cli import options


class Model(StrEnum):
    LOGISTIC = "logistic"
    NORMALIZED = "normalized"


def sprt(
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
    no_builtins: options.NoBuiltins = False,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    concurrency: options.Concurrency = options.CONCURRENCY,
    max_calls: options.MaxCalls = None,
    max_cost: options.MaxCost = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Play until it is clear whether a change made a bot stronger.

    Example: arena sprt new.py old.py --elo1 20
    """
    from arena.cli import output
    from arena.dashboards.sprt import document, judgement
    from engine.errors import UsageError
    from tournaments.ratings.sprt import Sprt

    test = Sprt(elo0, elo1, alpha, beta, model.value)
    if (new, old).count(None) != (0 if counts is None else 2):
        raise UsageError("Give two bots, NEW and OLD, or else --counts.")
    if counts is not None:
        if as_json:
            output.show_json(document(test, read_counts(counts)))
        else:
            output.show(judgement(test, read_counts(counts), "The new version"))
        return

    from arena.cli.running import Means, play
    from bots.loading.spec import parse_spec
    from tournaments.store import open_store
    from tournaments.schedule.terms import terms_for
    from tournaments.schedule.tournament import organise

    rules = options.read_game(game, preset, settings, deck, is_rated=True)
    if rules.is_cooperative:
        raise UsageError("This test is for duels. Compare the bots with: arena tournament run")
    sandbox = options.read_sandbox(isolation, memory, start_time, allow_network, no_builtins)
    loader, specs = options.loader_for(sandbox, db), [str(new), str(old)]
    if parse_spec(specs[0]).label == parse_spec(specs[1]).label:  # two files called bot.py
        specs = [f"new={new}", f"old={old}"]
    with output.bots_kept_quiet():
        tournament = organise(terms_for(rules, move_time), specs, deals, name, seed, loader)
    means = Means(workers, cluster, concurrency, max_calls, max_cost)
    means.check(tournament)
    with open_store(db, create=True) as store:
        play(store, store.create(replace(tournament, sprt=test)), means, None, db, as_json)


def read_counts(text: str) -> list[int]:
    from engine.errors import UsageError, quote

    words = text.strip("[] ").replace(",", " ").split()
    if len(words) != 5 or not all(word.isdecimal() and len(word) < 10 for word in words):
        raise UsageError(f"--counts takes five whole numbers, as 3,9,20,11,4, not {quote(text)}.")
    if not any(map(int, words)):
        raise UsageError("--counts needs at least one pair of games.")
    return [int(word) for word in words]
