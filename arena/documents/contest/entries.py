"""Bots of one's own: checked, submitted and marked."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pydantic import Field

from arena.documents.rules import TermsDocument
from tournaments.document import Document, ScreenOnly
from tournaments.ratings.standings import Standing

if TYPE_CHECKING:
    from tournaments.contest.submit import Verdict
    from tournaments.course.results import Mark
    from tournaments.store.contest import Contestant, Version


class VerdictDocument(Document):
    path: str
    name: str | None
    status: str
    """One of "accepted", "unchanged" and "rejected"; or in a dry run, "matched"."""
    version: int | None
    remark: str | None
    """The reason for a rejection, or a warning."""
    author: str = ""
    files: list[str] = Field(default_factory=list)
    """As they were handed in. `path` is the first."""
    late: bool = False

    @classmethod
    def of(cls, verdict: Verdict, shown_as: Mapping[Path, str]) -> Self:
        hand_in = verdict.hand_in
        paths = [shown_as.get(item.path, str(item.path)) for item in hand_in.items]
        return cls(
            path=paths[0],
            name=verdict.name,
            status=verdict.status,
            version=verdict.version,
            remark=verdict.remark,
            author=hand_in.author,
            files=paths,
            late=bool(hand_in.is_late),
        )


class SubmissionDocument(Document):
    """`arena bot submit`"""

    entries: list[VerdictDocument]


class VersionDocument(Document):
    version: int
    hash: str
    created: str
    files: list[str]
    """What they were called when they were handed in."""
    late: bool

    @classmethod
    def of(cls, each: Version) -> Self:
        return cls(
            version=each.number,
            hash=each.digest,
            created=each.created.isoformat(),
            files=list(each.files),
            late=each.is_late,
        )


class ContestantDocument(Document):
    name: str
    author: str
    status: str
    version: int | None
    rejection: str | None
    """Why the latest submission failed, if it did."""
    versions: list[VersionDocument]
    withdrawn: list[VersionDocument]


def contestant_fields(contestant: Contestant) -> dict[str, Any]:
    return {
        "name": contestant.name,
        "author": contestant.author,
        "status": contestant.status,
        "version": contestant.latest.number if contestant.latest else None,
        "rejection": contestant.rejection,
        "versions": list(map(VersionDocument.of, contestant.versions)),
        "withdrawn": list(map(VersionDocument.of, contestant.withdrawn)),
    }


class BotListDocument(Document):
    """`arena bot list`"""

    bots: list[ContestantDocument]


class HeadToHeadDocument(Document):
    games: int
    mean_score: float


class RatingDocument(Standing, TermsDocument):
    """One version's standing in one pool."""

    version: int
    head_to_head: dict[str, HeadToHeadDocument]
    pool_key: ScreenOnly[str]


class AppearanceDocument(Document):
    tournament: str
    created: str
    elo: float | None
    pool_key: ScreenOnly[str]


class OutputDocument(Document):
    id: int
    output: str


class BotDocument(ContestantDocument):
    """`arena bot show`"""

    ratings: list[RatingDocument]
    """Latest version first; and for each, its most played pool first."""
    history: list[AppearanceDocument]
    outputs: list[OutputDocument]
    """What it printed in its latest games."""
    is_submitted: ScreenOnly[bool]


class RetirementDocument(Document):
    """`arena bot retire`"""

    retired: str


class SourceDocument(Document):
    """`arena bot source`"""

    entry: str
    folder: str
    files: list[str]


class MarkDocument(Document):
    """A row of `arena export --standings`."""

    name: str
    author: str
    version: int | None
    status: str
    elo: float | None
    low: float | None
    high: float | None
    games: int | None
    mean_score: float | None
    forfeits: int | None
    reason: str | None
    late: bool
    adjusted_score: float | None = None
    """Only with `--adjust-luck`."""

    @classmethod
    def of(cls, mark: Mark, is_adjusted: bool) -> Self:
        row = mark.standing
        adjusted = row.adjusted_score if row else None
        return cls(
            name=mark.name,
            author=mark.author,
            version=mark.version,
            status=mark.status,
            elo=row.elo if row else None,
            low=row.low if row else None,
            high=row.high if row else None,
            games=row.games if row else None,
            mean_score=row.mean_score if row else None,
            forfeits=row.forfeits if row else None,
            reason=mark.reason,
            late=mark.is_late,
            **({"adjusted_score": adjusted} if is_adjusted else {}),
        )
