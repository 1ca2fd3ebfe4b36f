"""Looks for entries that are alike."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from arena.documents.course import LikenessDocument, SimilarDocument
from arena.requests.course import SimilarRequest
from arena.service.course.results import load_class_tournament
from arena.service.files import check_page
from arena.service.workspace import Workspace
from arena.starters import python_starter
from arena.starters.languages import OTHERS, starter_files
from bots.loading.bundle import thaw
from bots.loading.contents.starters import python_starters
from bots.loading.loader import read_code
from engine.errors import ArenaError, NotFound
from tournaments.course.similarity import Comparer, Likeness, Work
from tournaments.course.source_text import Source, source_of
from tournaments.schedule.contest import ContestTerms


@dataclass(frozen=True)
class Similar:
    document: SimilarDocument
    likenesses: list[Likeness]
    """One for each that the document has found."""
    comparer: Comparer


def find_similar(workspace: Workspace, request: SimilarRequest) -> Similar:
    if request.out:
        check_page(workspace, request.out, request.force, *request.starter)
    contest = workspace.store.contest
    comparer = Comparer(starters(request.starter, workspace.store.terms.find()))
    contestants = contest.contestants()
    authors = {
        f"{each.name}@{v.number}": each.author for each in contestants for v in each.versions
    }
    entries = [
        f"{each.name}@{each.finalist.number}"
        for each in contestants
        if each.finalist and each.is_fielded
    ]
    if request.name:
        played = [bot.entry for bot in load_class_tournament(workspace, request.name).entrants]
        entries = list(
            {each.partition("@")[0]: each for each in authors if each in played}.values()
        )
    if not entries:
        raise NotFound("No bots have been submitted yet.")
    works = []
    for entry in entries:
        bot = contest.submitted(entry)
        assert bot is not None
        works.append(Work(entry, bot.version, source_of(bot.files, bot.kind == "prompt")))
    mates = team_mates(workspace)
    likenesses = [
        each
        for each in comparer.likenesses(works, request.share / 100)
        if not is_within_a_team(each, mates)
    ]
    found = [
        LikenessDocument(
            kind=each.kind,
            entries=[work.entry for work in each.works],
            authors=[authors[work.entry] for work in each.works],
            share=each.share,
        )
        for each in likenesses
    ]
    document = SimilarDocument(
        compared=len(works),
        found=found,
        not_read=[work.entry for work in works if not work.source.is_whole],
        out=str(request.out) if request.out else None,
    )
    return Similar(document, likenesses, comparer)


def team_mates(workspace: Workspace) -> list[set[str]]:
    """Return the names of each team's entry and of its members' own."""
    teams = [each for each in workspace.store.contest.current() if each.members]
    return [{team.name, *(each.name for each in team.members)} for team in teams]


def is_within_a_team(likeness: Likeness, teams: list[set[str]]) -> bool:
    """Members' own entries may have played a tournament, and what they share is no evidence."""
    owners = {work.entry.rpartition("@")[0] for work in likeness.works}
    return likeness.kind != "starter" and any(owners <= team for team in teams)


def starters(own: list[Path], contest: ContestTerms | None) -> list[Source]:
    """Return what `arena bot new` writes, and whatever else the class was given."""
    ours = [path.read_bytes() for path in python_starters()]
    if contest:  # the general starter has its game's name filled in
        with suppress(ArenaError):
            ours.append(python_starter(contest.conditions.terms.setup.name).encode())
    found = [source_of({"bot.py": code}) for code in dict.fromkeys(ours)]
    for language in OTHERS:
        files = starter_files(language)
        found.append(source_of({name: text.encode() for name, text in files.items()}))
    for path in own:
        kind, code = read_code(path)
        found.append(
            source_of({path.name: code} if kind == "file" else thaw(code), kind == "prompt")
        )
    return found
