"""The look that all terminal screens share."""

import locale
import sys
from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from engine.words import printable

NAME_WIDTH = 28


class Terminal(Console):
    @property
    def encoding(self) -> str:
        # In the C locale Python writes UTF-8 all the same, so the locale is asked too.
        is_plain = sys.platform != "win32" and not locale.getencoding().upper().startswith("UTF")
        return "ascii" if is_plain else super().encoding


def text(words: object, style: str = "") -> Text:
    """Anyone's words, which stay words: never markup, never a terminal's escape codes."""
    return Text(printable(str(words)), style=style)


def lines(output: str) -> Text:
    return Text("\n").join(text(f"  {line}", "dim") for line in output.rstrip().split("\n"))


def heading(title: str, detail: str) -> Text:
    return Text.assemble(text(title, "bold"), "  ", text(detail, "dim"))


def table(columns: Iterable[str | Column], expand: bool = False) -> Table:
    return Table(
        *(each if isinstance(each, Column) else words(each) for each in columns),
        box=box.SIMPLE_HEAD,
        header_style="bold",
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
        expand=expand,
    )


def words(title: str) -> Column:
    return Column(text(title), overflow="fold")


def names(title: str) -> Column:
    return Column(text(title), max_width=NAME_WIDTH, overflow="fold")


def numbers(title: str) -> Column:
    return Column(text(title), justify="right", no_wrap=True, overflow="fold")
