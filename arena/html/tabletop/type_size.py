"""Chooses the size of type at which a card's words fit on paper, with no browser to ask."""

from math import ceil
from unicodedata import east_asian_width

from arena.html.tabletop.pieces import Face

ROOM = {11: 47, 10: 49, 9: 56, 8: 60, 7: 62, 6: 62, 5: 62, 4: 62, 3: 62}
"""For each size in points that `print.css` has, the millimetres of height that words may take.

The drawing has the rest, and gives way if the words take more than is reckoned here.
"""
POINT = 25.4 / 72  # millimetres
WIDTH = 53  # millimetres
LEADING = 1.2


def ems(letter: str) -> float:
    """Return about how wide a letter is, with its share of the gap at the end of a line."""
    if letter in "MWmw@%" or east_asian_width(letter) in "WF":
        return 1.0
    return 0.72 if letter.isupper() else 0.52


def height_of(words: str, points: float) -> float:
    em = points * POINT
    return ceil(sum(map(ems, words)) * em / WIDTH) * em * LEADING


def type_size(face: Face) -> int:
    """Return the largest size that leaves room for the card's drawing."""
    scaled = (face.title, 1.45), (face.kind, 0.9), (face.text, 1.0), (face.flavour, 0.9)
    for size, room in ROOM.items():
        padding = 3.5 * size * POINT
        if padding + sum(height_of(words, size * scale) for words, scale in scaled) <= room:
            return size
    return min(ROOM)
