"""Single games: with people at the table, or between bots."""
