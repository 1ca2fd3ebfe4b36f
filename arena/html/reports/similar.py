"""Entries that look alike, side by side on a web page."""

from collections.abc import Iterator
from itertools import groupby

from arena.documents.course import SimilarDocument
from arena.html.reports import render
from arena.requests.course import SimilarRequest
from arena.service.course.similar import Similar, find_similar
from arena.service.workspace import Workspace
from arena.views.course import CAUTION, LIKENESSES, with_author
from engine.words import count
from tournaments.course.similarity import Work

MOST_LINES = 600  # shown of one entry
MOST_PAIRS = 200


def write_similar(workspace: Workspace, request: SimilarRequest) -> SimilarDocument:
    similar = find_similar(workspace, request)
    if request.out:
        request.out.write_text(page(similar), encoding="utf-8")
    return similar.document


def page(similar: Similar) -> str:
    sections = []
    room = MOST_PAIRS
    for likeness, found in zip(similar.likenesses, similar.document.found, strict=True):
        names = list(map(with_author, found.entries, found.authors))
        first, *others = likeness.works
        shown = {"starter": [], "identical": others[:1]}.get(found.kind, others)[:room]
        room -= len(shown)
        pairs = [
            [
                (names[0], listing_of(similar, first, other)),
                (name, listing_of(similar, other, first)),
            ]
            for name, other in zip(names[1:], shown, strict=False)
        ]
        sections.append((found, names, pairs))
    return render(
        "similar.html",
        title="Entries that look alike",
        similar=similar.document,
        sections=sections,
        titles=LIKENESSES,
        caution=CAUTION,
        is_cut_short=not room,
    )


def listing_of(similar: Similar, work: Work, other: Work) -> Iterator[tuple[str, str, str]]:
    """Yield each line's kind, number and text. The starter's lines are counted, and not shown."""
    kinds = similar.comparer.lines_by_kind(work.source, other.source)
    lines = work.source.lines
    kind = "own"
    marked = []
    with_code = {token.line for token in work.source.tokens}
    for place, line in reversed(list(enumerate(lines[:MOST_LINES]))):
        if place in with_code:
            kind = kinds.get(place, "own")
        # A comment is left out with the starter's code below it, but is never marked as shared.
        marked.append((kind if place in with_code or kind == "starter" else "own", line))
    for file, own in groupby(reversed(marked), lambda each: each[1].file):
        yield "file", "", file
        for kind, run in groupby(own, lambda each: each[0]):
            if kind == "starter":
                yield "gap", "", f"{count(len(list(run)), 'line')} of the starter"
            else:
                yield from ((kind, str(line.number), line.text.expandtabs(4)) for _, line in run)
    if len(lines) > MOST_LINES:
        yield "gap", "", f"and {count(len(lines) - MOST_LINES, 'more line')}"
