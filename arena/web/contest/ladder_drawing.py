"""The standings, drawn once for everyone who may see them."""

import gzip
import hashlib
import pickle
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple, Self

from markupsafe import Markup

from arena.documents.contest.remote import CaptionDocument, CaptionsDocument
from arena.documents.contest.settings import LadderDocument
from arena.service.contest.ladder import standings
from arena.service.contest.ladder.leaders import Top, load_tops
from arena.service.contest.ladder.showing import Audience, load_audience
from arena.service.workspace import Workspace
from arena.views.standings import repeats, standings_table
from arena.web.core.rendering import TEMPLATES
from engine.errors import NotFound
from engine.words import duration
from tournaments.schedule.contest import ContestTerms

HTML = "text/html; charset=utf-8"
JSON = "application/json"
ENTRY_ROW = Markup('<tr class="{}" data-alias="{}">')  # as ladder_rows.html has it


class Body(NamedTuple):
    """An answer that is ready to send."""

    media_type: str
    plain: bytes
    zipped: bytes
    tag: str

    @classmethod
    def of(cls, media_type: str, text: str) -> Self:
        plain = text.encode()
        tag = f'W/"{hashlib.sha256(plain).hexdigest()[:24]}"'
        return cls(media_type, plain, gzip.compress(plain, compresslevel=6), tag)


@dataclass(frozen=True)
class Drawing:
    rows: Body
    ladder: Body
    final: Body | None
    captions: CaptionsDocument
    tops: Mapping[int, Top]
    size: int
    """How many rows it has."""
    pickled: bytes
    """The ladder's `document`, which few need, and which takes the site a while to unpack."""

    @cached_property
    def document(self) -> LadderDocument:
        document: LadderDocument = pickle.loads(self.pickled)
        return document

    def rows_for(self, alias: str | None) -> Markup:
        """Return the rows, with those of one entrant marked. ladder.js does this after a poll."""
        rows = self.rows.plain.decode()
        if alias is not None:
            rows = rows.replace(ENTRY_ROW.format("entry", alias), ENTRY_ROW.format("own", alias))
        return Markup(rows)


class Showing(NamedTuple):
    drawing: Drawing
    audience: Audience
    """It is read after the drawing, which so holds nothing that they might not have seen."""


class Drawer:
    """Draws again only if the standings have changed. For one thread at a time."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._last: tuple[object, Drawing] | None = None

    def show(self) -> Showing:
        drawing = self._draw(self.workspace.store.terms.read())
        return Showing(drawing, load_audience(self.workspace))

    def _draw(self, contest: ContestTerms) -> Drawing:
        ladder = standings.load_ladder(self.workspace, contest)
        try:
            final = standings.load_final(self.workspace, contest)
        except NotFound:
            final = None
        texts = as_json(ladder), final and as_json(final)
        basis = contest, texts, final and (final.goal, final.is_open_ended)
        if self._last is None or self._last[0] != basis:
            rows = TEMPLATES.get_template("ladder_rows.html").render(
                ladder=ladder,
                final=final,
                standings_table=standings_table,
                repeats=repeats,
                duration=duration,
            )
            drawing = Drawing(
                rows=Body.of(HTML, rows),
                ladder=Body.of(JSON, texts[0]),
                final=Body.of(JSON, texts[1]) if texts[1] else None,
                captions=CaptionsDocument(
                    ladder=CaptionDocument.of(ladder),
                    final=CaptionDocument.of(final) if final else None,
                ),
                tops=load_tops(self.workspace, contest, ladder, final),
                pickled=pickle.dumps(ladder),
                size=len(ladder.standings) + (len(final.standings) if final else 0),
            )
            self._last = basis, drawing
        return self._last[1]


def as_json(document: LadderDocument) -> str:
    return document.model_dump_json(exclude_unset=True)


def show_in_worker(db: str) -> Showing:
    return drawer_of(db).show()


@cache
def drawer_of(db: str) -> Drawer:
    return Drawer(Workspace(db))
