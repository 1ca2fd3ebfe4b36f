"""Pieces and buttons. Each is drawn once, and kept for every table that shows it."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup, escape

from arena.html.tabletop.art import drawings, game_drawings
from arena.html.tabletop.scene import BoardOption, Scene
from arena.html.templating import environment
from engine.guide import Guide, Line

TEMPLATES = environment()
TEMPLATES.globals.update(drawings=drawings, game_drawings=game_drawings)
MOST_CACHED = 4096  # of each kind of piece
LONGEST_RECAP = 12  # lines
ROUTINE = ("turn", "pay", "end")  # kinds of event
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
    """Its price in work; on a member of staff, the work that it supplies."""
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


@lru_cache(maxsize=256)
def layout(macro: Callable[..., Markup], *shape: int | str) -> str:
    """Return what a macro draws for a shape, with a `{name}` wherever a piece is to go.

    A board is put together at every move, and filling a layout is far quicker than a macro. A
    shape must hold no user's text.
    """
    return str(macro(*shape))


def fill(places: str, **pieces: Markup) -> Markup:
    return Markup(places.format_map(pieces))


class Piece(NamedTuple):
    """Something on the table that a tap raises, to show its whole card and its buttons."""

    card: str
    """As in `Move.card`."""
    face: Face
    options: tuple[BoardOption, ...] = NO_OPTIONS
    note: str = ""
    """For the foot of the raised card."""
    is_against: bool = False
    """Whether that note speaks against playing it."""
    is_first: bool = False
    """Whether it is raised before anything is tapped."""
    staged: str = ""
    """The moves that its button makes while the board is at a `Stage`."""


class Stage(NamedTuple):
    """A move that is made only once a piece has been picked for it, and so can be cancelled."""

    question: str
    label: str
    remark: str


@lru_cache(maxsize=MOST_CACHED)
def card(piece: Piece, look: str = "") -> Markup:
    """A card in a hand, or among a few to choose from."""
    return with_raised(piece, f"card {look}", card_front(piece.face))


@lru_cache(maxsize=MOST_CACHED)
def card_front(face: Face) -> Markup:
    return draw("card_front", face)


def with_raised(piece: Piece, look: str, front: Markup, place: str = "") -> Markup:
    """Return a piece's button, which has a `front`, and after it what it is when raised."""
    options = piece.options
    is_playable = bool(options) and options[0].do == "move"
    if options[2:]:
        buttons = draw("choose", piece.face.title, options)
    else:
        buttons = joined([button(each._replace(is_default=True)) for each in options])
    return fill(
        layout(macros("pieces.html").piece, place, is_playable, piece.is_first, bool(piece.staged)),
        look=escape(f"{look} {piece.face.colour}"),
        card=escape(piece.card),
        staged=escape(piece.staged),
        front=front,
        whole=whole_card(piece.face, piece.note, piece.is_against),
        buttons=buttons,
    )


@lru_cache(maxsize=MOST_CACHED)
def button(option: BoardOption) -> Markup:
    return draw("button", option)


@lru_cache(maxsize=MOST_CACHED)
def whole_card(face: Face, note: str = "", is_against: bool = False) -> Markup:
    html: Markup = macros("cards.html").still(face, note, "against" if is_against else "")
    return html


@lru_cache(maxsize=MOST_CACHED)
def actions(
    main: BoardOption | None, others: tuple[BoardOption, ...], hint: str = "", ending: str = ""
) -> Markup:
    """The gold button, and one that offers the others, of which `hint` gives an idea.

    While a raised card has the gold button, the other offers `main` too, under the name `ending`.
    """
    gold = main._replace(is_default=True) if main else None
    grey = [each._replace(is_default=False) for each in others]
    return draw("actions", gold, grey, hint, ending)


@lru_cache(maxsize=16)
def stage(staged: Stage) -> Markup:
    """What joins the buttons, for an option whose `do` is "stage"."""
    return draw("stage", staged)


def hand(cards: Sequence[Markup], label: str = "Hand", look: str = "") -> Markup:
    places = layout(macros("pieces.html").hand, len(cards), look)
    return fill(places, cards=joined(cards), label=escape(label))


def resting(
    scene: Scene, told: Sequence[Line], shown_card: Callable[[Any, Line], Markup]
) -> Markup:
    """What lies where a card is raised, until one is: the news, or in a replay its last card."""
    for line in reversed(scene.recap) if scene.is_replay else ():
        if shown := shown_card(scene.game, line):
            return shown
    places = layout(macros("pieces.html").resting, bool(told))
    return fill(places, recap=recap(told, scene.game.guide))


@lru_cache(maxsize=MOST_CACHED)
def recap_line(text: str, look: str) -> Markup:
    return draw("recap_line", text, look)


def joined(pieces: Sequence[Markup]) -> Markup:
    return Markup("\n".join(pieces))


def worth_telling(scene: Scene) -> list[Line]:
    """Return what has happened since the viewer moved, without the routine."""
    guide = scene.game.guide
    return [line for line in scene.recap if not is_routine(line, guide)]


def is_routine(line: Line, guide: Guide) -> bool:
    return line.kind in ROUTINE or line.kind in guide.asides


def recap(lines: Sequence[Line], guide: Guide) -> Markup:
    """The last of some lines, as the items of a list."""
    items = []
    for (text, kind), alike in groupby(lines, lambda line: (line.text, line.kind)):
        times = len(list(alike))
        told = text if times == 1 else f"{text} ({times} times)"
        items.append(recap_line(told, "surprise" if kind in guide.surprises else kind))
    return joined(items[-LONGEST_RECAP:])
