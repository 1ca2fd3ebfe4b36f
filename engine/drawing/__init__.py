"""From a board's description to what the screens draw."""
