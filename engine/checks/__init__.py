"""What random play can tell of a game: whether it is sound, and has chance or secrets."""
