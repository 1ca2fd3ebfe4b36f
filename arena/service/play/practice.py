"""Practice: a table that goes on from a position of a finished game."""

from arena.service.play.site_table import stored_table
from arena.service.workspace import Workspace


def seat_held(workspace: Workspace, code: str, key: str) -> int | None:
    """Return the seat that a key's hash holds at a table, if any."""
    held_seats = stored_table(workspace, code).held_seats
    return next((seat for seat, held in held_seats.items() if held.key == key), None)
