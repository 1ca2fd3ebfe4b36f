"""What the database knows of submitted bots, and of any other bot that has played."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from arena.documents.contest.entries import (
    AppearanceDocument,
    BotDocument,
    BotListDocument,
    ContestantDocument,
    HeadToHeadDocument,
    OutputDocument,
    RatingDocument,
    SourceDocument,
)
from arena.documents.rules import terms_fields
from arena.service.files import check_folder, check_free
from arena.service.workspace import Workspace
from bots.loading.bundle import unpack
from engine.errors import UsageError
from engine.words import printable
from tournaments.schedule.entrants import Version
from tournaments.store.contest.contestants import Contestant
from tournaments.store.tournaments import Appearance

OUTPUTS_SHOWN = 2
MOST_PEERS = 100  # to whom a comparison interval is fitted: those whom the bot has met most


def list_bots(workspace: Workspace) -> BotListDocument:
    contestants = workspace.store.contest.contestants()
    return BotListDocument(bots=list(map(ContestantDocument.of, contestants)))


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


def show_bot(workspace: Workspace, name: str | None) -> BotDocument:
    """Return the record of `name`, or of only the version in `name@2`. It is for the organiser."""
    if name is None:
        raise UsageError("Name a bot, or give `to` for your own entry on a contest's site.")
    store = workspace.store
    bare_name, _, number = name.partition("@")
    contestant = (
        store.contest.find(bare_name)
        or find_unsubmitted_bot(workspace, name)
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
    return BotDocument.of(
        contestant,
        ratings=sorted(load_ratings(workspace, versions), key=lambda rating: -rating.version),
        history=history,
        outputs=[OutputDocument(id=game_id, output=output) for game_id, output in outputs],
        is_submitted=contestant.is_submitted,
        **ladder_fields(workspace, contestant, number),
    )


def ladder_fields(workspace: Workspace, contestant: Contestant, number: str) -> dict[str, Any]:
    """Return an entry's alias and its latest games, if the database has a ladder."""
    from arena.service.contest.entries.own_games import latest_games
    from arena.service.visibility import load_public_names

    contest = workspace.store.terms.find()
    if not (contest and contestant.is_submitted and contestant.latest):
        return {}
    entry = f"{contestant.name}@{contestant.latest.number}"
    games = latest_games(workspace, contest, contestant, int(number) if number else None)
    return {"alias": load_public_names(workspace, [entry])[entry], **games}


def load_ratings(workspace: Workspace, versions: Mapping[str, int]) -> Iterator[RatingDocument]:
    """Yield a rating for each pool in which one of these identities has played."""
    from arena.service.tournaments.leaderboard import (
        pool_tally,  # which brings NumPy, and a list needs none
    )

    for terms, _ in workspace.store.pools.sizes():
        tally = pool_tally(workspace, terms)
        mine = [bot for bot, identity in enumerate(tally.keys) if identity in versions]
        if not mine:
            continue
        everyone = range(len(tally.keys))
        meetings = tally.against(mine).sum(axis=0)
        peers = sorted(everyone, key=lambda bot: -meetings[bot])[:MOST_PEERS]
        fit = tally.fit([*mine, *peers])
        for bot, games, points in zip(mine, *fit.against(mine, everyone), strict=True):
            row = fit.row(bot)
            if row.games:
                rivals = sorted(games.nonzero()[0], key=fit.rank)
                head_to_head = {
                    tally.labels[other]: HeadToHeadDocument(
                        games=round(games[other]), mean_score=points[other] / games[other]
                    )
                    for other in rivals
                }
                yield RatingDocument(
                    **terms_fields(terms),
                    **row.to_dict(),
                    version=versions[tally.keys[bot]],
                    head_to_head=head_to_head,
                    pool_key=terms.key,
                )


def find_unsubmitted_bot(workspace: Workspace, label: str) -> Contestant | None:
    """Return a bot that was never submitted. Each that has gone by the label is a version."""
    firsts: dict[str, Appearance] = {}
    for each in workspace.store.tournaments.entries_of(printable(label), []):
        firsts.setdefault(each.identity, each)
    versions = [
        Version(number, identity, identity[:16], each.created, None, 0)
        for number, (identity, each) in enumerate(firsts.items(), 1)
    ]
    return Contestant(label, "", False, versions, None, is_submitted=False) if versions else None
