"""Measures one bot against another on paired deals, and stores nothing."""

import hashlib
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from itertools import chain
from threading import Event

from arena.documents.rules import rules_fields
from arena.documents.tournaments.standings import EvaluationDocument
from arena.requests.lab import EvaluationRequest
from arena.requests.options import RunOptions
from arena.service.progress import Controls, Progress
from arena.service.tournaments.provenance import fields_of, provenance
from arena.service.tournaments.run import check_playable
from arena.service.workspace import Workspace
from bots.catalog import plain_player
from bots.isolation.hosts import Hosts
from bots.llm.types import BudgetSpent
from bots.loading.blueprint import Blueprint
from bots.loading.loader import Loader
from bots.loading.objects import OBJECT
from tournaments.ratings.tally import Tally
from tournaments.record import PackedGame, distinct_names
from tournaments.runner.dispatcher import workers_for
from tournaments.runner.executors import start_executors
from tournaments.runner.spending import SpendingLedger
from tournaments.schedule.fixtures import fixtures, game_count, round_size
from tournaments.schedule.seeds import shown_seed
from tournaments.schedule.terms import terms_for
from tournaments.schedule.tournament import Tournament, check_deals


def evaluate_bot(workspace: Workspace, request: EvaluationRequest) -> EvaluationDocument:
    """Play the games that a tournament of the two would. In a group's game, one is the partner."""
    controls = Controls.of(request)
    game = request.rated_rules()
    sandbox = request.sandbox()
    check_deals(request.deals)
    given = [request.bot, request.against or plain_player(game)]
    with Hosts(sandbox) as hosts:
        bots = [Loader(hosts, workspace).resolve(each, game) for each in given]
        labels = distinct_names([bot.label for bot in bots])
        named = [replace(bot, label=label) for bot, label in zip(bots, labels, strict=True)]
        bots = [on_its_names_deals(bot) for bot in named]
        if game.is_cooperative and game.players > 1:
            entrants = bots[:1]
            partners = bots[1:]
        else:
            entrants = bots
            partners = []
        terms = terms_for(game, request.clock(), None, partners, request.openings)
        seed = shown_seed(request.seed)
        tournament = Tournament("", terms, tuple(entrants), seed, request.deals, sandbox)
        check_playable(request, tournament, hosts)

    tally = Tally.of(tournament, adjusts_luck=bool(request.adjust_luck))
    with closing(play_games(tournament, request, controls.stop)) as batches:
        try:
            for batch in batches:
                for each in batch:
                    tally.add(each.summary)
                controls.on_progress(Progress(tally.games, game_count(tournament)))
        except BudgetSpent as error:
            controls.on_notice(str(error))
    standings = tally.standings()
    repeats = {"repeated_games": standings.repeated_games} if standings.repeated_games else {}
    row = next(row for row in standings.rows if row.bot == labels[0])
    return EvaluationDocument(
        bot=labels[0],
        against=labels[1],
        **rules_fields(game.setup),
        **fields_of(provenance(workspace, game.setup, named)),
        seed=seed,
        deals=tally.games // round_size(tournament),
        games=row.games,
        score=row.mean_score,
        margin=row.score_margin,
        forfeits=row.forfeits,
        forfeit_reasons=row.forfeit_reasons,
        **row.model_dump(include={"adjusted_score", "adjusted_margin"}, exclude_unset=True),
    ).changed(**repeats)


def on_its_names_deals(bot: Blueprint) -> Blueprint:
    """A class or an instance goes by its name, so that an edited one meets the same deals."""
    if bot.kind != OBJECT:
        return bot
    return replace(bot, identity=hashlib.sha256(f"class/{bot.source}".encode()).hexdigest()[:32])


def play_games(
    tournament: Tournament, options: RunOptions, stop: Event
) -> Generator[list[PackedGame], None, None]:
    games = chain.from_iterable(fixtures(tournament, n) for n in range(tournament.deals))
    ledger = SpendingLedger(None, limits=options.limits())
    total = game_count(tournament)
    measures_luck = bool(options.adjust_luck)
    workers = min(workers_for(tournament.bots, options.workers), total)
    with start_executors(tournament, workers, options.cluster, ledger, measures_luck) as executors:
        yield from executors.play(games, total, stop)
