"""What is printed on each Open Science card."""

from collections.abc import Mapping
from functools import lru_cache

from arena.games.open_science.looks import art_of
from arena.html.tabletop.pieces import Face
from engine.deck import named_art
from engine.open_science.guide import StudyGuide
from engine.open_science.progress import IDEA_KINDS
from engine.open_science.view import Card
from engine.words import listing

LOOKS = {
    "method": ("Method", "flask", "green"),
    "data": ("Data Set", "data", "teal"),
    "analysis": ("Analysis", "sigma", "blue"),
    "insight": ("Insight", "bulb", "amber"),
    "tool": ("Tool", "wrench", "white"),
    "role": ("Role", "person", "purple"),
    "event": ("Event", "bolt", "wine"),
}


def face_of(shown: Card, faces: Mapping[str, Card]) -> Face:
    kind, icon, colour = LOOKS[shown.kind]
    art = art_of(shown.name, shown.kind)
    if shown.kind not in IDEA_KINDS:
        return Face(shown.name, kind, shown.text, icon, colour, art=art)
    needs = [faces[each].name for each in shown.requires]
    text = f"Builds on {listing(needs)}." if needs else "Needs nothing else."
    return Face(shown.name, kind, text, icon, colour, art=art)


def priced(face: Face, points: str) -> Face:
    return face._replace(work=points, work_unit="point" if points == "1" else "points")


@lru_cache(maxsize=32)
def faces_of(guide: StudyGuide) -> dict[str, Face]:
    """Return each card's face by its id, with the drawing that its deck names, if any."""
    assert guide.deck_as_read is not None
    faces = {key: face_of(shown, guide.faces) for key, shown in guide.faces.items()}
    for (_, key), art in named_art(guide.deck_as_read.fields).items():
        if key in faces:
            faces[key] = faces[key]._replace(art=art)
    return faces
