"""Poster Session, a game for Academia Arena: its rules, and every optional part."""

from functools import cached_property

from engine.parts import Parts
from poster_session.features import SessionFeatures
from poster_session.rules import DRAW, Rules


class PosterSession(Rules):
    name = "poster-session"
    parts = Parts(
        board="poster_session.board:board",
        policy="poster_session.policy:Opportunist",
        starter="poster_session:starter.py",
        is_fair_on_real_states=True,  # the policy and the features read no hidden card
    )
    chance_events = frozenset([DRAW])  # with Session.reshuffle, this lets luck be taken out

    @cached_property
    def features(self):
        features = SessionFeatures()
        features.measure(self.deal(0))
        return features
