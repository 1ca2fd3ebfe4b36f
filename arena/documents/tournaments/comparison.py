"""Two tournaments, compared deal by deal."""

from arena.documents.provenance import Provenance
from arena.documents.rules import TermsDocument
from tournaments.document import Document, Figure


class ChangeDocument(Document):
    first: Figure
    second: Figure
    difference: Figure
    """The second, less the first."""
    margin: Figure | None
    """Half the width of the difference's 95% interval. One deal gives none."""


class ComparedBotDocument(Document):
    bot: str
    is_same_bot: bool
    """False if the name stands for other code or options in the second tournament."""
    deals: int
    score: ChangeDocument
    group_wins: ChangeDocument | None
    forfeits: list[int]
    """In each tournament, on these deals."""


class ComparedTournamentDocument(Provenance, TermsDocument):
    name: str


class ComparisonDocument(Document):
    """`arena tournament compare`"""

    first: str
    second: str
    pool_titles: list[str]
    bots: list[ComparedBotDocument]
    tournaments: list[ComparedTournamentDocument]
