"""Takes an entry off the ladder and out of the final, and puts it back."""

from collections.abc import Iterator

from arena.requests.tournaments import AmendRequest
from arena.service.contest.ladder.standings import last_finished_final, load_final
from arena.service.progress import Controls
from arena.service.tournaments.appeals import amendment, rated_again
from arena.service.workspace import Workspace
from tournaments.schedule.tournament import Tournament
from tournaments.store.amendments import EXCLUDED, REINSTATED
from tournaments.store.contest import key_of

REASONS = {EXCLUDED: "The entry was withdrawn.", REINSTATED: "The entry was restored."}
MADE_BY = "an organiser"


def set_withdrawn(workspace: Workspace, name: str, is_withdrawn: bool) -> None:
    """Withdraw or restore an entry, even once the final has ended."""
    workspace.store.contest.retire(name, is_withdrawn)
    if not is_withdrawn:
        return_to_final(workspace, name)
        return
    for final, place in places_in_finals(workspace, name):
        leave(workspace, final, place)


def leave_running_final(workspace: Workspace, name: str) -> None:
    """One who is retired or disabled keeps their results, and a running final has none yet."""
    for final, place in places_in_finals(workspace, name):
        if not final.is_closed:
            leave(workspace, final, place)


def leave(workspace: Workspace, final: Tournament, place: int) -> None:
    if place not in final.excluded:
        amend(workspace, final, place, EXCLUDED)


def return_to_final(workspace: Workspace, name: str) -> None:
    """Undo `leave`, if nothing else keeps the entry out. An appeal's exclusion stands."""
    for final, place in places_in_finals(workspace, name):
        reasons = [
            each.reason
            for each in workspace.store.amendments.of(final)
            if each.entrant == final.labels[place] and each.kind in REASONS
        ]
        was_withdrawn = reasons[-1:] == [REASONS[EXCLUDED]]
        if was_withdrawn and not workspace.store.contest.contestant(name).is_retired:
            amend(workspace, final, place, REINSTATED)


def places_in_finals(workspace: Workspace, name: str) -> Iterator[tuple[Tournament, int]]:
    """Yield an entry's place in the final, and in any that would return if that were cancelled."""
    contest = workspace.store.terms.find()
    if contest is None:
        return
    finals = [load_final(workspace, contest)]
    if contest.settings.is_final_due:
        finals.append(last_finished_final(workspace))
    for final in filter(None, finals):
        for place, bot in enumerate(final.entrants):
            if key_of(bot.owner) == key_of(name):
                yield final, place


def amend(workspace: Workspace, final: Tournament, place: int, kind: str) -> None:
    label = final.labels[place]
    request = AmendRequest(name=final.name, bot=label, reason=REASONS[kind], by=MADE_BY)
    why = amendment(workspace, final, kind, label, request)
    workspace.store.amendments.exclude(final, {place}, why)
    rated_again(workspace, workspace.store.tournaments.refreshed(final), None, Controls())
