"""A training run."""

from tournaments.document import Document, Figure, ScreenOnly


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
    yardstick: ScreenOnly[str]
    """What a trial's score is."""


class TuningDocument(Document):
    """`arena tune`. The scores are from the test alone, and are None if it was stopped before."""

    bot: str
    against: list[str]
    game: str
    seed: str
    games: int
    is_finished: bool
    best: dict[str, int | float]
    importance: dict[str, Figure]
    """How far each option moves the score over its range, by the fitted curve."""
    spec: str
    """The bot with the best options."""
    test_games: int
    score: Figure | None
    given_score: Figure | None
    """Of the bot as it was given, on the same deals."""
    gain: Figure | None
    margin: Figure | None
    """Half the width of the gain's 95% interval."""
    is_gain: bool
    """Whether the whole test was played, and all of that interval is above 0."""
    forfeits: int
    forfeit: str | None
    """The options and the cause of one of those."""
