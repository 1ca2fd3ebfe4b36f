"""What the organiser sees of a running contest."""

from dataclasses import dataclass

from arena.documents.contest.settings import LadderDocument, LadderRowDocument
from arena.service.contest.accounts import Account
from arena.service.contest.entries.upload import Upload
from arena.service.contest.ladder.standings import ladder_document, load_standings
from arena.service.workspace import Workspace
from tournaments.schedule.contest import ContestTerms

FAILING_SHARE = 0.1  # of its games, forfeited


@dataclass(frozen=True)
class Entrant:
    account: Account
    author: str
    rung: LadderRowDocument | None
    """Of their latest version."""
    is_retired: bool
    failing: str | None
    """Why their latest upload was rejected, or why their version forfeits."""


@dataclass(frozen=True)
class Work:
    """What the ladder's process has to do, and how it is faring."""

    queue: list[Upload]
    ladder: LadderDocument
    is_running: bool
    trouble: str | None


def work_of(workspace: Workspace, contest: ContestTerms) -> Work:
    store, ladder = workspace.store, ladder_document(workspace, contest)
    return Work(store.uploads.waiting(), ladder, store.ladders.is_running(), store.terms.trouble())


def entrants_of(workspace: Workspace, contest: ContestTerms) -> list[Entrant]:
    """Return everyone who has an account, with those who are failing first."""
    store, board, entrants = workspace.store, load_standings(workspace, contest.ladder), []
    contestants = {each.name: each for each in store.contest.contestants()}
    for account in store.accounts.all():
        own, rung, failing = contestants.get(account.name), None, None
        if own and own.latest:
            spec = f"{own.name}@{own.latest.number}"
            rung = board.rung(spec, account.alias, contest.conditions.terms)
            if rung.forfeits > FAILING_SHARE * rung.games:
                reason = board.rows[board.keys[spec]]["forfeit_reasons"][0]
                failing = f"It forfeited {rung.forfeits:,} of {rung.games:,} games: it {reason}."
        if own and own.rejection:
            failing = f"The last upload was rejected. {own.rejection}"
        author, is_retired = (own.author, own.is_retired) if own else ("", False)
        entrants.append(Entrant(account, author, rung, is_retired, failing))
    return sorted(entrants, key=lambda each: (each.account.is_organiser, each.failing is None))
