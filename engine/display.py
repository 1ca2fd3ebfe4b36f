"""Shows a game's objects as plain text in a terminal, and as HTML in a notebook."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from engine.words import printable


@dataclass(frozen=True)
class Panel:
    """A heading, and perhaps a table under it."""

    title: str
    rows: Sequence[Sequence[str]] = ()
    columns: Sequence[str] = ()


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
        if panels and line.startswith(" "):
            label, _, value = line.strip().partition(": ")
            panels[-1] = Panel(panels[-1].title, [*panels[-1].rows, (label, value)])
        else:
            panels.append(Panel(line))
    return panels


def as_text(panels: Sequence[Panel]) -> str:
    return "\n".join(line for panel in panels for line in lines_of(panel))


def lines_of(panel: Panel) -> Iterator[str]:
    yield printable(panel.title)
    rows = [list(map(printable, row)) for row in (panel.columns, *panel.rows) if row]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(["", *map(str.ljust, row, widths)]).rstrip()


def as_html(panels: Sequence[Panel]) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        inside = (f'<{tag} style="text-align:left">{escape(cell)}</{tag}>' for cell in cells)
        return f"<tr>{''.join(inside)}</tr>" if cells else ""

    parts = []
    for panel in panels:
        parts.append(f"<p><b>{escape(panel.title)}</b></p>")
        if panel.rows:
            body = "".join(row("td", each) for each in panel.rows)
            parts.append(f"<table>{row('th', panel.columns)}{body}</table>")
    return "".join(parts)
