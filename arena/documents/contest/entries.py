"""Bots of one's own: checked, submitted and marked."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import Field

from arena.documents.contest.settings import OwnOutcomeDocument
from arena.documents.rules import TermsDocument
from tournaments.document import Document, ScreenOnly
from tournaments.ratings.standings import Standing

if TYPE_CHECKING:
    from tournaments.course.results import EntrantResult
    from tournaments.schedule.entrants import Version
    from tournaments.store.contest.contestants import Contestant


VerdictStatus = Literal["accepted", "unchanged", "rejected", "matched"]
"""Only a dry run says "matched"."""


class VerdictDocument(Document):
    path: str
    name: str | None
    status: VerdictStatus
    version: int | None
    remark: str | None
    """The reason for a rejection, or a warning."""
    author: str = ""
    files: list[str] = Field(default_factory=list)
    """As they were handed in. `path` is the first."""
    late: bool = False
    output: str = ""
    """What a rejected entry printed."""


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
    chosen: int | None
    """The version that they chose for the final, if they did."""
    team: str | None
    """The team that they are in, whose entry plays in place of their own."""
    members: list[str]
    """If it is a team."""

    @classmethod
    def of(cls, contestant: Contestant, **more: Any) -> Self:
        return cls(
            name=contestant.name,
            author=contestant.author,
            status=contestant.status,
            version=contestant.latest.number if contestant.latest else None,
            rejection=contestant.rejection,
            versions=list(map(VersionDocument.of, contestant.versions)),
            withdrawn=list(map(VersionDocument.of, contestant.withdrawn)),
            chosen=contestant.chosen,
            team=contestant.team,
            members=[each.name for each in contestant.members],
            **more,
        )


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

    # Only for an entry of a contest that has a ladder
    alias: str | None = None
    games: list[OwnOutcomeDocument] = Field(default_factory=list)
    """The latest few."""
    forfeited_games: list[OwnOutcomeDocument] = Field(default_factory=list)
    """Likewise."""


class RetirementDocument(Document):
    """`arena bot retire`"""

    retired: str


class SourceDocument(Document):
    """`arena bot source`"""

    entry: str
    folder: str
    files: list[str]


class ResultRowDocument(Document):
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

    # Which bot it is, as in `SpecDocument`. They are empty for someone who did not play.
    spec: str = ""
    spec_version: str = ""
    model: str = ""
    files: str = ""

    # The same in every row
    game: str = ""
    rules_version: int | None = None
    options: str = ""
    deck: str = ""
    partners: str = ""
    arena_version: str = ""
    played_with: str = ""

    @classmethod
    def of(cls, result: EntrantResult, is_adjusted: bool) -> Self:
        row = result.standing
        adjusted = row.adjusted_score if row else None
        document = cls(
            name=result.name,
            author=result.author,
            version=result.version,
            status=result.status,
            elo=row.elo if row else None,
            low=row.low if row else None,
            high=row.high if row else None,
            games=row.games if row else None,
            mean_score=row.mean_score if row else None,
            forfeits=row.forfeits if row else None,
            reason=result.reason,
            late=result.is_late,
        )
        return document.changed(adjusted_score=adjusted) if is_adjusted else document
