"""The end of a course: marks, feedback, and entries that look alike."""

from typing import Literal

from tournaments.document import Document, Figure, ScreenOnly


class GradeDocument(Document):
    name: str
    author: str
    team: str | None
    """The team whose mark they share."""
    status: str
    late: bool
    points: Figure | None
    """None if it is left for a person to decide."""
    lead: Figure | None
    """Its Elo, less that of the level that it is marked against."""
    margin: Figure | None
    """Half the width of the lead's 95% interval."""
    could_be: list[Figure] | None
    """If that interval holds a boundary, the points at its two ends."""
    remark: str


class GradesDocument(Document):
    """`arena contest marks`"""

    tournament: str
    scheme: list[str]
    """In sentences."""
    points: float
    """What the marks are out of."""
    marks: list[GradeDocument]
    out: str | None
    column: str | None
    adjusts_luck: ScreenOnly[bool]
    could_adjust_luck: ScreenOnly[bool]
    """Whether the luck was left in, though it could be taken out."""


class FeedbackPageDocument(Document):
    name: str
    status: str
    page: str
    games: str | None
    """A file of the games that the page speaks of, for `arena bot debug`."""


class FeedbackDocument(Document):
    """`arena contest feedback`"""

    tournament: str
    pages: list[FeedbackPageDocument]


class LikenessDocument(Document):
    kind: Literal["identical", "renamed", "overlapping", "starter"]
    entries: list[str]
    authors: list[str]
    share: Figure
    """Of the smaller one's own code, how much is in the other."""


class SimilarDocument(Document):
    """`arena contest similar`"""

    compared: int
    found: list[LikenessDocument]
    not_read: list[str]
    """The entries of which some or all was too large to compare, or was no text."""
    out: str | None
