"""The players at the Open Science table: a face each, with all that they have a tap away."""

from functools import lru_cache
from pathlib import Path

from markupsafe import Markup

from arena.games.open_science.faces import faces_of
from arena.html.tabletop.faces import seat_faces
from arena.html.tabletop.pieces import MOST_CACHED, Face, joined, load_macros
from arena.html.tabletop.scene import Scene
from engine.open_science.guide import StudyGuide
from engine.open_science.text import third_person
from engine.open_science.view import Player

TEMPLATE = Path(__file__).with_name("board.html")
COLOURS = ("red", "blue", "violet", "green", "amber")


def seat_looks(scene: Scene) -> list[tuple[str, str]]:
    return looks_of(tuple(scene.names), scene.seat)


@lru_cache(maxsize=512)
def looks_of(names: tuple[str, ...], viewer: int | None) -> list[tuple[str, str]]:
    """Return each seat's drawing and colour. Whoever is named after a colour wears it."""
    words = [name.casefold() for name in names]
    spare = iter([colour for colour in COLOURS if colour not in words])
    colours = [f"in-{word if word in COLOURS else next(spare, 'red')}" for word in words]
    if viewer is not None:
        colours[viewer] = "me"
    return list(zip(seat_faces(names, viewer), colours, strict=True))


def seats(scene: Scene, guide: StudyGuide) -> Markup:
    looks = seat_looks(scene)
    return joined(
        [
            seat_button(
                seat,
                scene.name(seat),
                *looks[seat],
                seat == scene.mover,
                player.role.name if player.role else "",
                (player.hand_size, len(player.tools), len(player.kept_events)),
                belongings(guide, player, seat == scene.seat),
            )
            for seat, player in enumerate(scene.table.players)
        ]
    )


@lru_cache(maxsize=MOST_CACHED)
def seat_button(
    seat: int,
    name: str,
    face: str,
    colour: str,
    is_moving: bool,
    role: str,
    counts: tuple[int, int, int],
    details: Markup,
) -> Markup:
    """`counts` are of the Ideas in hand, the active Tools, and the Events that last."""
    look = f"{colour} moving" if is_moving else colour
    html: Markup = load_macros(TEMPLATE).seat(seat, name, face, look, role, *counts, details)
    return html


def belongings(guide: StudyGuide, player: Player, is_mine: bool) -> Markup:
    faces = faces_of(guide)
    objective = "met" if player.meets_objective else "not met"
    cards = [
        *([(player.role, f"Role, with its objective {objective}")] if player.role else []),
        *((each, "Active Tool") for each in player.tools),
        *((each, "Tool in hand") for each in player.tools_in_hand),
        *((each, "Lasting Event") for each in player.kept_events),
    ]
    ideas = [(each.id, each.token.capitalize()) for each in player.outputs]
    if not is_mine:
        ideas += [(each.id, "In hand") for each in player.hand]
    return joined(
        [
            *(listed(faces[card.id], status, is_mine) for card, status in cards),
            *(listed_idea(faces[idea].title, status) for idea, status in ideas),
        ]
    )


@lru_cache(maxsize=MOST_CACHED)
def listed(face: Face, status: str, is_mine: bool = True, buttons: Markup | None = None) -> Markup:
    """A card as a line of a sheet. Another player's card speaks of them, and not to the viewer."""
    shown = face if is_mine else face._replace(text=third_person(face.text))
    html: Markup = load_macros(TEMPLATE).listed(shown, status, buttons)
    return html


@lru_cache(maxsize=MOST_CACHED)
def listed_idea(title: str, status: str) -> Markup:
    html: Markup = load_macros(TEMPLATE).listed_idea(title, status)
    return html
