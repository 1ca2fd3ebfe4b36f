"""Cards, chips, tiles and buttons. Each is drawn once, and kept for every table that shows it."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from markupsafe import Markup

from arena.html.tabletop.scene import Option, Scene
from arena.html.templating import environment

TEMPLATES = environment()
kept = lru_cache(maxsize=2048)
NO_OPTIONS: tuple[Option, ...] = ()


class Face(NamedTuple):
    """What is printed on a card."""

    title: str
    kind: str
    text: str
    icon: str
    colour: str
    coin: str = ""
    """Its price in money."""
    work: str = ""
    """Its price in work; on a chip, the work that it supplies."""
    flavour: str = ""


@cache
def macros(template: str) -> Any:
    return TEMPLATES.get_template(template).module


def drawn(macro: str, *arguments: object) -> Markup:
    piece: Markup = getattr(macros("pieces.html"), macro)(*arguments)
    return piece


@kept
def card(face: Face, options: tuple[Option, ...] = NO_OPTIONS, note: str = "") -> Markup:
    """A whole card. With one option a tap plays it, and with more a tap offers them."""
    return drawn("card", face, options, note)


@kept
def chip(face: Face, label: str, look: str = "", options: tuple[Option, ...] = ()) -> Markup:
    """A small card. With one option a tap plays it; otherwise a tap shows its text."""
    return drawn("chip", face, label, look, options)


@kept
def tile(face: Face, status: str, look: str, options: tuple[Option, ...] = ()) -> Markup:
    """A place on the board. A tap shows its text and its options."""
    return drawn("tile", face, status, look, options)


@kept
def button(option: Option) -> Markup:
    return drawn("button", option)


@kept
def menu(label: str, options: tuple[Option, ...]) -> Markup:
    """A button that offers further buttons."""
    return drawn("menu", label, options)


@kept
def recap_line(text: str, look: str) -> Markup:
    return drawn("recap_line", text, look)


def joined(pieces: Sequence[Markup]) -> Markup:
    return Markup("\n".join(pieces))


def recap(scene: Scene) -> Markup:
    """The lines since the viewer's last move, as the items of a list."""
    guide = scene.game.guide
    looks = dict.fromkeys(guide.asides, "aside") | dict.fromkeys(guide.surprises, "surprise")
    items = []
    for (text, kind), alike in groupby(scene.recap, lambda line: (line.text, line.kind)):
        times = len(list(alike))
        told = text if times == 1 else f"{text} ({times} times)"
        items.append(recap_line(told, looks.get(kind, kind)))
    return joined(items)
