"""What a seat sees of one of OpenSpiel's games."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    picture: str
    """The position as OpenSpiel prints it, or as much of it as the seat may see."""
    last_action: int | None = None
    """OpenSpiel's number for the last action, in a game that hides nothing."""
