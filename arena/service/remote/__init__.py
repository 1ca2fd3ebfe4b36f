"""What an entrant asks of a contest's site from their own machine, with no database."""
