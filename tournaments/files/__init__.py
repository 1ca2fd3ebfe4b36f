"""Games and results in files: exported games, arrays to learn from, and CSV."""
