"""A decision that was met again."""

from tournaments.document import Document


class DebugDocument(Document):
    """`arena bot debug`"""

    id: int | None
    """The game's, if it has one."""
    seat: int
    after: int
    """How many moves had been made."""
    player: str | None
    """Who had the seat then. None for a case from a check."""
    reason: str
    """What that player did then: why it forfeited, or the move that it played."""
    move: str | None
    """What the bot plays now."""
    fault: str | None
    """Why it would forfeit now."""
    seconds: float | None
    memory: int | None
    """In MB."""
    output: str
    """What it printed, from the start of the game."""
