"""One game: seats, clock and forfeits, and a session with people at it."""
