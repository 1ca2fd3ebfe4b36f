"""The ways to take an entry out: retire it, withdraw a version, or disable its owner's account."""

from collections.abc import Iterator

from arena.documents.contest.entries import ContestantDocument, RetirementDocument
from arena.documents.contest.settings import UserDocument
from arena.service.contest.ladder.standings import find_final, last_finished_final
from arena.service.contest.ladder.stored import new_amendment, rate_again
from arena.service.progress import Controls
from arena.service.tournaments.forecast import some_of
from arena.service.tournaments.results import left_with_no_game
from arena.service.workspace import Workspace
from engine.errors import UsageError, quote, warn
from engine.words import listing
from tournaments.schedule.entrants import key_of
from tournaments.schedule.tournament import Tournament
from tournaments.store.amendments import EXCLUDED, REINSTATED

# An exclusion's stored reason is all that tells it from an appeal's.
RETIRED = "The entry was retired."
DISABLED = "The account was disabled."
RETIRED_OR_DISABLED = "The entry was withdrawn."  # as earlier versions stored either
RESTORED = "The entry was restored."
MADE_BY = "an organiser"


def retire_bot(workspace: Workspace, name: str) -> RetirementDocument:
    """Leave an entry out of later contests, keeping its results."""
    check_has_own_entry(workspace, name)
    workspace.store.contest.retire(name)
    exclude_from_running_final(workspace, name, RETIRED)
    return RetirementDocument(retired=name)


def retire_and_exclude(workspace: Workspace, name: str) -> None:
    """Retire an entry, and exclude it from the final even if that has ended."""
    check_has_own_entry(workspace, name)
    workspace.store.contest.retire(name)
    for final, place in places_in_finals(workspace, name):
        if place not in final.excluded:
            amend(workspace, final, place, EXCLUDED, RETIRED)


def check_has_own_entry(workspace: Workspace, name: str) -> None:
    if team := workspace.store.contest.contestant(name).team:
        raise UsageError(
            f"{quote(name)} shares the entry of a team. To retire it, name {quote(team)}."
        )


def restore_entry(workspace: Workspace, name: str) -> None:
    workspace.store.contest.retire(name, is_retired=False)
    reinstate_in_final(workspace, name)


def disable_user(workspace: Workspace, name: str) -> UserDocument:
    account = workspace.store.accounts.set_disabled(name, is_disabled=True)
    exclude_from_running_final(workspace, account.name, DISABLED)
    return UserDocument.of(account)


def enable_user(workspace: Workspace, name: str) -> UserDocument:
    account = workspace.store.accounts.set_disabled(name, is_disabled=False)
    reinstate_in_final(workspace, account.name)
    return UserDocument.of(account)


def withdraw_version(workspace: Workspace, entry: str, undo: bool = False) -> ContestantDocument:
    """Make a version such as `ada@2` count for nobody. The one before it is the latest again."""
    name, _, number = entry.partition("@")
    contest = workspace.store.contest
    contestant = contest.contestant(name)
    numbers = [str(each.number) for each in (contestant.withdrawn if undo else contestant.versions)]
    if number not in numbers:
        choices = listing([f"{contestant.name}@{each}" for each in numbers]) if numbers else "none"
        raise UsageError(
            f"Name a version to {'restore' if undo else 'withdraw'}. It has {choices}."
        )
    entry = f"{contestant.name}@{number}"
    losses = [] if undo else list(losses_without(workspace, entry))
    contest.withdraw(contestant.name, int(number), is_withdrawn=not undo)
    for listed in workspace.store.tournaments.listings():
        if any(bot.entry == entry for bot in listed.tournament.entrants):
            rate_again(workspace, listed.tournament, None, Controls())
    for loss in losses:
        warn(loss)
    return ContestantDocument.of(contest.contestant(name))


def losses_without(workspace: Workspace, entry: str) -> Iterator[str]:
    """Yield a warning for each tournament in which others are rated only by games with an entry."""
    for listed in workspace.store.tournaments.listings():
        tournament = listed.tournament
        places = {place for place, bot in enumerate(tournament.entrants) if bot.entry == entry}
        if places and (stranded := left_with_no_game(workspace, tournament, places)):
            yield (
                f"That leaves {some_of(stranded)} with no game that counts in {tournament.name}. "
                f"Play another tournament or final, or restore {entry}."
            )


def exclude_from_running_final(workspace: Workspace, name: str, reason: str) -> None:
    """One who is retired or disabled keeps their results, and a running final has none yet."""
    for final, place in places_in_finals(workspace, name):
        if not (final.is_closed or place in final.excluded):
            amend(workspace, final, place, EXCLUDED, reason)


def reinstate_in_final(workspace: Workspace, name: str) -> None:
    """Put an entry back, if nothing else keeps it out. An appeal's exclusion stands."""
    for final, place in places_in_finals(workspace, name):
        reasons = [
            each.reason
            for each in workspace.store.amendments.of(final)
            if each.entrant == final.labels[place] and each.kind in (EXCLUDED, REINSTATED)
        ]
        owner = workspace.store.contest.contestant(name)
        is_kept_out = owner.is_retired or owner.is_disabled
        if reasons and reasons[-1] in (RETIRED, DISABLED, RETIRED_OR_DISABLED) and not is_kept_out:
            amend(workspace, final, place, REINSTATED, RESTORED)


def places_in_finals(workspace: Workspace, name: str) -> Iterator[tuple[Tournament, int]]:
    """Yield an entry's place in the final, and in any that would return if that were cancelled."""
    contest = workspace.store.terms.find()
    if contest is None:
        return
    finals = [find_final(workspace, contest)]
    if contest.settings.is_final_due:
        finals.append(last_finished_final(workspace))
    for final in filter(None, finals):
        for place, bot in enumerate(final.entrants):
            if key_of(bot.owner) == key_of(name):
                yield final, place


def amend(workspace: Workspace, final: Tournament, place: int, kind: str, reason: str) -> None:
    label = final.labels[place]
    why = new_amendment(workspace, final, kind, label, made_by=MADE_BY, reason=reason)
    workspace.store.amendments.exclude(final, {place}, why)
    rate_again(workspace, workspace.store.tournaments.refreshed(final), None, Controls())
