"""Draws the table model of `engine.display` with Rich."""

from dataclasses import dataclass

from rich import table
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.measure import Measurement
from rich.text import Text

from arena.terminal import style
from engine.display import Cell, Column, Panel, Span, Words

NARROWEST_BAR = 10  # long names fold instead
WIDEST_BESIDE_A_BAR = 34
STYLES = {"": "", "title": "bold", "clear": "bold", "quiet": "dim", "alarm": "red"}


@dataclass(frozen=True)
class Grid:
    """A panel's table, without its heading."""

    panel: Panel

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        has_bars = any(column.kind == "spans" for column in self.panel.columns)
        grid = style.table([rich_column(each, has_bars) for each in self.panel.columns], has_bars)
        for row in self.panel.rows:
            grid.add_row(*(rich_cell(cell, options.ascii_only) for cell in row))
        yield grid


def titled(panel: Panel) -> Group:
    """Return a panel's table, under its heading if it has one."""
    if not panel.title:
        return Group(Grid(panel), *([style.text(panel.note, "dim")] if panel.note else []))
    return Group(style.heading(panel.title, panel.note), Grid(panel))


def rich_column(column: Column, has_bars: bool) -> table.Column:
    if column.kind == "figures":
        return style.numbers(column.title)
    if column.kind == "names":
        return style.names(column.title)
    title = style.text(column.title)
    if column.kind == "keys":
        return table.Column(title, no_wrap=True)
    if column.kind == "spans":
        return table.Column(title, width=NARROWEST_BAR, ratio=1, overflow="crop")
    return table.Column(title, max_width=WIDEST_BESIDE_A_BAR if has_bars else None, overflow="fold")


def rich_cell(cell: Cell, is_ascii: bool) -> RenderableType:
    if isinstance(cell, Span):
        return Bar(cell)
    words, tone = Words(cell) if isinstance(cell, str) else cell
    return style.text(words.replace("±", "+-") if is_ascii else words, STYLES[tone])


@dataclass(frozen=True)
class Bar:
    """An interval on its scale. An arrow marks where it runs off."""

    span: Span

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement(5, options.max_width)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        last = max(options.max_width - 1, 1)
        interval, least, most = self.span
        step = max(most - least, 1e-9) / last
        low, centre, high = (round((value - least) / step) for value in interval)
        left, line, dot, right = "|-o|" if options.ascii_only else "├─●┤"
        marks = {low: left, high: right, centre: dot}
        cells = [marks.get(at, line if low < at < high else " ") for at in range(last + 1)]
        if low < 0 and centre != 0:
            cells[0] = "<"
        if high > last and centre != last:
            cells[last] = ">"
        yield Text("".join(cells).rstrip(), style="cyan")
