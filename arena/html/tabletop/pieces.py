"""Cards, chips, tiles and buttons. Each is drawn once, and kept for every table that shows it."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup

from arena.html.tabletop.art import drawings, game_drawings
from arena.html.tabletop.scene import BoardOption, Scene
from arena.html.templating import environment

TEMPLATES = environment()
TEMPLATES.globals.update(drawings=drawings, game_drawings=game_drawings)
MOST_CACHED = 2048  # of each kind of piece
NO_OPTIONS: tuple[BoardOption, ...] = ()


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
    coin_unit: str = ""
    work_unit: str = ""
    coin_look: str = ""
    """Of a price as things stand: "cheap" if it is discounted, "short" if it cannot be paid."""
    work_look: str = ""
    art: str = ""
    """The name of its drawing. With none, its icon serves."""


@cache
def macros(template: str) -> Any:
    return TEMPLATES.get_template(template).module


@cache
def load_macros(path: Path) -> Any:
    """Return the macros of a game's own template, which may import those of `pieces.html`."""
    return TEMPLATES.from_string(path.read_text(encoding="utf-8")).module


def draw(macro: str, *arguments: object) -> Markup:
    piece: Markup = getattr(macros("pieces.html"), macro)(*arguments)
    return piece


@lru_cache(maxsize=MOST_CACHED)
def card(face: Face, options: tuple[BoardOption, ...] = NO_OPTIONS, note: str = "") -> Markup:
    """A whole card. With one option a tap plays it, and with more a tap offers them."""
    return draw("card", face, options, note)


@lru_cache(maxsize=MOST_CACHED)
def chip(face: Face, label: str, look: str = "", options: tuple[BoardOption, ...] = ()) -> Markup:
    """A small card. With one option a tap plays it; otherwise a tap shows its text."""
    return draw("chip", face, label, look, options)


@lru_cache(maxsize=MOST_CACHED)
def tile(face: Face, status: str, look: str, options: tuple[BoardOption, ...] = ()) -> Markup:
    """A place on the board. A tap shows its text and its options."""
    return draw("tile", face, status, look, options)


@lru_cache(maxsize=MOST_CACHED)
def button(option: BoardOption) -> Markup:
    return draw("button", option)


@lru_cache(maxsize=MOST_CACHED)
def menu(label: str, options: tuple[BoardOption, ...]) -> Markup:
    """A button that offers further buttons."""
    return draw("menu", label, options)


@lru_cache(maxsize=MOST_CACHED)
def recap_line(text: str, look: str) -> Markup:
    return draw("recap_line", text, look)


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
