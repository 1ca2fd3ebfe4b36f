"""A contest's final: an ordinary tournament of the last entries, on fresh deals."""

from dataclasses import replace
from itertools import count
from threading import Event
from time import monotonic

from arena.documents.contest.settings import LadderDocument
from arena.requests.options import ClusterOptions
from arena.requests.tournaments import ResumeRequest
from arena.service.contest.ladder.standings import (
    find_final,
    last_finished_final,
    load_ladder,
)
from arena.service.contest.ladder.stored import save_final
from arena.service.progress import Controls, Progress
from arena.service.tournaments.results import TournamentProgress
from arena.service.tournaments.run import resume_tournament
from arena.service.workspace import Workspace
from engine.catalog import build_game
from engine.errors import Conflict, UsageError
from tournaments.contest.field import load_field
from tournaments.ratings.judge import has_judge
from tournaments.runner.spending import SpendingLimits
from tournaments.schedule.contest import ContestTerms
from tournaments.schedule.tournament import Tournament, organise

MOST_DEALS = 10_000
SHOW_SECONDS = 2  # between updates of the standings on the site


class FinalRun(ResumeRequest):
    calls_each: int

    def limits(self) -> SpendingLimits:
        return SpendingLimits(self.concurrency, calls_each=self.calls_each)


def ask_for_final(workspace: Workspace, deals: int) -> None:
    """Have whoever keeps the ladder play a final, once the last uploads are checked."""
    store = workspace.store
    contest = store.terms.read()
    if not 1 <= deals <= MOST_DEALS:
        raise UsageError(f"A final has 1 to {MOST_DEALS:,} deals for each pairing, not {deals:,}.")
    if not contest.settings.is_past_deadline:
        error = Conflict("The final can start only once the deadline has passed.")
        raise error.with_command_advice("To close uploads now: arena contest set --deadline now")
    if contest.settings.is_final_due:
        raise Conflict("A final is being played already.")
    entries = store.ladders.ranked_entries(contest.conditions.terms.setup.name)
    if not (entries or store.uploads.waiting()):
        raise Conflict("There are no entries to play a final.")
    check_budget(workspace, contest, deals)
    taken = store.tournaments.names()
    names = (f"final-{number}" if number > 1 else "final" for number in count(1))
    name = next(each for each in names if each not in taken)
    store.terms.change({"final": name, "final_deals": deals})


def check_budget(workspace: Workspace, contest: ContestTerms, deals: int) -> None:
    """Raise if an entry that asks a language model would run out of calls, at its ladder's rate."""
    most = contest.settings.llm_calls
    entries = [row for row in load_ladder(workspace, contest).standings if row.version]
    games = deals * (2 * len(entries) if contest.conditions.terms.seating.is_head_to_head else 1)
    needed = max((games * row.llm.calls // row.games for row in entries if row.llm), default=0)
    if contest.settings.llm_url and needed > most:
        raise Conflict(
            f"An entry would need about {needed:,} calls to its language model, and would forfeit "
            f"after {most:,}. Play fewer deals, or raise `llm_calls`."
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
    workspace.store.terms.change({"final": finished and finished.name, "final_deals": 0})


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
            save_final(workspace, final, progress.standings())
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
        store.terms.change({"final_deals": 0})


def draw_final(workspace: Workspace, contest: ContestTerms) -> Tournament:
    """Store a tournament of the anchor and each entry's last accepted version."""
    store = workspace.store
    settings = contest.settings
    conditions = contest.conditions
    try:
        bots = load_field(store.contest, build_game(conditions.terms.setup), settings).entries
    except UsageError:  # there are none, now that the last uploads are checked
        call_off(workspace)
        raise
    tournament = organise(
        conditions.terms,
        [conditions.house_bots[0], *bots],
        settings.final_deals,
        name=settings.final,
        sandbox=conditions.sandbox,
    )
    adjusts_luck = has_judge(build_game(conditions.terms.setup))
    return store.tournaments.create(replace(tournament, adjusts_luck=adjusts_luck))
