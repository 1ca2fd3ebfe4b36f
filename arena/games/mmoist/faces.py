"""What is printed on each MMOIST card."""

from functools import lru_cache

from arena.html.tabletop.pieces import Face
from engine.game import Game
from engine.mmoist.guide import LabGuide

UNITS = {"coin_unit": "BP", "work_unit": "AP"}
FIELD_ICONS = {
    "physics": "atom",
    "chemistry": "flask",
    "biology": "leaf",
    "maths": "sigma",
    "computer science": "code",
    "crackpot science": "saucer",
}
KIND_LOOKS = {
    "conference": ("talk", "amber"),
    "grant": ("bank", "teal"),
    "attack": ("bolt", "wine"),
    "reaction": ("shield", "purple"),
}
DRAWINGS = {
    "Undergrad": "undergrad",
    "PhD student": "phd",
    "Postdoc": "postdoc",
    "Staff scientist": "staff",
    "Conference": "conference",
    "Big Grant II": "grant",
    "Real job offer": "job",
    "Fabricate results": "fabricate",
    "Lab explosion": "explosion",
    "Illness": "illness",
    "Angry referee": "referee",
    "Cite me!": "cite",
}
KIND_DRAWINGS = {
    "staff": "staff",
    "conference": "conference",
    "grant": "grant",
    "attack": "explosion",
    "reaction": "referee",
}


@lru_cache(maxsize=32)
def faces_of(game: Game) -> dict[str, Face]:
    guide = game.guide
    assert isinstance(guide, LabGuide)
    faces = {}
    for name, shown in guide.faces.items():
        rules = guide.cards_by_name[name]
        if shown.kind == "staff":
            title = rules.rank
            kind = f"{rules.field} staff"
            icon = FIELD_ICONS.get(rules.field, "person")
            colour = rules.colour
        else:
            title = name
            kind = shown.kind
            icon, colour = KIND_LOOKS[shown.kind]
        coin = f"{shown.bp}{'+' if rules.is_bid else ''}" if shown.bp else ""
        art = DRAWINGS.get(title, KIND_DRAWINGS[shown.kind])
        faces[name] = Face(
            title, kind, shown.text, icon, colour, coin, str(shown.ap or ""), art=art, **UNITS
        )
    return faces
