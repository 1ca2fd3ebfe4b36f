"""Poster Session, a game for Academia Arena: its rules, and the optional parts."""

from poster_session.rules import Rules


class PosterSession(Rules):
    name = "poster-session"
