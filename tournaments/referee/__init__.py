"""One game: seats, clock and forfeits, and a session with people at it."""

from tournaments.referee.referee import play_game

__all__ = ["play_game"]
