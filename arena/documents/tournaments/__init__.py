"""Tournaments, their standings and their games."""
