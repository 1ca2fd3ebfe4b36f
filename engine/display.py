"""The one model of a table, and its drawing as plain text and for a notebook.

`arena.terminal.tables` draws the same model with Rich, and `tables.html` on a page.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, Literal, NamedTuple

from engine.words import printable


class Words(NamedTuple):
    text: str
    tone: Literal["", "title", "clear", "quiet", "alarm"] = ""


class Drawn(str):
    """A line of a picture, whose spaces matter."""

    __slots__ = ()


class Span(NamedTuple):
    """An interval, to be drawn on a scale from `least` to `most`."""

    interval: tuple[float, float, float]
    least: float
    most: float


Cell = str | Words | Span


class Column(NamedTuple):
    title: str
    kind: Literal["words", "names", "keys", "figures", "spans"] = "words"
    """A long name is folded early. A key is something to type, and is never folded."""
    is_spare: bool = False
    """Whether a phone may leave it out."""


@dataclass(frozen=True)
class Panel:
    """A heading, and perhaps a table under it. A row with no cells parts two groups."""

    title: str
    rows: Sequence[Sequence[Cell]] = ()
    columns: Sequence[Column] = ()
    note: str = ""


def figures(*titles: str) -> list[Column]:
    return [Column(title, "figures") for title in titles]


class Displayed:
    """Gives `print` and notebooks an object's panels."""

    __slots__ = ()

    def _panels(self) -> list[Panel]:
        raise NotImplementedError

    def __str__(self) -> str:
        return as_text(self._panels())

    def _repr_html_(self) -> str:
        return as_html(self._panels())

    def _repr_pretty_(self, printer: Any, is_cycle: bool) -> None:
        printer.text(str(self))


def board(lines: Sequence[str]) -> list[Panel]:
    """Return a guide's position as panels. An indented line is a row under the line above."""
    panels: list[Panel] = []
    for line in lines:
        if panels and line.startswith(" ") and not isinstance(line, Drawn):
            label, _, value = line.strip().partition(": ")
            panels[-1] = Panel(panels[-1].title, [*panels[-1].rows, (label, value)])
        else:
            panels.append(Panel(line))
    return panels


def as_text(panels: Sequence[Panel]) -> str:
    return "\n".join(line for panel in panels for line in lines_of(panel))


def text_rows(panel: Panel) -> list[list[str]]:
    """Return the headings, if there are any, and the rows. Spans are left out."""
    headings = [column.title for column in panel.columns]
    spans = {place for place, column in enumerate(panel.columns) if column.kind == "spans"}
    return [
        [text_of(cell) for place, cell in enumerate(row) if place not in spans]
        for row in (headings, *panel.rows)
        if row
    ]


def text_of(cell: Cell) -> str:
    if isinstance(cell, Span):
        return ""
    return cell if isinstance(cell, str) else cell.text


def lines_of(panel: Panel) -> Iterator[str]:
    yield printable(panel.title)
    rows = [list(map(printable, row)) for row in text_rows(panel)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(["", *map(str.ljust, row, widths)]).rstrip()


def as_html(panels: Sequence[Panel]) -> str:
    parts = []
    for panel in panels:
        if isinstance(panel.title, Drawn):
            parts.append(f"<pre>{escape(panel.title)}\n</pre>")
            continue
        parts.append(f"<p><b>{escape(panel.title)}</b></p>")
        if panel.rows:
            parts.append("<table>")
            for number, row in enumerate(text_rows(panel)):
                tag = "th" if panel.columns and number == 0 else "td"
                cells = (f'<{tag} style="text-align:left">{escape(cell)}</{tag}>' for cell in row)
                parts.append(f"<tr>{''.join(cells)}</tr>")
            parts.append("</table>")
    return "".join(parts).replace("</pre><pre>", "")
