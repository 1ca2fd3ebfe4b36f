"""A training run."""

from arena.documents.base import Document


class TrialDocument(Document):
    games: int
    lead: float | None
    """Its mean score less that of the model kept before it; None for the first."""
    score: float
    kept: bool


class TrainingDocument(Document):
    """`arena train`"""

    model: str
    games: int
    rounds: list[TrialDocument]
