"""The marks of a site's final. Its games are gone through once, by a worker, for many showings."""

import hashlib
import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from arena.documents.course import GradesDocument
from arena.requests.course import MarksRequest
from arena.service.contest.ladder.standings import find_final
from arena.service.course.marks import mark_class, results_to_mark
from arena.service.course.results import is_marked_by_luck
from arena.service.progress import Controls
from arena.service.workspace import Workspace
from engine.errors import ArenaError, UsageError
from tournaments.course.results import EntrantResult
from tournaments.schedule.contest import ContestTerms, scheme_for
from tournaments.schedule.marking import Scheme

LONGEST_STEM = 50


@dataclass(frozen=True)
class FinalToMark:
    name: str
    scheme: Scheme
    key: str
    """It changes whenever the results would. The bands and the penalties are no part of it."""


@dataclass(frozen=True)
class Marked:
    grades: GradesDocument
    notices: list[str]


@dataclass(frozen=True)
class FilledGradebook(Marked):
    name: str
    content: bytes


def find_final_to_mark(workspace: Workspace, contest: ContestTerms) -> FinalToMark | None:
    """Return None until a final has ended."""
    store = workspace.store
    final = None if contest.settings.is_final_due else find_final(workspace, contest)
    if final is None or not final.is_closed:
        return None
    assert final.id is not None
    scheme = scheme_for(final, contest)
    inputs = (
        final.id,
        final.seed_hash,
        final.labels,
        final.counted,
        scheme.against,
        store.amendments.count(final.id),
        store.contest.contestants_at(final.id),
    )
    return FinalToMark(final.name, scheme, hashlib.sha256(ascii(inputs).encode()).hexdigest())


def load_final_results(db: str, final: FinalToMark) -> list[EntrantResult]:
    """The slow part, which reads every game and every entry's code."""
    with Workspace(db) as workspace:
        tournament = workspace.store.tournaments.named(final.name)
        adjusts_luck = is_marked_by_luck(workspace, tournament, None)
        return results_to_mark(workspace, tournament, final.scheme, adjusts_luck, Controls())


def mark_final(
    workspace: Workspace, final: FinalToMark, results: list[EntrantResult], **options: Any
) -> Marked:
    """`options` are those of `arena contest marks`."""
    notices: list[str] = []
    request = MarksRequest(
        name=final.name, against=final.scheme.against, on_notice=notices.append, **options
    )
    return Marked(mark_class(workspace, request, lambda *_: results), notices)


def fill_gradebook(
    workspace: Workspace,
    final: FinalToMark,
    results: list[EntrantResult],
    file_name: str,
    content: bytes,
    **options: Any,
) -> FilledGradebook:
    """Nothing of the file is left on the disk, and no sentence names the folder that it was in."""
    sent = PurePosixPath(file_name.replace("\\", "/"))
    stem = re.sub(r"[^\w -]", "_", sent.stem)[:LONGEST_STEM].strip() or "gradebook"
    suffix = re.sub(r"[^.a-z]", "", sent.suffix.casefold())[:8]
    with tempfile.TemporaryDirectory() as folder:

        def tidy(sentence: str) -> str:
            return sentence.replace(folder + os.sep, "")

        book = Path(folder, stem + suffix)
        out = Path(folder, f"{stem}-marked.csv")
        book.write_bytes(content)
        try:
            marked = mark_final(workspace, final, results, gradebook=book, out=out, **options)
        except ArenaError as error:
            raise UsageError(tidy(str(error))) from None
        notices = list(map(tidy, marked.notices))
        return FilledGradebook(marked.grades, notices, out.name, out.read_bytes())
