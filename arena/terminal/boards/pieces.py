"""What both games' boards are made of: cards and meters."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderResult
from rich.style import Style
from rich.text import Text

from arena.terminal.style import text
from engine.words import printable

# Widths inside a card's frame
NARROWEST = 10
WIDEST = 20
TO_ASCII = str.maketrans("╭╮╰╯┬┴┌┐└┘├┤┼─━│┃█░▔▁●·▶▼…", "+++++++++++++--||#.--o.>v~")


def card_text(key: str, words: str, style: str = "") -> Text:
    """Words that name a card, which a click can ask about."""
    return Text(printable(words), Style.parse(style or "none") + Style(meta={"card": key}))


def times(copies: int) -> str:
    return f" x{copies}" if copies > 1 else ""


def meter(value: int, most: int, width: int, colour: str) -> Text:
    filled = round(width * min(value, most) / max(most, 1))
    return Text.assemble(("█" * filled, colour), ("░" * (width - filled), "dim"))


@dataclass(frozen=True)
class Drawn:
    """A renderable, in ASCII where the terminal has nothing else."""

    picture: Text

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        picture = self.picture.copy()
        if options.ascii_only:
            picture.plain = picture.plain.translate(TO_ASCII)
        yield picture


@dataclass(frozen=True)
class TerminalFace:
    key: str
    title: str
    cost: str
    colour: str
    text: str
    is_playable: bool

    @property
    def style(self) -> str:
        return f"bold {self.colour}" if self.is_playable else self.colour

    @property
    def mark(self) -> str:
        return "*" if self.is_playable else ""


@dataclass(frozen=True)
class Hand:
    """Cards side by side; a hand too large for that becomes a list. A star marks a playable one."""

    faces: Sequence[TerminalFace]
    title_lines: int
    text_lines: int = 0

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        kinds = {face: self.faces.count(face) for face in self.faces}
        if not kinds:
            yield text(" No cards in hand", "dim")
            return
        width = min(WIDEST, (options.max_width - 1) // len(kinds) - 1)
        if width < NARROWEST or not self.title_lines:
            yield Text(" ").join(chip(face, copies) for face, copies in kinds.items())
            return
        columns = [self._card(face, copies, width) for face, copies in kinds.items()]
        edges = ["╮", *"│" * (len(columns[0]) - 2), "╯"]
        last = self.faces[-1].style
        for row, edge in zip(zip(*columns, strict=True), edges, strict=True):
            yield Drawn(Text.assemble(*row, (edge, last), no_wrap=True))

    def _card(self, face: TerminalFace, copies: int, width: int) -> list[Text]:
        """Its right edge lies under the next card, as in a fanned hand."""

        def line(edge: str, words: str, fill: str, style: str) -> Text:
            inside = card_text(face.key, words, style)
            inside.truncate(width)
            padding = card_text(face.key, fill * (width - inside.cell_len), face.style)
            return Text.assemble((edge, face.style), inside, padding)

        def block(words: str, height: int, style: str) -> list[Text]:
            rows = textwrap.wrap(words, width, max_lines=height, placeholder="…") if height else []
            return [line("│", row, " ", style) for row in [*rows, *[""] * height][:height]]

        return [
            line("╭", f"{face.mark}x{copies}" if copies > 1 else face.mark, "─", face.style),
            *block(face.title, self.title_lines, "bold" if face.is_playable else ""),
            *block(face.text, self.text_lines, "dim"),
            line("╰", face.cost, "─", face.style),
        ]


def chip(face: TerminalFace, copies: int) -> Text:
    cost = f" {face.cost}" if face.cost else ""
    return card_text(face.key, f"[{face.mark}{face.title}{times(copies)}{cost}]", face.style)
