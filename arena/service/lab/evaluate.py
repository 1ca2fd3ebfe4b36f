"""Measures one bot against another on paired deals, and stores nothing."""

import hashlib
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from itertools import chain
from threading import Event

from arena.documents.tournaments.standings import EvaluationDocument
from arena.requests.lab import EvaluationRequest
from arena.requests.options import RunOptions
from arena.service.progress import Controls, Progress
from arena.service.tournaments.run import check_playable
from arena.service.workspace import Workspace
from bots.base import Bot
from bots.catalog import plain_player
from bots.isolation.hosts import Hosts
from bots.llm.types import BudgetSpent
from bots.loading.blueprint import Blueprint
from bots.loading.loader import Loader
from engine.game import Game
from tournaments.ratings.tally import Tally
from tournaments.record import PackedGame, distinct_names
from tournaments.runner.executors import play_here, start_executors
from tournaments.runner.spending import SpendingLedger
from tournaments.runner.workers import core_count
from tournaments.schedule.fixtures import fixtures, game_count, round_size
from tournaments.schedule.seeds import shown_seed
from tournaments.schedule.terms import terms_for
from tournaments.schedule.tournament import Tournament, check_deals

CLASS = "class"  # the kind of a blueprint that stands for a class in this process


def evaluate_bot(workspace: Workspace, request: EvaluationRequest) -> EvaluationDocument:
    """Play the games that a tournament of the two would. In a group's game, one is the partner."""
    controls = Controls.of(request)
    game = request.rated_rules()
    sandbox = request.sandbox()
    check_deals(request.deals)
    given = [request.bot, request.against or plain_player(game)]
    with Hosts(sandbox) as hosts:
        bots = [blueprint_of(each, game, Loader(hosts, workspace)) for each in given]
        labels = distinct_names([bot.label for bot in bots])
        bots = [replace(bot, label=label) for bot, label in zip(bots, labels, strict=True)]
        if game.is_cooperative and game.players > 1:
            entrants = bots[:1]
            partners = bots[1:]
            numbers = (0, -1)
        else:
            entrants = bots
            partners = []
            numbers = (0, 1)
        terms = terms_for(game, request.clock(), None, partners)
        seed = shown_seed(request.seed)
        tournament = Tournament("", terms, tuple(entrants), seed, request.deals, sandbox)
        from_specs = tuple(bot for bot in bots if bot.kind != CLASS)
        without_classes = replace(
            tournament, entrants=from_specs, terms=replace(terms, partners=())
        )
        check_playable(request, without_classes, hosts)
    classes = {n: each for n, each in zip(numbers, given, strict=True) if not isinstance(each, str)}

    tally = Tally.of(tournament, adjusts_luck=bool(request.adjust_luck))
    with closing(play_games(tournament, classes, request, controls.stop)) as batches:
        try:
            for batch in batches:
                for each in batch:
                    tally.add(each.summary)
                controls.on_progress(Progress(tally.games, game_count(tournament)))
        except BudgetSpent as error:
            controls.on_notice(str(error))
    row = next(row for row in tally.standings().rows if row.bot == labels[0])
    return EvaluationDocument(
        bot=labels[0],
        against=labels[1],
        game=game.name,
        seed=seed,
        deals=tally.games // round_size(tournament),
        games=row.games,
        score=row.mean_score,
        margin=row.score_margin,
        forfeits=row.forfeits,
        forfeit_reasons=row.forfeit_reasons,
        **row.model_dump(include={"adjusted_score", "adjusted_margin"}, exclude_unset=True),
    )


def blueprint_of(bot: str | type[Bot], game: Game, loader: Loader) -> Blueprint:
    """Return a blueprint. A class goes by its name, so that an edited one meets the same deals."""
    if isinstance(bot, str):
        return loader.resolve(bot, game)
    identity = hashlib.sha256(f"{CLASS}/{bot.__name__}".encode()).hexdigest()[:32]
    return Blueprint(bot.__name__, identity, CLASS, bot.__name__, "", ())


def play_games(
    tournament: Tournament, classes: dict[int, type[Bot]], options: RunOptions, stop: Event
) -> Generator[list[PackedGame], None, None]:
    games = chain.from_iterable(fixtures(tournament, n) for n in range(tournament.deals))
    ledger = SpendingLedger(None, limits=options.limits())
    total = game_count(tournament)
    measures_luck = bool(options.adjust_luck)
    if classes:
        yield from play_here(tournament, classes, games, ledger, measures_luck, stop)
        return
    workers = min(options.workers or core_count(), total)
    with start_executors(tournament, workers, options.cluster, ledger, measures_luck) as executors:
        yield from executors.play(games, total, stop)
