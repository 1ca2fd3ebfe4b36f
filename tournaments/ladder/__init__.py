"""A ladder: choosing its next games, playing them, and rating every version."""
