"""A page for each student, and a file of the games that it speaks of."""

import json
import re
import zlib
from contextlib import closing
from pathlib import Path

from arena.documents.course import FeedbackDocument, FeedbackPageDocument
from arena.report import render
from arena.service.feedback import Feedback, FeedbackRequest, gather_feedback
from arena.service.progress import Controls, Progress
from arena.service.workspace import Workspace
from arena.tabletop.viewer import feedback_viewer, inlined
from engine.errors import UsageError

UNFIT_FOR_FILES = re.compile(
    r'[<>"|?*]|^\.|[. ]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))', re.IGNORECASE
)


def write_feedback(
    workspace: Workspace, request: FeedbackRequest, controls: Controls[Progress]
) -> FeedbackDocument:
    if request.out.exists() and not request.out.is_dir():
        raise UsageError(f"{request.out} is a file. Name a folder for `out`.")
    tournament, found = gather_feedback(workspace, request, controls)
    request.out.mkdir(parents=True, exist_ok=True)
    with closing(found):
        pages = [write_one(each, request.out) for each in found]
    return FeedbackDocument(tournament=tournament, pages=pages)


def write_one(feedback: Feedback, folder: Path) -> FeedbackPageDocument:
    stem = file_name(feedback.mark.name)
    page, games = folder / f"{stem}.html", folder / f"{stem}.jsonl"
    html = render(
        "feedback.html",
        title=f"Feedback on {feedback.tournament}",
        feedback=feedback,
        viewer=feedback_viewer(feedback),
        inlined=inlined,
        games_file=games.name,
    )
    page.write_text(html, encoding="utf-8")
    lines = [f"{json.dumps(each)}\n" for each in feedback.games_to_debug]
    if lines:
        games.write_text("".join(lines), encoding="utf-8")
    else:  # one from an earlier run would be of other games
        games.unlink(missing_ok=True)
    return FeedbackPageDocument(
        name=feedback.mark.name,
        status=feedback.mark.status,
        page=str(page),
        games=str(games) if lines else None,
    )


def file_name(name: str) -> str:
    """Return a name that any system allows, and that no other student's comes to."""
    stem = UNFIT_FOR_FILES.sub("_", name)
    stem = stem.encode()[:200].decode(errors="ignore")
    return stem if stem == name else f"{stem}={zlib.crc32(name.encode()):08x}"
