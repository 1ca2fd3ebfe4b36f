"""Play-tests a game's cards and numbers."""

import os
from contextlib import closing
from pathlib import Path

from arena.requests.lab import BalanceRequest
from arena.requests.options import RulesOptions
from arena.service.files import check_page
from arena.service.progress import Controls, Progress
from arena.service.workspace import Workspace
from bots.isolation.hosts import Hosts
from bots.loading.loader import Loader
from engine.catalog import deck_path
from engine.errors import ArenaError, UsageError, quote, suggest
from engine.game import Game
from engine.options import find_option
from tournaments.analysis.balance.experiment import plan, run, versions_of
from tournaments.analysis.balance.results import Results
from tournaments.analysis.balance.scores import Scores
from tournaments.runner.dispatcher import workers_for
from tournaments.schedule.seeds import shown_seed

MOST_VALUES = 12


class NothingToShow(ArenaError):
    """A play-test was stopped too soon."""


def play_test(workspace: Workspace, request: BalanceRequest) -> Results:
    """Play an experiment. If it is stopped, return the results so far."""
    swept, games = games_to_compare(request)
    if request.out:
        against = request.against if isinstance(request.against, str) else None
        check_page(workspace, request.out, request.force, request.deck, against)
    with Hosts(request.sandbox()) as hosts:
        experiment = plan(
            versions_of(games, swept),
            request.bot,
            deals=request.deals,
            seed=shown_seed(request.seed),
            clock=request.clock(),
            loader=Loader(hosts, workspace),
            sandbox=hosts.sandbox,
            swept=swept,
            adjusts_luck=bool(request.adjust_luck),
            openings=request.openings,
        )
    controls = Controls.of(request)
    scheduled = experiment.games_in(request.deals)
    played: list[list[Scores]] = []
    deals = 0
    workers = workers_for(experiment.bots, request.workers)
    with closing(run(experiment, workers, controls.stop)) as batches:
        for batch in batches:
            played.append(batch)
            deals += len(batch[0].length)
            controls.on_progress(Progress(experiment.games_in(deals), scheduled))
    if deals < 2:
        raise NothingToShow("The play-test was stopped before it had anything to show.")
    return Results(experiment, played)


def games_to_compare(request: BalanceRequest) -> tuple[str | None, list[Game]]:
    """Return the option that is swept, if one is, and each version of the rules."""
    if request.against is not None and request.sweep is not None:
        raise UsageError("Give `against` or `sweep`, not both.")
    game = request.rated_rules()
    if request.sweep is not None:
        return swept_games(request, request.sweep, game)
    if request.against is None:
        return None, [game]
    return None, [game_against(request, request.against, game), game]


def game_against(request: BalanceRequest, against: str | Game, game: Game) -> Game:
    if isinstance(against, Game):
        if against.name != game.name:
            raise UsageError(f"{game.title} cannot be compared with {against.title}.")
        return against
    if against.strip().casefold() in game.presets:
        return RulesOptions(game=game.name, preset=against).rated_rules()
    if not against or not os.path.exists(deck_path(type(game), against)):  # noqa: PTH110  (never raises)
        raise UsageError(
            f"`against` takes a preset or a deck's file, and {quote(against)} is neither. "
            f"{suggest(against, game.presets)}"
        )
    return request.changed(deck=Path(against)).rated_rules()


def swept_games(request: BalanceRequest, sweep: str, game: Game) -> tuple[str, list[Game]]:
    name, _, listed = sweep.partition("=")
    words = listed.replace(",", " ").replace(";", " ").split()
    if not words:
        raise UsageError(f"Write `sweep` as KEY=A,B,..., with no spaces, not {quote(sweep)}.")
    option = find_option(game.known_options, name)
    settings = request.settings()
    values = dict.fromkeys(map(option.read, words))
    if not 2 <= len(values) <= MOST_VALUES:
        raise UsageError(f"`sweep` takes 2 to {MOST_VALUES} different values, not {len(values)}.")
    if any(find_option(game.known_options, key).name == option.name for key in settings):
        raise UsageError(f"Give {option.name} to `set` or to `sweep`, not both.")
    requests = [request.changed(set=settings | {option.name: v}) for v in values]
    return option.name, [each.rated_rules() for each in requests]
