"""Scores a bot's choices in fixed positions."""
