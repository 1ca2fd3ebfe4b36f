"""What the database knows of submitted bots, and of any other bot that has played."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from arena.documents.contest.entries import (
    AppearanceDocument,
    BotDocument,
    BotListDocument,
    ContestantDocument,
    HeadToHeadDocument,
    OutputDocument,
    RatingDocument,
    RetirementDocument,
    SourceDocument,
    contestant_fields,
)
from arena.documents.rules import terms_fields
from arena.service.files import check_folder, check_free
from arena.service.progress import Controls
from arena.service.workspace import Workspace
from bots.loading.bundle import unpack
from engine.errors import UsageError
from engine.words import listing, printable
from tournaments.store.contest import Contestant, Version
from tournaments.store.tournaments import Appearance

OUTPUTS_SHOWN = 2


def list_bots(workspace: Workspace) -> BotListDocument:
    contestants = workspace.store.contest.contestants()
    return BotListDocument(bots=[ContestantDocument(**contestant_fields(c)) for c in contestants])


def retire_bot(workspace: Workspace, name: str) -> RetirementDocument:
    """Leave a bot out of later contests, keeping its results."""
    from arena.service.contest.withdrawals import leave_running_final

    workspace.store.contest.retire(name)
    leave_running_final(workspace, name)
    return RetirementDocument(retired=name)


def withdraw_version(workspace: Workspace, entry: str, undo: bool = False) -> ContestantDocument:
    """Make a version such as `ada@2` count for nobody. The one before it is the latest again."""
    from arena.service.tournaments.appeals import (
        rated_again,  # which brings NumPy, and a list needs none
    )

    name, _, number = entry.partition("@")
    contest = workspace.store.contest
    contestant = contest.contestant(name)
    numbers = [str(each.number) for each in (contestant.withdrawn if undo else contestant.versions)]
    if number not in numbers:
        choices = listing([f"{contestant.name}@{each}" for each in numbers]) if numbers else "none"
        raise UsageError(
            f"Name a version to {'restore' if undo else 'withdraw'}. It has {choices}."
        )
    contest.withdraw(contestant.name, int(number), not undo)
    entry = f"{contestant.name}@{number}"
    for listed in workspace.store.tournaments.listings():
        if any(bot.entry == entry for bot in listed.tournament.entrants):
            rated_again(workspace, listed.tournament, None, Controls())
    return ContestantDocument(**contestant_fields(contest.contestant(name)))


def write_source(
    workspace: Workspace, entry: str, out: Path, force: bool = False
) -> SourceDocument:
    """Write the files of `ada` or `ada@2`, as they were stored, to a folder."""
    contest = workspace.store.contest
    contest.contestant(entry.partition("@")[0])  # which raises, with the nearest names
    bot = contest.submitted(entry)
    assert bot is not None
    check_folder(out)
    own = {name.partition("/")[0] for name in bot.files}
    if out.is_dir() and any(each.name not in own for each in out.iterdir()):
        raise UsageError(f"{out} already exists, and holds other files. Name a new folder.")
    check_free(out, force)
    unpack(bot.files, out)
    return SourceDocument(entry=bot.spec, folder=str(out), files=list(bot.files))


def show_bot(workspace: Workspace, name: str) -> BotDocument:
    """Return the record of `name`, or of only the version in `name@2`. It is for the organiser."""
    store = workspace.store
    bare_name, _, number = name.partition("@")
    contestant = (
        store.contest.find(bare_name)
        or entrant_called(workspace, name)
        or store.contest.contestant(bare_name)  # which raises, with the nearest names
    )
    versions = {each.identity: each.number for each in contestant.versions}
    if "@" in name and (bot := store.contest.submitted(name)):
        versions = {bot.identity: int(number)}
    appearances = store.tournaments.entries_of(name, list(versions)) if versions else []
    history = [
        AppearanceDocument(
            tournament=each.tournament,
            created=each.created.isoformat(),
            elo=each.elo,
            pool_key=each.pool,
        )
        for each in appearances
    ]
    outputs = store.games.outputs_of(list(versions), OUTPUTS_SHOWN)
    return BotDocument(
        **contestant_fields(contestant),
        ratings=sorted(ratings_of(workspace, versions), key=lambda rating: -rating.version),
        history=history,
        outputs=[OutputDocument(id=game_id, output=output) for game_id, output in outputs],
        is_submitted=contestant.is_submitted,
    )


def ratings_of(workspace: Workspace, versions: Mapping[str, int]) -> Iterator[RatingDocument]:
    """Yield a rating for each pool in which one of these identities has played."""
    from arena.service.tournaments.leaderboard import (
        pool_tally,  # which brings NumPy, and a list needs none
    )

    for terms, _ in workspace.store.pools.sizes():
        tally = pool_tally(workspace, terms)
        entrants = zip(tally.labels, tally.keys, strict=True)
        mine = {label: versions[identity] for label, identity in entrants if identity in versions}
        if not mine:
            continue
        standings = tally.standings()
        for row in standings.rows:
            if row.bot in mine and row.games:
                head_to_head = {
                    other: HeadToHeadDocument(
                        games=standings.meetings[row.bot, other], mean_score=score
                    )
                    for other, score in standings.crosstable[row.bot].items()
                }
                yield RatingDocument(
                    **terms_fields(terms),
                    **row.to_dict(),
                    version=mine[row.bot],
                    head_to_head=head_to_head,
                    pool_key=terms.key,
                )


def entrant_called(workspace: Workspace, label: str) -> Contestant | None:
    """Return a bot that was never submitted. Each that has gone by the label is a version."""
    firsts: dict[str, Appearance] = {}
    for each in workspace.store.tournaments.entries_of(printable(label), []):
        firsts.setdefault(each.identity, each)
    versions = [
        Version(number, identity, identity[:16], each.created, None, 0)
        for number, (identity, each) in enumerate(firsts.items(), 1)
    ]
    return Contestant(label, "", False, versions, None, is_submitted=False) if versions else None
