"""Deals added up by who sat where.

The games of a deal share their luck, so an interval needs to know how their scores vary together.
The sums of those scores' products tell it that, and take the same room for any number of deals.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tournaments.schedule.seating import Seating
from tournaments.sums.repeats import FRESH, ROUNDING, Repetition
from tournaments.sums.scores import Score

STRANGERS = ""  # as the other bot at a mixed table, or at one of three or more rivals
MARGIN_UNIT = 1e-6
MOST_WAITING = 200_000  # numbers, in the rows of deals, which are then multiplied out together
FLOATS = "<f8"

Floats = NDArray[np.float64]
Numbers = NDArray[np.int32]


class Part(NamedTuple):
    """The games of a deal that a bot played in one way. They count by their mean.

    Among three or more rivals, one that `is_first` is all the meetings of two bots' seats.
    """

    bot: str
    other: str
    is_first: bool
    games: int


LineUp = tuple[Part, ...]
DealRow = tuple[float, ...]
"""1, then each part's score, then each part's luck."""


class LineUps:
    """The sums of the line-ups that have equally many parts, as arrays with a row for each.

    A line-up's `products` are the sum of each `DealRow`'s outer product with itself, so their top
    row has the count and the plain sums.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self._rows: dict[bytes, int] = {}
        self._products = np.zeros((0, 1 + 2 * size, 1 + 2 * size))

    @property
    def parts(self) -> Numbers:
        """For each part of each line-up, the fields of a `Part`, with numbers for names."""
        return np.frombuffer(b"".join(self._rows), np.int32).reshape(-1, self.size, 4)

    @property
    def products(self) -> Floats:
        return self._products[: len(self._rows)]

    def row_of(self, parts: Numbers) -> int:
        return self._rows[parts.tobytes()]

    def include(self, parts: Numbers, products: Floats) -> None:
        """Add the sums of some line-ups, all different."""
        known = self._rows
        rows = [known.setdefault(each.tobytes(), len(known)) for each in parts]
        if not len(self._products):
            self._products = products.copy()
            return
        if len(known) > len(self._products):
            spare = len(known) // 8 + len(known) - len(self._products)
            self._products = np.pad(self._products, ((0, spare), (0, 0), (0, 0)))
        self._products[rows] += products


class Deals:
    """The sums of any number of deals, by line-up."""

    def __init__(self, seating: Seating) -> None:
        self.seating = seating
        self.names: dict[str, int] = {}
        """The number by which each bot goes in the arrays."""
        self.repeats: dict[LineUp, Floats] = {}
        """Where games repeat others: how many, how many deals' worth, and then the products of
        the deals that repeat whole, in one row. The line-up's own products count them all too."""
        self._tables: dict[int, LineUps] = {}
        self._margins: dict[LineUp, Counter[int]] = {}
        self._waiting: dict[LineUp, dict[DealRow, int]] = {}
        self._numbers_waiting = 0

    def __bool__(self) -> bool:
        return bool(self._waiting or self._tables)

    def add(self, scores: Sequence[Score], times: int = 1, repetition: Repetition = FRESH) -> None:
        """Add a deal, given all its games' scores. With `times` at -1, take it away again."""
        if not scores:
            return
        rows = rivals_rows(scores) if self.seating.has_tables else [row_of(scores, self.seating)]
        games = repetition.games
        for line_up, row in rows:
            waiting = self._waiting.setdefault(line_up, {})
            self._numbers_waiting += 0 if row in waiting else len(row)
            waiting[row] = waiting.get(row, 0) + times
            if repetition.games:
                products = repetition.is_whole * np.outer(row, row)
                figures = np.append([games, repetition.share], products)
                self.include_repeats(line_up, times * figures)
                games = 0  # which only the first line-up counts
        if self._numbers_waiting > MOST_WAITING:
            self._multiply_out()

    @property
    def repeated_games(self) -> int:
        return round(sum(figures[0] for figures in self.repeats.values()))

    def include_repeats(self, line_up: LineUp, figures: Floats) -> None:
        self.repeats[line_up] = self.repeats.get(line_up, 0) + figures
        if abs(self.repeats[line_up][1]) < ROUNDING:
            del self.repeats[line_up]

    def evidence(self, table: LineUps) -> Floats:
        """Return a table's products, with each line-up worth only the games that differ."""
        line_ups = [each for each in self.repeats if len(each) == table.size]
        if not line_ups:
            return table.products
        names = self.names
        parts = [[(names[bot], names[other], *rest) for bot, other, *rest in p] for p in line_ups]
        rows = list(map(table.row_of, np.array(parts, np.int32)))
        products = table.products.copy()
        repeats = np.array([self.repeats[each] for each in line_ups])
        products[rows] = without_repeats(products[rows], repeats)
        return products

    def include(self, line_ups: Sequence[Sequence[Any]], products: Sequence[bytes]) -> None:
        """Add the sums of some line-ups, all different, as `items` gave them."""
        names = self.names
        numbers: dict[int, list[int]] = {}
        sums: dict[int, list[bytes]] = {}
        for line_up, own in zip(line_ups, products, strict=True):
            sums.setdefault(len(line_up), []).append(own)
            flat = numbers.setdefault(len(line_up), [])
            for bot, other, is_first, games in line_up:
                one = names.setdefault(bot, len(names))
                flat += one, names.setdefault(other, len(names)), is_first, games
        for size, flat in numbers.items():
            width = 1 + 2 * size
            self.table(size).include(
                np.array(flat, np.int32).reshape(-1, size, 4),
                np.frombuffer(b"".join(sums[size]), FLOATS).reshape(-1, width, width),
            )

    def include_margins(self, line_up: LineUp, margins: Iterable[Sequence[int]]) -> None:
        for margin, times in margins:
            self._margins.setdefault(line_up, Counter())[margin] += times

    def table(self, size: int) -> LineUps:
        if size not in self._tables:
            self._tables[size] = LineUps(size)
        return self._tables[size]

    def tables(self) -> list[LineUps]:
        self._multiply_out()
        return list(self._tables.values())

    def items(self) -> Iterator[tuple[LineUp, Floats]]:
        """Yield each line-up with its products."""
        tables = self.tables()
        names = list(self.names)
        for table in tables:
            for parts, products in zip(table.parts.tolist(), table.products, strict=True):
                line_up = (
                    Part(names[bot], names[other], bool(is_first), games)
                    for bot, other, is_first, games in parts
                )
                yield tuple(line_up), products

    def margins(self, line_up: LineUp | None = None) -> list[tuple[int, int]]:
        """Return how often two groups' scores on a deal differed by each number of `MARGIN_UNIT`.

        That is in one line-up's deals, or in all.
        """
        self._multiply_out()
        counts: Counter[int] = Counter()
        for each in self._margins if line_up is None else [line_up]:
            counts.update(self._margins.get(each))
        return [(margin, times) for margin, times in counts.items() if times]

    def plus(self, other: "Deals") -> "Deals":
        """Return both together, to be read. Neither is changed."""
        if not other:
            return self
        both = Deals(self.seating)
        for deals in (self, other):
            tables = deals.tables()
            numbers = np.array(
                [both.names.setdefault(name, len(both.names)) for name in deals.names]
            )
            for table in tables:
                parts = table.parts.copy()
                parts[:, :, :2] = numbers[parts[:, :, :2]]
                both.table(table.size).include(parts, table.products)
            both.include_margins((), deals.margins())
            for line_up, figures in deals.repeats.items():
                both.include_repeats(line_up, figures)
        return both

    def _multiply_out(self) -> None:
        waiting = self._waiting
        self._waiting = {}
        self._numbers_waiting = 0
        products = []
        for line_up, deals in waiting.items():
            rows = np.array(list(deals))
            times = list(deals.values())
            products.append(as_bytes((rows.T * times) @ rows))
            if self.seating.has_elo and not self.seating.is_head_to_head:
                self.include_margins(line_up, margins_in(rows[:, 1 : 1 + len(line_up)], times))
        self.include(list(waiting), products)


def row_of(scores: Sequence[Score], seating: Seating) -> tuple[LineUp, DealRow]:
    """Return the line-up and the figures of a duel's deal, or a group's."""
    parts: dict[tuple[str, str, bool], list[tuple[float, float]]] = {}
    for each in scores:
        is_mixed = seating.has_strangers and each.other != each.bot
        is_first = seating.is_head_to_head and each.seats[0] == 0
        key = each.bot, STRANGERS if is_mixed else each.other, is_first
        parts.setdefault(key, []).append((each.score, each.luck))
    return averaged(parts)


def rivals_rows(scores: Sequence[Score]) -> list[tuple[LineUp, DealRow]]:
    """Return a line-up for the meetings of three or more rivals, and one for each bot's scores.

    The meetings stay together, since a bot that does well against one rival does against the next.
    """
    meetings: dict[tuple[str, str, bool], list[tuple[float, float]]] = {}
    own: dict[str, list[tuple[float, float]]] = {}
    for each in scores:
        own.setdefault(each.bot, []).append((each.score, each.luck))
        for other, result, luck in each.meetings:
            if each.bot < other:
                meetings.setdefault((each.bot, other, True), []).append((result, luck))
    rows = [averaged({(bot, STRANGERS, False): own[bot]}) for bot in sorted(own)]
    return [averaged(meetings), *rows] if meetings else rows


def averaged(
    parts: dict[tuple[str, str, bool], list[tuple[float, float]]],
) -> tuple[LineUp, DealRow]:
    """Each part has a score and a luck for each of its games."""
    line_up = []
    means = []
    lucks = []
    for key, games in sorted(parts.items()):
        score = luck = 0.0
        for game in games:
            score += game[0]
            luck += game[1]
        line_up.append(Part._make((*key, len(games))))
        means.append(score / len(games))
        lucks.append(luck / len(games))
    return tuple(line_up), (1.0, *means, *lucks)


def without_repeats(products: Floats, repeats: Floats) -> Floats:
    """Return some line-ups' products, as if each had only the deals that its different games make.

    Their means stay those of all the deals, since leaving repeats out would favour rare games.
    Their spread about those means is that of the different deals, which no repeat can narrow.
    """
    deals = products[:, :1, :1]
    means = products[:, :1] / deals
    different = products - repeats[:, 2:].reshape(products.shape)
    different /= different[:, :1, :1].copy()
    shift = means - different[:, :1]
    moments = different + shift.swapaxes(1, 2) * means + means.swapaxes(1, 2) * shift
    worth = np.floor(deals - repeats[:, 1, None, None] + ROUNDING)
    evidence: Floats = np.maximum(worth, 1) * moments
    return evidence


def margins_in(deals: Floats, times: Sequence[int]) -> Iterator[tuple[int, int]]:
    one, other = np.triu_indices(deals.shape[1], 1)
    for scores, repeats in zip(deals, times, strict=True):
        steps = np.rint(np.abs(scores[one] - scores[other]) / MARGIN_UNIT).astype(int)
        for margin, count in np.transpose(np.unique(steps, return_counts=True)).tolist():
            yield margin, count * repeats


def as_bytes(products: Floats) -> bytes:
    return products.astype(FLOATS).tobytes()
