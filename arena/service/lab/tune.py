"""Searches a bot's numeric options, and tests the best on fresh deals."""

import hashlib
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from arena.documents.lab.training import TuningDocument
from arena.requests.lab import TuningRequest
from arena.service.progress import Controls, Progress
from arena.service.workspace import Workspace
from bots.catalog import plain_player
from bots.isolation.hosts import Hosts
from bots.loading.blueprint import Blueprint
from bots.loading.loader import Loader
from engine.errors import BotFault, UsageError, quote
from engine.game import Game
from tournaments.ratings.judge import has_judge
from tournaments.runner.dispatcher import workers_for
from tournaments.runner.executors import start_executors
from tournaments.runner.run import check_playable
from tournaments.runner.spending import SpendingLedger, SpendingLimits
from tournaments.schedule.seeds import shown_seed
from tournaments.schedule.terms import terms_for
from tournaments.schedule.tournament import Tournament
from tournaments.training.optimiser import Optimiser, Optimum, Range
from tournaments.training.tuning import Tuning, with_options

MOST_OPTIONS = 20
LARGEST = 1e12  # of a range's ends


def tune_bot(workspace: Workspace, request: TuningRequest) -> TuningDocument:
    """Tune a bot, going on from where the same request was stopped, if it was."""
    controls = Controls.of(request)
    game = request.rated_rules()
    store = workspace.store.tunings
    tuning = checked_tuning(workspace, request, game)
    tournament = tuning.tournament
    essence = tournament.terms.key, [bot.identity for bot in tournament.entrants], tuning.optimiser
    key = hashlib.sha256(repr((*essence, request.games, request.seed)).encode()).hexdigest()
    if stored := store.find(key):
        tuning.tournament = replace(tournament, seed=stored[0])
        tuning.stages = stored[1]
        controls.on_notice(f"Going on from {tuning.games_played:,} games.")
    workers = workers_for(tournament.bots, request.workers)
    ledger = SpendingLedger(None)
    with start_executors(
        tournament, workers, request.cluster, ledger, has_judge(game)
    ) as executors:
        while not (tuning.is_done or controls.stop.is_set()):
            before = tuning.games_played
            for played in tuning.play_stage(executors, controls.stop):
                controls.on_progress(Progress(before + played, tuning.games_planned))
            store.save(key, tuning.tournament.seed, tuning.stages)
    document = document_of(tuning)
    if tuning.is_done:
        store.forget(key)
    return document


def checked_tuning(workspace: Workspace, request: TuningRequest, game: Game) -> Tuning:
    ranges = read_ranges(request.param)
    sandbox = request.sandbox()
    with Hosts(sandbox) as hosts:
        loader = Loader(hosts, workspace)
        specs = request.bot, *(request.against or [plain_player(game)])
        bots = tuple(loader.resolve_all(specs, game))
        if any(bot.model for bot in bots):
            raise UsageError("Tuning takes too many games for a language model. Use `arena exam`.")
        terms = terms_for(game, request.clock(), openings=request.openings)
        tournament = Tournament("", terms, bots, shown_seed(request.seed), 1, sandbox)
        check_playable(tournament, hosts, SpendingLimits(), request.cluster)
        try:
            now = loader.profile(bots[0], game).arguments
            ranges = [checked_range(each, bots[0], loader, game) for each in ranges]
            middles = {each.name: each.at(0.5) for each in ranges}
            loader.profile(with_options(bots[0], middles), game)  # since some exclude others
        except BotFault as fault:
            raise UsageError(f"{quote(bots[0].label)} {fault}.") from None
    workspace.keep_versions(loader.files_read, "a tuning")
    start = {
        each.name: value
        for each in ranges
        if isinstance(value := now.get(each.name), float) and math.isfinite(value)
    }
    return Tuning(tournament, Optimiser(ranges, start), request.games)


def read_ranges(given: Mapping[str, tuple[float, float]] | Sequence[str]) -> list[Range]:
    """Return the ranges. For now, one counts as whole if both of its ends are written so."""
    if isinstance(given, Mapping):
        given = [f"{name}={low}:{high}" for name, (low, high) in given.items()]
    if not 1 <= len(given) <= MOST_OPTIONS:
        raise UsageError(f"Give `param` for 1 to {MOST_OPTIONS} options, as NAME=LOW:HIGH.")
    ranges: dict[str, Range] = {}
    for text in given:
        parts = re.fullmatch(r"\s*([\w-]+)\s*=([^:]+):([^:]+)", text)
        low, high = map(read_number, parts.groups()[1:]) if parts else (math.nan, math.nan)
        if not (parts and abs(low) <= LARGEST and abs(high) <= LARGEST):
            raise UsageError(
                f"Write `param` as NAME=LOW:HIGH, such as greed=0:2, not {quote(text)}."
            )
        name = parts[1].replace("-", "_")
        if low >= high:
            raise UsageError(
                f"The range {quote(text)} is empty. Its low end must be below its high end."
            )
        if name in ranges:
            raise UsageError(f"The option {quote(name)} is given twice.")
        ranges[name] = Range(name, low, high, isinstance(low, int) and isinstance(high, int))
    return list(ranges.values())


def read_number(text: str) -> float:
    try:
        return int(text) if re.fullmatch(r"\s*[+-]?[0-9]+\s*", text) else float(text)
    except ValueError:
        return math.nan


def checked_range(given: Range, bot: Blueprint, loader: Loader, game: Game) -> Range:
    """Raise unless the bot takes both ends. The range is whole if it takes no fraction between."""
    for end in given.low, given.high:
        profile = loader.profile(with_options(bot, {given.name: end}), game)
    if isinstance(profile.arguments.get(given.name), str):  # as a program's options all are
        return given
    try:
        loader.profile(
            with_options(bot, {given.name: given.low + min(0.5, (given.high - given.low) / 2)}),
            game,
        )
    except UsageError:
        return given
    return Range(given.name, float(given.low), float(given.high), is_whole=False)


def document_of(tuning: Tuning) -> TuningDocument:
    bot, *others = tuning.tournament.entrants
    found = tuning.found() if tuning.stages else Optimum({}, {})
    new, old, gain = tuning.tested()
    return TuningDocument(
        bot=bot.label,
        against=[each.label for each in others],
        game=tuning.tournament.terms.setup.name,
        seed=tuning.tournament.seed,
        games=tuning.games_played,
        is_finished=tuning.is_done,
        best=found.best,
        importance=found.importance,
        spec=with_options(bot, found.best).spec,
        test_games=2 * gain.count * tuning.tournament.terms.players * len(others),
        score=new.value,
        given_score=old.value,
        gain=gain.value,
        margin=gain.margin,
        is_gain=tuning.is_done and round((gain.value or 0) - (gain.margin or 0), 7) > 0,
        forfeits=sum(stage["forfeits"] for stage in tuning.stages),
        forfeit=next((stage["forfeit"] for stage in tuning.stages if "forfeit" in stage), None),
    )
