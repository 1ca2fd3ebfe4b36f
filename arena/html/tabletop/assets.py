"""The boards' style sheets and scripts: ours, and those beside each game's own modules."""

from functools import cache
from pathlib import Path

from engine.board import LONGEST_SIDE
from engine.catalog import game_classes
from engine.parts import folder_of_module

STATIC = Path(__file__).with_name("static")


@cache
def load_assets() -> dict[str, str]:
    """Return each file by name. A game's styles join ours."""
    assets = {path.name: path.read_text(encoding="utf-8") for path in STATIC.iterdir()}
    assets["table.css"] += assets.pop("described.css") + assets.pop("remarks.css")
    assets["table.css"] += figures_as_styles()
    for game in game_classes():
        assets["table.css"] += read_beside(game.parts.web_board, "board.css")
        assets["print.css"] += read_beside(game.parts.print_kit, "print.css")
    return assets


def figures_as_styles() -> str:
    """Return rules that hand a board's figures to its styles, since a page may have none inline."""
    ranges = {"across": LONGEST_SIDE, "down": LONGEST_SIDE, "share": 100}
    return "".join(
        f'[data-{name}="{figure}"]{{--{name}:{figure}}}'
        for name, most in ranges.items()
        for figure in range(most + 1)
    )


def read_beside(module: str | None, name: str) -> str:
    """Return the text of a file in a module's folder, or nothing if there is no such file."""
    if module is None:
        return ""
    path = folder_of_module(module) / name
    return path.read_text(encoding="utf-8") if path.is_file() else ""
