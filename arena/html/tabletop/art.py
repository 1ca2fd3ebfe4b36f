"""The drawings: ours, and those in the `art.svg` beside each game's board.

Each is a line of its file, `<symbol id="art-NAME" ...>`. A page holds those that it may show.
"""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from markupsafe import Markup

from arena.html.tabletop.assets import read_beside
from engine.catalog import game_classes
from engine.game import Game

SYMBOL = re.compile(r'^<symbol id="art-([^"]+)".*$', re.MULTILINE)
FILL = re.compile(r'fill="#\w+"')
STROKED_TWICE = re.compile(r'(<path d="([^"]+)"[^>]*/><path d="\2" stroke=)"#\w+"')
"""A limb or a rod: a coloured line that fills a wider black one."""
PEOPLE = tuple(f"person-{number}" for number in range(5))
"""Faces for whoever is neither the viewer nor a level."""


@cache
def read_drawings(board: str | None) -> dict[str, str]:
    """Return by name the drawings beside a board's module or, for None, our own."""
    if board:
        text = read_beside(board, "art.svg")
    else:
        text = Path(__file__).with_name("art.svg").read_text(encoding="utf-8")
    return {found[1]: found[0] for found in SYMBOL.finditer(text)}


@cache
def all_drawings() -> dict[str, str]:
    boards = [None, *(game.parts.web_board for game in game_classes())]
    return {name: svg for board in boards for name, svg in read_drawings(board).items()}


def drawings(names: Iterable[str], game: Game | None = None) -> Markup:
    """Return these drawings, for a page to hold once. Of two with one name, a game's own wins."""
    known = all_drawings()
    if game:
        known = known | read_drawings(game.parts.web_board)
    symbols = "\n".join(known[name] for name in dict.fromkeys(names) if name in known)
    return Markup(f'<svg class="sprites" aria-hidden="true">\n{symbols}\n</svg>')


def game_drawings(game: Game) -> Markup:
    """Return every drawing that a game's board may show."""
    return drawings([*read_drawings(None), *read_drawings(game.parts.web_board)], game)


def outlined(held: Markup) -> Markup:
    """Return drawings with their fills left white, to save ink."""
    lines = FILL.sub('fill="#fff"', str(held))
    lines = STROKED_TWICE.sub(r'\1"#fff"', lines)
    return Markup(lines.replace('stroke="#fffdf6"', 'stroke="#888"'))  # or cream would vanish
