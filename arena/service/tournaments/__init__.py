"""Tournaments: running them, and rating, amending and exporting their results."""
