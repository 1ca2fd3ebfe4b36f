"""A table with a column for each bot, in as many blocks as the width calls for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from arena.terminal.style import NAME_WIDTH, heading, names, numbers, table, text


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
            number_column = [numbers("#")] if is_numbered else []
            grid = table([*number_column, names(self.corner), *heads])
            for place, (name, cells) in enumerate(self.rows.items(), 1):
                number = [str(place)] if is_numbered else []
                grid.add_row(*number, text(name), *cells[start : block.stop])
            if start:
                yield ""
            yield grid


@dataclass(frozen=True)
class HeatMap:
    """A crosstable with one character for each opponent, so that 60 fit in 80 columns."""

    scores: Mapping[str, Mapping[str, float]]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        bots = list(self.scores)
        digits = len(str(len(self.scores)))
        across = max(10, (options.max_width - 16) // 10 * 10)
        margin = min(options.max_width - min(across, len(bots)), NAME_WIDTH + digits + 2)
        yield heading(
            "Crosstable", "each row's score against each column: 0 is under 10%, 9 over 90%"
        )
        for start in range(0, len(bots), across):
            block = bots[start : start + across]
            ruler = "".join(f"{n + 1:<10}" for n in range(start, start + len(block), 10))
            yield Text(" " * margin + ruler.rstrip(), "bold")
            for place, bot in enumerate(bots, 1):
                label = text(f"{place:{digits}} {bot}")
                label.truncate(margin - 1, overflow="crop", pad=True)
                yield Text.assemble(label, " ", *(shade(self.scores[bot].get(b)) for b in block))


def shade(score: float | None) -> tuple[str, str]:
    if score is None:
        return ".", "dim"
    return str(min(9, int(10 * score))), "green" if score >= 0.6 else "red" if score < 0.4 else ""
