"""The commands that run tournaments, and rate and export their results."""
