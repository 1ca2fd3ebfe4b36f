"""A table with a column for each bot, in as many blocks as the width calls for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from arena.dashboards.style import NAME_WIDTH, names, numbers, table, text


@dataclass(frozen=True)
class Matrix:
    """Columns go by each bot's number in the standings, so that long names take no room."""

    title: Text
    rows: Mapping[str, Sequence[Text]]
    corner: str = "Bot"

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        is_numbered = self.corner == "Bot"
        width = max(3, *(len(cell) for cells in self.rows.values() for cell in cells))
        margin = min(NAME_WIDTH, max(map(len, self.rows))) + 6
        across = max(1, (options.max_width - margin) // (width + 2))
        bots = max(map(len, self.rows.values()))
        yield self.title
        for start in range(0, bots, across):
            block = range(start, min(start + across, bots))
            heads = [numbers(f"#{bot + 1}".rjust(width)) for bot in block]
            grid = table([*[numbers("#")] * is_numbered, names(self.corner), *heads])
            for place, (name, cells) in enumerate(self.rows.items(), 1):
                grid.add_row(*[str(place)] * is_numbered, text(name), *cells[start : block.stop])
            yield from ([""] if start else [])
            yield grid
