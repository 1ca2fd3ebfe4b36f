"""A contest's final: an ordinary tournament of the last entries, on fresh deals."""

from contextlib import suppress
from dataclasses import asdict, replace
from itertools import count
from math import ceil
from threading import Event
from time import monotonic

from arena.documents.contest.settings import LadderDocument
from arena.requests.options import ClusterOptions, GoalOptions
from arena.requests.tournaments import ResumeRequest
from arena.service.contest.ladder.standings import (
    find_final,
    last_finished_final,
    load_ladder,
)
from arena.service.contest.ladder.stored import load_head, load_standings, save_final
from arena.service.contest.settings import built_in
from arena.service.progress import Controls, Progress
from arena.service.tournaments.results import TournamentProgress
from arena.service.tournaments.run import resume_tournament
from arena.service.workspace import Workspace
from bots.loading.blueprint import Blueprint
from engine.catalog import build_game
from engine.errors import ArenaError, Conflict, UsageError
from engine.game import Game
from tournaments.contest.field import load_field
from tournaments.defaults import FINAL_MARGIN
from tournaments.ratings.judge import has_judge
from tournaments.ratings.precision import unevenness, usual_deals
from tournaments.ratings.standings import Standing
from tournaments.ratings.tally import Tally
from tournaments.runner.pursuit import Pursuit
from tournaments.runner.run import forecaster_for
from tournaments.runner.spending import SpendingLimits
from tournaments.runner.workers import core_count
from tournaments.schedule.contest import ContestTerms
from tournaments.schedule.goal import Goal
from tournaments.schedule.tournament import Tournament, organise

MOST_DEALS = 10_000
NOT_DUE = {"final_deals": 0, "final_goal": None}
SHOW_SECONDS = 2  # between updates of the standings on the site


class FinalRun(ResumeRequest):
    calls_each: int

    def limits(self) -> SpendingLimits:
        return SpendingLimits(self.concurrency, calls_each=self.calls_each)


def ask_for_final(workspace: Workspace, options: GoalOptions) -> None:
    """Have whoever keeps the ladder play a final, once the last uploads are checked."""
    store = workspace.store
    contest = store.terms.read()
    deals = options.deals
    goal = goal_of(workspace, contest, options)
    if deals is not None and not 1 <= deals <= MOST_DEALS:
        raise UsageError(f"A final has 1 to {MOST_DEALS:,} deals for each pairing, not {deals:,}.")
    if not contest.settings.is_past_deadline:
        error = Conflict("The final can start only once the deadline has passed.")
        raise error.with_command_advice("To close uploads now: arena contest set --deadline now")
    if contest.settings.is_final_due:
        raise Conflict("A final is being played already.")
    entries = store.ladders.ranked_entries(contest.conditions.terms.setup.name)
    if not (entries or store.uploads.waiting()):
        raise Conflict("There are no entries to play a final.")
    check_budget(workspace, contest, deals, goal)
    taken = store.tournaments.names()
    names = (f"final-{number}" if number > 1 else "final" for number in count(1))
    name = next(each for each in names if each not in taken)
    fields = {"final_deals": deals or 0, "final_goal": asdict(goal) if goal else None}
    store.terms.change({"final": name, **fields})


def goal_of(workspace: Workspace, contest: ContestTerms, options: GoalOptions) -> Goal | None:
    """Return the goal of a final, which has the usual margin unless it is given deals."""
    if options.deals is None and options.margin is None:
        options = options.changed(margin=FINAL_MARGIN)
    goal = options.goal()
    dispersion = load_head(workspace, contest.ladder).dispersion
    if goal is None or dispersion is None:
        return goal
    elos = [row.elo for row in load_ladder(workspace, contest).standings if row.elo is not None]
    return replace(goal, dispersion=dispersion * unevenness(elos))


def forecast_final(workspace: Workspace, contest: ContestTerms) -> str | None:
    """Return what the usual final would cost if it began now, or None if there are no entries."""
    goal = goal_of(workspace, contest, GoalOptions())
    try:
        final = organise_final(workspace, contest, None, goal, has_files=False)
    except UsageError:
        return None
    tally = Tally.of(final, (), final.adjusts_luck)
    forecaster = forecaster_for(workspace.store, final, tally, core_count())
    forecaster.workers = load_head(workspace, contest.ladder).workers or forecaster.workers
    return str(Pursuit(workspace.store, final, tally, forecaster, Event(), monotonic()).forecast())


def check_budget(
    workspace: Workspace, contest: ContestTerms, deals: int | None, goal: Goal | None
) -> None:
    """Raise if an entry that asks a language model would run out of calls, at its ladder's rate."""
    most = contest.settings.llm_calls
    terms = contest.conditions.terms
    if not contest.settings.llm_url:
        return
    ranked = {each.name for each in workspace.store.ladders.ranked_entries(terms.setup.name)}
    names = [
        f"{each.name}@{each.finalist.number}"
        for each in workspace.store.contest.current()
        if each.finalist and each.name in ranked
    ]
    stored = load_standings(workspace, contest.ladder, names)
    entries = [Standing.model_validate(stored.row(name)) for name in names]
    games = (deals or 0) * terms.games_a_deal
    if terms.seating.is_head_to_head:  # it meets each of the others at one table or another
        games *= ceil(len(entries) / (terms.players - 1))
    advice = "Play fewer deals"
    if goal and goal.margin:
        adjusts_luck = has_judge(build_game(terms.setup))
        games = terms.games_a_deal * usual_deals(
            terms, len(entries) + 1, goal.margin, adjusts_luck, goal.dispersion
        )
        advice = "Give a wider `margin`"
    needed = max((games * row.llm.calls // row.games for row in entries if row.llm), default=0)
    if needed > most:
        raise Conflict(
            f"An entry would need about {needed:,} calls to its language model, and would forfeit "
            f"after {most:,}. {advice}, or raise `llm_calls`."
        )


def cancel_final(workspace: Workspace) -> LadderDocument:
    """Stop a final that has not ended, and return the ladder. Its games stay stored."""
    if not workspace.store.terms.read().settings.is_final_due:
        raise Conflict("No final is being played.")
    call_off(workspace)
    return load_ladder(workspace, workspace.store.terms.read())


def call_off(workspace: Workspace) -> None:
    """Give up the final that is due. The last that was finished, if any, is the final again."""
    finished = last_finished_final(workspace)
    workspace.store.terms.change({"final": finished and finished.name, **NOT_DUE})


def play_final(
    workspace: Workspace,
    contest: ContestTerms,
    options: ClusterOptions,
    controls: Controls[Progress],
) -> None:
    """Play what is left of the final, and then reveal its seed. It stops for any change."""
    store = workspace.store
    stop = Event()
    shown = 0.0
    final = find_final(workspace, contest) or draw_final(workspace, contest)

    def has_field_changed() -> bool:
        return store.tournaments.refreshed(final).excluded != final.excluded

    def on_progress(progress: TournamentProgress) -> None:
        nonlocal shown
        controls.on_progress(progress)
        if controls.stop.is_set():
            stop.set()
        if monotonic() > shown + SHOW_SECONDS:
            save_final(workspace, final, progress.standings(), progress)
            shown = monotonic()
            if store.terms.read() != contest or has_field_changed():
                stop.set()

    request = FinalRun(
        name=final.name,
        workers=options.workers,
        cluster=options.cluster,
        adjust_luck=has_judge(build_game(final.terms.setup)),
        calls_each=contest.settings.llm_calls,
        on_progress=on_progress,
        on_notice=controls.on_notice,
        stop=stop,
    )
    results = resume_tournament(workspace, request)
    save_final(workspace, final, results)
    if has_field_changed():  # so it is rated again, when it next goes on
        return
    if results.stop_reason is None and store.terms.read().settings.final == final.name:
        store.tournaments.close(final)
        store.terms.change(NOT_DUE)


def draw_final(workspace: Workspace, contest: ContestTerms) -> Tournament:
    settings = contest.settings
    goal = Goal(**settings.final_goal) if settings.final_goal else None
    try:
        final = organise_final(workspace, contest, settings.final_deals or None, goal)
    except UsageError:  # there are no entries, now that the last uploads are checked
        call_off(workspace)
        raise
    return workspace.store.tournaments.create(final)


def organise_final(
    workspace: Workspace,
    contest: ContestTerms,
    deals: int | None,
    goal: Goal | None,
    has_files: bool = True,
) -> Tournament:
    """Return a tournament of some house bots, and the version that each entry fields."""
    conditions = contest.conditions
    game = build_game(conditions.terms.setup)
    bots = load_field(workspace.store.contest, game, contest.settings, has_files).entries
    house = house_bots_in_final(contest, game, len(bots))
    taken = [bot.label for bot in house]
    bots = [replace(bot, label=bot.entry or "") if bot.label in taken else bot for bot in bots]
    tournament = organise(
        conditions.terms,
        [*house, *bots],
        deals,
        name=contest.settings.final,
        sandbox=conditions.sandbox,
        goal=goal,
    )
    return replace(tournament, adjusts_luck=has_judge(game), is_anchored=True)


def house_bots_in_final(contest: ContestTerms, game: Game, entries: int) -> list[Blueprint]:
    """Return the anchor, the organiser's own, the one to mark against, and any to fill a table."""
    anchor, *others = contest.conditions.house_bots
    against = contest.settings.against
    chosen = [anchor, *(bot for bot in others if bot.runs_own_code or bot.label == against)]
    if against and against not in contest.conditions.house_labels:
        with suppress(ArenaError):  # it may be the class, or an entry
            bot = built_in(against, game)
            if all(bot.identity != each.identity for each in chosen):
                chosen.append(bot)
    if not game.is_cooperative:
        spare = [bot for bot in others if all(bot.identity != each.identity for each in chosen)]
        chosen += spare[: max(0, game.players - entries - len(chosen))]
    return chosen
