"""Plays tournaments: new ones, and the rest or more of stored ones."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from arena.documents.tournaments.tournament import TournamentDocument
from arena.requests.options import (
    RunOptions,
)
from arena.requests.tournaments import AddRequest, ExtendRequest, ResumeRequest, TournamentRequest
from arena.service.progress import Controls
from arena.service.tournaments.aftermath import pass_over_forfeiters, tell_of_changed_objects
from arena.service.tournaments.forecast import Announcer, ending_of
from arena.service.tournaments.luck import settle_luck
from arena.service.tournaments.results import (
    TournamentProgress,
    find_tournament,
    games_left,
    load_results,
    load_tally,
)
from arena.service.tournaments.terms import anchor_in, rated_terms
from arena.service.usual_terms import under_contest
from arena.service.workspace import Workspace
from bots.catalog import default_line_up
from bots.isolation.hosts import Hosts
from bots.llm.types import BudgetSpent
from bots.loading.loader import Loader
from bots.loading.objects import keep, objects_among
from engine.catalog import build_game, departures
from engine.errors import LastingConflict, UsageError, warn
from engine.words import listing
from tournaments.contest import field
from tournaments.defaults import DEALS
from tournaments.ratings.judge import check_has_judge, has_judge
from tournaments.runner import run as runner
from tournaments.runner.spending import estimate
from tournaments.schedule.contest import ContestTerms
from tournaments.schedule.fixtures import game_count
from tournaments.schedule.goal import Goal
from tournaments.schedule.tournament import (
    Tournament,
    check_takes_newcomers,
    organise,
    with_goal,
    with_more_deals,
    with_newcomers,
    with_timeout,
)

R = TypeVar("R", bound=RunOptions)


def allowed_by(options: R, contest: ContestTerms | None, tournament: Tournament) -> R:
    """Return the options with what a contest's terms allow its entries."""
    if contest is None:
        return options
    settings = contest.settings
    if settings.allow_unconfined:
        options = options.changed(allow_unconfined=True)
    asking = [bot for bot in tournament.bots if bot.entry and bot.model]
    servers = {dict(bot.options).get("base_url") for bot in asking}
    if settings.llm_url and servers == {settings.llm_url} and not options.limits().has_limit:
        options = options.changed(max_calls=settings.llm_calls * len(asking))
    return options


def check_playable(options: RunOptions, tournament: Tournament, hosts: Hosts) -> None:
    """Raise if the run could not go through, before anything is stored."""
    if options.adjust_luck:
        check_has_judge(build_game(tournament.terms.setup))
    runner.check_playable(tournament, hosts, options.limits(), options.cluster)


def run_tournament(workspace: Workspace, request: TournamentRequest) -> TournamentDocument:
    """Store a new tournament, play it, and return its results."""
    controls = Controls.of(request)
    goal = request.goal()
    contest = workspace.store.terms.find()
    request = under_contest(request, contest, controls.on_notice)
    game = request.rated_rules()
    sandbox = request.sandbox()
    submitted = None
    if request.submitted:
        if sandbox is None:
            raise UsageError("Submitted bots always run isolated. Leave `isolation` out.")
        settings = contest.settings if contest else None
        submitted = field.load_field(workspace.store.contest, game, settings)
        for remark in submitted.remarks:
            controls.on_notice(remark)
    entries = submitted.entries if submitted else []
    with Hosts(sandbox) as hosts:
        loader = Loader(hosts, workspace)
        terms = rated_terms(
            game, request.clock(), request.seating, request.partner, loader, request.openings
        )
        usual = contest.conditions.terms if contest else terms
        if usual.setup == terms.setup and not (request.seating or request.partner):
            terms = replace(terms, seating=usual.seating, partners=usual.partners)
        if usual.setup == terms.setup and request.openings is None:
            terms = replace(terms, openings=usual.openings)
        specs = request.bots if request.bots or entries else default_line_up(game)
        named = loader.resolve_all(specs, game, [bot.label for bot in entries])
        tournament = organise(
            terms,
            [*named, *entries],
            DEALS if request.deals is None and not goal else request.deals,
            name=request.name,
            seed=request.seed,
            sandbox=sandbox,
            format=request.format,
            rounds=request.rounds,
            goal=goal,
        )
        if request.adjust_luck is not False:
            tournament = replace(tournament, adjusts_luck=has_judge(game))
        request = allowed_by(request, contest, tournament)
        anchor = anchor_in(tournament, request.anchor)
        check_playable(request, tournament, hosts)
    workspace.keep_versions(loader.files_read, "a tournament")
    results = store_and_play(workspace, tournament, request, anchor, controls)
    pass_over_forfeiters(workspace, loader.files_read, tournament, results)
    return results


def store_and_play(
    workspace: Workspace,
    tournament: Tournament,
    options: RunOptions,
    anchor: tuple[str, float] | None,
    controls: Controls[TournamentProgress],
) -> TournamentDocument:
    tournaments = workspace.store.tournaments
    stored = tournaments.create(tournament)
    with tournaments.claim(stored):
        return play(workspace, stored, options, anchor, controls)


def resume_tournament(workspace: Workspace, request: ResumeRequest) -> TournamentDocument:
    """Play the rest of a tournament that was stopped."""
    return continue_tournament(workspace, request)


def extend_tournament(workspace: Workspace, request: ExtendRequest) -> TournamentDocument:
    """Play more deals for each pairing, or play on to a margin or for a time."""
    goal = request.goal()
    if request.deals is None and goal is None:
        raise UsageError("Say how much more to play, with `deals`, `margin` or `within`.")
    return continue_tournament(workspace, request, more_deals=request.deals, goal=goal)


def add_to_tournament(workspace: Workspace, request: AddRequest) -> TournamentDocument:
    """Enter more bots, and play their games."""
    if not request.bots:
        raise UsageError("Name at least one bot to add.")
    return continue_tournament(workspace, request, specs=request.bots)


def continue_tournament(
    workspace: Workspace,
    request: ResumeRequest,
    more_deals: int | None = None,
    specs: Sequence[str] = (),
    goal: Goal | None = None,
) -> TournamentDocument:
    """Claim a stored tournament, give it any more deals or bots, and play what it has left."""
    controls = Controls.of(request)
    tournaments = workspace.store.tournaments
    with tournaments.claim(find_tournament(workspace, request.name)) as claimed:
        if claimed.sprt and claimed.excluded:
            raise LastingConflict("One of this test's bots has been withdrawn. Start another.")
        contest = workspace.store.terms.find()
        sandbox = allowed_by(request, contest, claimed).permitting(claimed.sandbox)
        larger = claimed = replace(tournaments.with_files(claimed), sandbox=sandbox)
        with Hosts(claimed.sandbox) as hosts:
            loader = Loader(hosts, workspace)
            if specs:
                check_takes_newcomers(claimed)
                game = build_game(claimed.terms.setup)
                larger = with_newcomers(claimed, loader.resolve_all(specs, game, claimed.labels))
            timed = larger if request.timeout is None else with_timeout(larger, request.timeout)
            anchor = anchor_in(larger, request.anchor)
            request = allowed_by(request, contest, larger)
            check_playable(request, timed, hosts)
        if more_deals is not None:
            if claimed.sprt and runner.is_decided(claimed, load_tally(workspace, claimed, False)):
                raise LastingConflict(
                    "This test has reached its verdict, or its games only repeat. Start another."
                )
            larger = replace(with_more_deals(claimed, more_deals), goal=None)
        if goal:
            larger = with_goal(larger, goal)
        if larger is not claimed:
            tournaments.enlarge(larger)
        if request.timeout is not None:
            larger = replace(larger, terms=timed.terms, entrants=timed.entrants)
            tournaments.save_specs(larger)
        workspace.keep_versions(loader.files_read, "a tournament")
        results = play(workspace, larger, request, anchor, controls)
        pass_over_forfeiters(workspace, loader.files_read, larger, results)
        return results


def play(
    workspace: Workspace,
    tournament: Tournament,
    options: RunOptions,
    anchor: tuple[str, float] | None,
    controls: Controls[TournamentProgress],
) -> TournamentDocument:
    """Play a claimed tournament until it is finished, its budget is spent, or it is stopped."""
    store = workspace.store
    pool_title = str(tournament.terms)
    stop_reason = None
    keep(tournament.bots)
    introduce(workspace, tournament, controls.on_notice)
    quiet = controls.without_progress()
    adjusts_luck = settle_luck(workspace, tournament, options.adjust_luck, quiet, options.workers)

    announcer = Announcer(controls.on_notice)

    def on_batch(status: runner.Status) -> None:
        announcer.consider(status.tournament, status.forecast)
        progress = TournamentProgress.of(
            status.tournament, status.tally, pool_title, status.forecast
        )
        controls.on_progress(progress)

    run_options = runner.RunSettings(
        options.workers, options.cluster, options.limits(), adjusts_luck, controls.began
    )
    try:
        tally = runner.run(store, tournament, run_options, on_batch, controls.stop)
    except BudgetSpent as error:
        tally = load_tally(workspace, tournament, adjusts_luck)
        stop_reason = str(error)
    tell_of_changed_objects(tournament, controls.on_notice)
    goal = tournament.open_goal
    tournament = store.tournaments.refreshed(tournament)  # a verdict or a goal changes its deals
    if stop_reason is None and tally.games == game_count(tournament):
        for sentence in ending_of(tournament, goal, tally) if goal else ():
            controls.on_notice(sentence)
        if anchor and not tally.sums.totals[anchor[0]].games:  # for want of time
            anchor = None
        return load_results(workspace, tournament, tally, anchor)
    # No anchor, since its bot may have played nothing yet.
    results = load_results(workspace, tournament, tally, None)
    return results.changed(stop_reason=stop_reason or "Stopped.")


def introduce(workspace: Workspace, tournament: Tournament, tell: Callable[[str], object]) -> None:
    """Say what its organiser should know before a tournament's games begin."""
    if tournament.is_contest:
        if not tournament.is_closed and field.is_guessable(tournament.seed):
            warn("an entry could guess this seed, and know every card. Leave `seed` out.")
        tell(f"The SHA-256 hash of the seed is {tournament.seed_hash}.")
    for sentence in departures(tournament.terms.setup):
        tell(sentence)
    if objects := objects_among(tournament.bots):
        names = listing([bot.label for bot in objects])
        tell(
            f"Only this process has {names}, so the games are played here, on one core, and no "
            "other process can resume or extend them. A .py file has neither limit."
        )
    if tournament.asks_models and (left := games_left(workspace, tournament)):
        tell(estimate(tournament, left))
