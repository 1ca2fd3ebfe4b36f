"""A laid-out board as lines of text. The full-screen table adds colour, and takes clicks."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Literal, NamedTuple
from unicodedata import combining, east_asian_width

from engine.board import Fact, PerSeat, Text, Track
from engine.display import Drawn
from engine.drawing.default_board import in_words
from engine.drawing.layout import Block, CardRow, Spot, Squares, pieces_in
from engine.guide import Names
from engine.move import Move
from engine.words import printable

WIDTH = 78
TRACK = 20  # characters
LONGEST_NAME = 24
SEAT_MARKS = "@#%&$+=~"  # for pieces whose own words do not say whose they are


class Run(NamedTuple):
    """Some characters that look alike."""

    text: str
    tone: Literal["", "title", "quiet", "last"] = ""
    seat: int | None = None
    moves: tuple[Move, ...] = ()


Runs = list[Run]
Keys = Mapping[tuple[Move, ...], str]
"""What to press or type for some moves, which is shown on their column or their square."""


def board_lines(blocks: Sequence[Block], names: Names, keys: Keys | None = None) -> list[str]:
    lines = BoardText(blocks, names, keys).lines()
    return [Drawn("".join(run.text for run in line).rstrip()) for line in lines]


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        2 if east_asian_width(each) in "WF" else 0 if combining(each) else 1 for each in text
    )


def padded(text: str, width: int, is_centred: bool = False) -> str:
    room = max(width - width_of(text), 0)
    before = room // 2 if is_centred else 0
    return f"{' ' * before}{text}{' ' * (room - before)}"


def wrapped(start: Run, items: Sequence[Run], gap: str, width: int) -> Iterator[Runs]:
    line = [start]
    used = width_of(start.text)
    for item in items:
        if len(line) > 1 and used + width_of(item.text) > width:
            yield line
            line = [Run("  ")]
            used = 2
        line += [item, Run(gap)]
        used += width_of(item.text) + len(gap)
    yield line


class BoardText:
    def __init__(
        self,
        blocks: Sequence[Block],
        names: Names,
        keys: Keys | None = None,
        width: int = WIDTH,
    ) -> None:
        self.blocks = blocks
        self.names = [printable(name)[:LONGEST_NAME] for name in names]
        self.keys = keys or {}
        self.width = width
        self.pieces = pieces_in(blocks)

    def lines(self) -> Iterator[Runs]:
        for kind, group in groupby(self.blocks, type):
            alike = list(group)
            if kind is Fact:
                yield from self.facts([each for each in alike if isinstance(each, Fact)])
            elif kind is PerSeat:
                yield from self.by_seat([each for each in alike if isinstance(each, PerSeat)])
            for block in alike:
                if isinstance(block, Squares | Track | Text) and block.title:
                    yield [Run(printable(block.title), "title")]
                if isinstance(block, Squares):
                    yield from self.grid(block)
                elif isinstance(block, CardRow):
                    yield from self.cards(block)
                elif isinstance(block, Track):
                    yield from self.track(block)
                elif isinstance(block, Text):
                    yield from (
                        [Run(printable(each.expandtabs()))] for each in block.text.split("\n")
                    )

    def facts(self, facts: Sequence[Fact]) -> Iterator[Runs]:
        items = [Run(printable(f"{each.title}: {each.value}".removeprefix(": "))) for each in facts]
        return wrapped(Run(""), items, "   ", self.width)

    def by_seat(self, rows: Sequence[PerSeat]) -> Iterator[Runs]:
        table = [["", *self.names]]
        table += [[printable(str(each)) for each in (row.title, *row.values)] for row in rows]
        widths = [max(map(width_of, column)) + 2 for column in zip(*table, strict=True)]
        if sum(widths) > self.width + 2:
            for title, *values in table[1:]:
                yield [Run(title, "title")]
                for seat, value in enumerate(values):
                    yield [Run(f"  {self.names[seat]}: ", seat=seat), Run(value)]
            return
        heads = [Run(padded(name, widths[n + 1]), seat=n) for n, name in enumerate(self.names)]
        yield [Run(" " * widths[0]), *heads]
        for title, *values in table[1:]:
            yield [
                Run(padded(title, widths[0]), "title"),
                *map(Run, map(padded, values, widths[1:])),
            ]

    def track(self, track: Track) -> Iterator[Runs]:
        width = max(map(width_of, self.names))
        finish = f" of {in_words(track.length)}" if track.length else ""
        for seat, place in enumerate(track.places):
            filled = round(TRACK * track.share(seat))
            yield [
                Run(f"  {padded(self.names[seat], width)} {'=' * filled}", seat=seat),
                Run("." * (TRACK - filled), "quiet"),
                Run(f" {in_words(place)}{finish}"),
            ]

    def cards(self, row: CardRow) -> Iterator[Runs]:
        whose = "" if row.seat is None else f" ({self.names[row.seat]})"
        items = []
        for card in row.cards:
            words = printable(": ".join(filter(None, [card.text or "?", card.note])))
            items.append(Run(f"[{words}]", "" if card.text else "quiet", moves=card.moves))
        start = Run(f"{printable(row.title)}{whose}: ", "title", row.seat)
        return wrapped(start, items or [Run("none", "quiet")], " ", self.width)

    def grid(self, grid: Squares) -> Iterator[Runs]:
        columns = grid.column_moves
        spots = [spot for row in grid.rows for spot in row]
        # A number to press must not pass for what a square holds.
        has_keys = not any(spot.text.isdigit() for spot in spots)
        is_free = all(spot.moves for spot in spots if not spot.text and spot.seat is None)
        star = "." if is_free else "*"
        words = [
            [self.square(spot) or self.vacancy(spot, star, has_keys, columns) for spot in row]
            for row in grid.rows
        ]
        across = [printable(name) for name in grid.column_names]
        down = [printable(name) for name in grid.row_names] or [""] * len(words)
        widest = max(width_of(each) for row in (across, *words) for each in row)
        margin = max(map(width_of, down)) + 1
        width = widest + 2
        if margin + width * len(words[0]) > self.width:
            width = widest + 1
        keys = [self.keys.get(moves, "") for moves in columns]
        if across and across != keys:
            heads = zip(across, columns or [()] * len(across), strict=True)
            names = [Run(padded(name, width, True), "quiet", moves=moves) for name, moves in heads]
            yield [Run(" " * margin), *names]
        for name, row, texts in zip(down, grid.rows, words, strict=True):
            line = [Run(name.rjust(margin), "quiet")]
            for spot, text in zip(row, texts, strict=True):
                if spot.is_last:
                    text = f"({text})" if width > widest + 1 else f"{text}<"
                is_blank = text == "."
                tone: Literal["", "quiet", "last"] = "quiet" if is_blank else ""
                shown = padded(text, width, True)
                line.append(Run(shown, "last" if spot.is_last else tone, spot.seat, spot.moves))
            yield line
        if any(keys):
            feet = zip(keys, columns, strict=True)
            shown_keys = [Run(padded(key, width, True), moves=moves) for key, moves in feet]
            yield [Run(" " * margin), *shown_keys, Run(" <- to choose a column", "quiet")]
        if grid.pieces or any(spot.seat is not None for spot in spots):
            key = [Run(f"{self.mark(n)} {name}", seat=n) for n, name in enumerate(self.names)]
            yield from wrapped(Run(" " * (margin + 1)), key, "   ", self.width)

    def mark(self, seat: int) -> str:
        if seat < len(self.pieces):
            return printable(self.pieces[seat])
        return SEAT_MARKS[seat % len(SEAT_MARKS)]

    def square(self, spot: Spot) -> str:
        text = printable(spot.text)
        if spot.seat is not None and text != self.mark(spot.seat):
            return f"{self.mark(spot.seat)}{text}"
        return text

    def vacancy(self, spot: Spot, star: str, has_keys: bool, columns: Sequence[object]) -> str:
        if columns or not spot.moves:
            return "."
        return self.keys.get(spot.moves, star) if has_keys else star
