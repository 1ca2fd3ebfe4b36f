"""Games and results in files: exported games, and CSV."""
