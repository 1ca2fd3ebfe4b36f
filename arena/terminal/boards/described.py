"""The table of a game with no terminal board of its own: `engine.drawing.board_text`, in colour."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderResult
from rich.style import Style
from rich.text import Text

from arena.terminal.play.narration import SEAT_COLOURS
from engine.drawing.board_text import BoardText, Keys, Run
from engine.drawing.layout import Block

TONES: Mapping[str, str] = {"": "none", "title": "bold", "quiet": "dim", "last": "bold reverse"}


@dataclass(frozen=True)
class DescribedBoard:
    blocks: Sequence[Block]
    names: Sequence[str]
    keys: Keys

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for line in BoardText(self.blocks, self.names, self.keys, options.max_width).lines():
            drawn = Text.assemble(*((run.text, style_of(run)) for run in line))
            drawn.rstrip_end(options.max_width)
            yield drawn


def style_of(run: Run) -> Style:
    """A click on what has moves finds their ids under "moves"."""
    style = Style.parse(TONES[run.tone])
    if run.seat is not None:
        style += Style(color=SEAT_COLOURS[run.seat % len(SEAT_COLOURS)], bold=True)
    if run.moves:
        style += Style(meta={"moves": [move.id for move in run.moves]})
    if run.moves and run.seat is None and run.tone != "quiet":
        style += Style(color="green", bold=True)
    return style
