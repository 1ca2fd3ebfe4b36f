"""Standings, stages and lists of tournaments, in a terminal."""
