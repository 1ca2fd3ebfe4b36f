"""A contest's final: an ordinary tournament of the last entries, on fresh deals."""

from itertools import count
from threading import Event
from time import monotonic

from arena.documents.hosting import NewFinalDocument
from arena.service.ladders import final_of, save_final
from arena.service.progress import Controls, Progress
from arena.service.requests import WorkerOptions
from arena.service.stored import TournamentProgress
from arena.service.tournaments import ResumeRequest, resume_tournament
from arena.service.workspace import Workspace
from engine.catalog import build_game
from engine.errors import Conflict, UsageError
from tournaments.contest.aliases import new_alias
from tournaments.contest.field import field_of
from tournaments.ratings.judge import has_judge
from tournaments.runner.cluster import Cluster
from tournaments.schedule.contest import ContestTerms
from tournaments.schedule.tournament import Tournament, organise

USUAL_DEALS = NewFinalDocument().deals
MOST_DEALS = 10_000
SHOW_SECONDS = 2  # between updates of the standings on the site


class FinalRequest(WorkerOptions):
    deals: int = USUAL_DEALS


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
    if not (store.ladders.entries(contest.conditions.terms.setup.name) or store.uploads.waiting()):
        raise Conflict("There are no entries to play a final.")
    taken, names = store.tournaments.names(), (f"final-{n}" if n > 1 else "final" for n in count(1))
    name = next(each for each in names if each not in taken)
    store.terms.change({"final": name, "final_deals": deals})


def play_final(
    workspace: Workspace,
    contest: ContestTerms,
    options: WorkerOptions,
    controls: Controls[Progress],
) -> None:
    """Play what is left of the final, and then reveal its seed. It stops if the terms change."""
    store, settings, stop, shown = workspace.store, contest.settings, Event(), 0.0
    final = final_of(workspace, contest) or draw_final(workspace, contest)
    if options.cluster:
        with Cluster(options.cluster, store.tournaments.with_files(final)) as cluster:
            settings.check_confined(cluster.gaps)

    def on_progress(progress: TournamentProgress) -> None:
        nonlocal shown
        controls.on_progress(progress)
        if controls.stop.is_set():
            stop.set()
        if monotonic() > shown + SHOW_SECONDS:
            save_final(workspace, final, progress.standings())
            shown = monotonic()
            if store.terms.read() != contest:
                stop.set()

    allowed = settings.llm_calls * sum(bool(bot.model) for bot in final.entrants)
    request = ResumeRequest(
        name=final.name,
        workers=options.workers,
        cluster=options.cluster,
        adjust_luck=has_judge(build_game(final.terms.setup)),
        max_calls=max(0, allowed - store.calls.count(final.id)),
    )
    results = resume_tournament(workspace, request, Controls(on_progress, controls.on_notice, stop))
    save_final(workspace, final, results)
    if results.stop_reason is None:
        store.tournaments.close(final)
        store.terms.change({"final_deals": 0})
    elif not stop.is_set():
        raise Conflict("The final's language models have spent their calls. Raise `llm_calls`.")


def draw_final(workspace: Workspace, contest: ContestTerms) -> Tournament:
    """Store a tournament of the anchor and each entry's last accepted version."""
    store, settings, conditions = workspace.store, contest.settings, contest.conditions
    try:
        bots = field_of(store.contest, build_game(conditions.terms.setup), settings).entries
    except UsageError:  # there are none, now that the last uploads are checked
        store.terms.change({"final": None, "final_deals": 0})
        raise
    store.accounts.give_aliases([bot.owner for bot in bots], new_alias)
    tournament = organise(
        conditions.terms,
        [conditions.house_bots[0], *bots],
        settings.final_deals,
        name=settings.final,
        sandbox=conditions.sandbox,
    )
    return store.tournaments.create(tournament)
