"""Open Science: The Game: a group races to publish five Insights before the deck runs out."""
