"""Lines on a grid of characters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from arena.terminal.style import text

MARKS = (("*", "bold cyan"), (".", "yellow"), ("+", "magenta"), ("o", "green"))


@dataclass(frozen=True)
class Plot:
    """Each line is its values at even steps. The first is drawn on top."""

    lines: Mapping[str, Sequence[float]]
    form: str
    across: str
    """What the steps are."""
    span: tuple[float, float] | None = None
    flags: Mapping[int, str] = field(default_factory=dict)
    """A character to set under a step."""
    height: int = 9

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        values = [value for line in self.lines.values() for value in line]
        if not values:
            return
        low, high = self.span or (min(values), max(values))
        steps = max(map(len, self.lines.values()))
        margin = max(len(format(end, self.form)) for end in (low, high))
        width = max(2, min(options.max_width - margin - 2, 8 * steps, 100))
        cells = [[Text(" ")] * width for _ in range(self.height)]
        for line, (mark, style) in reversed(list(zip(self.lines.values(), MARKS, strict=False))):
            for column in range(width):
                place = column * (steps - 1) / (width - 1)
                if place <= len(line) - 1:
                    left = line[int(place)]
                    right = line[min(int(place) + 1, len(line) - 1)]
                    share = (left + (right - left) * (place % 1) - low) / (high - low or 1)
                    cells[round(min(max(share, 0), 1) * (self.height - 1))][column] = Text(
                        mark, style
                    )
        for row in reversed(range(self.height)):
            is_labelled = row in (0, self.height // 2, self.height - 1)
            level = low + (high - low) * row / (self.height - 1)
            label = format(level, self.form) if is_labelled else ""
            yield Text.assemble((f"{label:>{margin}} |", "dim"), *cells[row])
        axis = ["-"] * width
        for step, flag in self.flags.items():
            axis[round(step * (width - 1) / max(steps - 1, 1))] = flag
        yield Text(f"{'':{margin}} +{''.join(axis)}", "dim")
        keys = [text(f"{m} {name}", s) for name, (m, s) in zip(self.lines, MARKS, strict=False)]
        yield Text("   ").join([text(f"{'':{margin}}  {self.across}", "dim"), *keys])
