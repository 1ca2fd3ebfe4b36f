"""A contest's entries: taking them in, checking them, and showing them."""
