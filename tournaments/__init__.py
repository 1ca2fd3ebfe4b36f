"""Many games, and what they show. Nothing here prints."""
