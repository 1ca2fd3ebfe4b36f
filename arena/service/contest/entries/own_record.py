"""`arena bot show` for an entry's owner. It is made of what their pages show, and nothing else."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from arena.documents.contest.entries import HeadToHeadDocument, OutputDocument, RatingDocument
from arena.documents.contest.remote import EntryDocument
from arena.documents.contest.settings import OwnOutcomeDocument
from arena.documents.rules import terms_fields
from arena.service.contest.entries.own_entry import EntryPage, find_entrant, load_entry
from arena.service.contest.entries.own_games import EntrantGames, GameFilter, latest_games
from arena.service.contest.entries.versions import OUTPUTS_SHOWN
from arena.service.workspace import Workspace
from engine.errors import NotFound
from tournaments.ratings.standings import Standing
from tournaments.schedule.contest import ContestTerms
from tournaments.schedule.entrants import Account
from tournaments.store.contest.contestants import Contestant


def show_own_entry(
    workspace: Workspace,
    contest: ContestTerms,
    viewer: Account,
    name: str | None,
    version: int | None,
) -> EntryDocument:
    """It has no real name, and no withdrawn version, which may be somebody else's work."""
    owner = find_entrant(workspace, viewer, name)
    entry = load_entry(workspace, contest, owner)
    if version is not None and version not in entry.stored.versions:
        raise NotFound(f"{owner.name} has no version {version}.")
    contestant = workspace.store.contest.find(owner.name)
    if contestant is None:
        contestant = Contestant(owner.name, "", False, [], None)
    games = latest_games(workspace, contest, owner, version)
    return EntryDocument.of(
        replace(contestant, author="", withdrawn=()),
        ratings=list(ratings_of(workspace, entry, version)),
        history=[],
        outputs=list(islice(outputs_in(workspace, games["games"]), OUTPUTS_SHOWN)),
        is_submitted=True,
        alias=owner.alias,
        pool_title=str(contest.conditions.terms),
        **games,
    ).changed(members=[])


def ratings_of(
    workspace: Workspace, entry: EntryPage, version: int | None
) -> Iterator[RatingDocument]:
    """Yield the ladder's ratings, latest first. Only the first has its record against others."""
    terms = terms_fields(entry.contest.conditions.terms)
    rows = [row for row in entry.versions if row.games and version in (None, row.version)]
    for row in rows:
        assert row.version is not None
        yield RatingDocument(
            **terms,
            **row.model_dump(include=set(Standing.model_fields), exclude_unset=True),
            version=row.version,
            head_to_head=head_to_head(workspace, entry, row.version) if row is rows[0] else {},
            pool_key="",
        )


def head_to_head(
    workspace: Workspace, entry: EntryPage, version: int
) -> dict[str, HeadToHeadDocument]:
    games = EntrantGames(workspace, entry.contest, entry.owner, GameFilter(version))
    return {
        other: HeadToHeadDocument(games=record.games, mean_score=record.score / record.games)
        for other, record in games.head_to_head(with_final=False).items()
        if record.games
    }


def outputs_in(
    workspace: Workspace, games: Sequence[OwnOutcomeDocument]
) -> Iterator[OutputDocument]:
    for game in games:
        if output := workspace.store.games.outputs(game.id).get(game.seat):
            yield OutputDocument(id=game.id, output=output)
