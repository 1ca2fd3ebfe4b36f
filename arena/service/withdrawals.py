"""Takes an entry off the ladder and out of the final, and puts it back."""

from arena.service.appeals import AmendRequest, amendment, rated_again
from arena.service.ladders import final_of
from arena.service.progress import Controls
from arena.service.workspace import Workspace
from tournaments.schedule.tournament import Tournament
from tournaments.store.amendments import EXCLUDED, REINSTATED
from tournaments.store.contest import key_of

REASONS = {EXCLUDED: "The entry was withdrawn.", REINSTATED: "The entry was restored."}
MADE_BY = "an organiser"


def set_withdrawn(workspace: Workspace, name: str, is_withdrawn: bool) -> None:
    """Withdraw or restore an entry, even once the final has ended."""
    workspace.store.contest.retire(name, is_withdrawn)
    if is_withdrawn:
        leave_final(workspace, name)
    else:
        return_to_final(workspace, name)


def leave_running_final(workspace: Workspace, name: str) -> None:
    """One who is retired or disabled keeps their results, and a running final has none yet."""
    contest = workspace.store.terms.find()
    if contest and contest.settings.is_final_due:
        leave_final(workspace, name)


def leave_final(workspace: Workspace, name: str) -> None:
    if found := place_in_final(workspace, name):
        final, place = found
        if place not in final.excluded:
            amend(workspace, final, place, EXCLUDED)


def return_to_final(workspace: Workspace, name: str) -> None:
    """Undo `leave_final`, if nothing else keeps the entry out. An appeal's exclusion stands."""
    found = place_in_final(workspace, name)
    if found is None or workspace.store.contest.contestant(name).is_retired:
        return
    final, place = found
    amendments = workspace.store.amendments.of(final)
    reasons = [
        each.reason
        for each in amendments
        if each.entrant == final.labels[place] and each.kind in REASONS
    ]
    if reasons[-1:] == [REASONS[EXCLUDED]]:
        amend(workspace, final, place, REINSTATED)


def place_in_final(workspace: Workspace, name: str) -> tuple[Tournament, int] | None:
    contest = workspace.store.terms.find()
    final = final_of(workspace, contest) if contest else None
    if final is None:
        return None
    owners = [key_of(bot.owner) for bot in final.entrants]
    return (final, owners.index(key_of(name))) if key_of(name) in owners else None


def amend(workspace: Workspace, final: Tournament, place: int, kind: str) -> None:
    label = final.labels[place]
    request = AmendRequest(name=final.name, bot=label, reason=REASONS[kind], by=MADE_BY)
    why = amendment(workspace, final, kind, label, request)
    workspace.store.amendments.exclude(final, {place}, why)
    rated_again(workspace, workspace.store.tournaments.refreshed(final), None, Controls())
