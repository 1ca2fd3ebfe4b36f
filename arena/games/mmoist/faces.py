"""What is printed on each MMOIST card."""

from functools import lru_cache

from arena.games.mmoist.looks import look_of
from arena.html.tabletop.pieces import Face
from engine.deck import named_art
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


@lru_cache(maxsize=32)
def faces_of(game: Game) -> dict[str, Face]:
    """Return the faces that all equal decks share, and so with no deck's own flavour lines."""
    guide = game.guide
    assert isinstance(guide, LabGuide)
    assert game.deck_as_read is not None
    named = named_art(game.deck_as_read.fields)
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
        look = look_of(title, shown.kind)
        section = shown.kind if shown.kind in ("staff", "reaction") else "action"
        faces[name] = Face(
            title=title,
            kind=kind,
            text=shown.text,
            icon=icon,
            colour=colour,
            coin=coin,
            work=str(shown.ap or ""),
            flavour=look.flavour,
            art=named.get((section, title), look.art),
            **UNITS,
        )
    return faces
