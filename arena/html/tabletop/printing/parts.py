"""What a game needs on a real table."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.html.tabletop.pieces import Face
from engine.game import Chapter


class Printed(NamedTuple):
    """A kind of card on paper."""

    face: Face
    copies: int
    back: str
    """The pile that it belongs to, which its back names."""


class Token(NamedTuple):
    label: str
    icon: str
    colour: str
    copies: int


class Track(NamedTuple):
    """Numbered squares, on which a token keeps count."""

    title: str
    highest: int


class Kit(NamedTuple):
    tokens: Sequence[Token]
    tracks: Sequence[Track]
    """For each of two players, or none."""
    rules: Sequence[Chapter]
    """For the first page of rules."""
    reference: Chapter
    """For the second."""
