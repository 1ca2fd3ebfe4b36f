"""A balance experiment on the terminal."""

from rich.console import Group, RenderableType
from rich.table import Column, Table

from arena.terminal.lab.edits import changed_cards
from arena.terminal.style import heading, numbers, table, text
from arena.views.balance import Cell, Panel, Span, outline, panels
from arena.views.intervals import Bar
from tournaments.analysis.balance.findings import findings
from tournaments.analysis.balance.results import Results

NAME_WIDTH = 34  # beside a bar
STYLES = {"": "", "title": "bold", "clear": "bold", "quiet": "dim"}


def dashboard(results: Results, is_ascii: bool) -> Group:
    title, detail, notes = outline(results)
    found = Table.grid(padding=(0, 1))
    found.add_column()
    found.add_column(overflow="fold")
    for finding in findings(results):
        found.add_row("-", text(finding.text))
    parts: list[RenderableType] = [heading(title, detail)]
    parts += [text(note, "yellow") for note in notes]
    parts += ["", text("Findings", "bold"), found if found.row_count else "Nothing stands out."]
    parts += changed_cards(results)
    for panel in panels(results):
        parts += ["", heading(panel.title, panel.note), grid(panel, is_ascii)]
    return Group(*parts)


def grid(panel: Panel, is_ascii: bool) -> Table:
    first, *rest = panel.columns
    bars = Column(ratio=1, min_width=10, no_wrap=True, overflow="crop")
    names = Column(text(first), max_width=NAME_WIDTH if "" in rest else None, overflow="fold")
    found = table([names, *(numbers(each) if each else bars for each in rest)], "" in rest)
    for row in panel.rows:
        found.add_row(*(cell(each, is_ascii) for each in row))
    return found


def cell(content: Cell, is_ascii: bool) -> RenderableType:
    if isinstance(content, Span):
        return Bar(content.interval, content.least, content.most)
    return text(content.text.replace("±", "+-") if is_ascii else content.text, STYLES[content.tone])
