"""Deals added up by who sat where.

The games of a deal share their luck, so an interval needs to know how their scores vary together.
The sums of those scores' products tell it that, and take the same room for any number of deals.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tournaments.record import GameSummary
from tournaments.schedule.seating import Seating

STRANGERS = ""  # as the other bot at a mixed table
MARGIN_UNIT = 1e-6
MOST_WAITING = 64  # different deals, which are then multiplied out together


class Score(NamedTuple):
    """What one entrant made of one game."""

    bot: str
    other: str
    """Its opponent; in a group, the other entrant at the table, or itself if there was none."""
    seats: list[int]
    score: float
    luck: float
    """0 until it is measured."""
    forfeit: str | None


def scores_in(game: GameSummary, bots: Sequence[str | None], seating: Seating) -> list[Score]:
    """Return each entrant's score. `bots` says who had each seat, with None for a partner."""
    seats: dict[str, list[int]] = {}
    for seat, bot in enumerate(bots):
        if bot is not None:
            seats.setdefault(bot, []).append(seat)
    found = []
    for bot, own in seats.items():
        other = next((each for each in seats if each != bot), bot)
        forfeit = game.forfeit_at(own)
        # Its other seats must not profit from the substitute who took over one of them.
        score = sum([game.scores[seat] for seat in own]) / len(own) if forfeit is None else 0.0
        luck = seating.luck_at(own[0], game.luck)
        found.append(Score(bot, other, own, score, luck, forfeit.reason if forfeit else None))
    return found


class Part(NamedTuple):
    """The games of a deal that a bot played in one way. They count by their mean."""

    bot: str
    other: str
    is_first: bool
    games: int


LineUp = tuple[Part, ...]


class DealSums:
    """The deals that had one line-up.

    A deal is a row of numbers: 1, then each part's score, then each part's luck. `products` is the
    sum of each row's outer product with itself, so its top row has the count and the plain sums.
    """

    def __init__(self, parts: int, keeps_margins: bool) -> None:
        self.parts = parts
        self.keeps_margins = keeps_margins
        self._products = np.zeros((1 + 2 * parts, 1 + 2 * parts))
        self._margins: Counter[int] = Counter()
        self._waiting: dict[tuple[float, ...], int] = {}

    def add(self, row: tuple[float, ...], times: int) -> None:
        self._waiting[row] = self._waiting.get(row, 0) + times
        if len(self._waiting) > MOST_WAITING:
            self._multiply_out()

    def include(self, products: NDArray[np.float64], margins: Iterable[Sequence[int]]) -> None:
        """Add the sums of other deals with the same line-up."""
        self._products += products.reshape(self._products.shape)
        for margin, times in margins:
            self._margins[margin] += times

    @property
    def products(self) -> NDArray[np.float64]:
        self._multiply_out()
        return self._products

    @property
    def margins(self) -> list[tuple[int, int]]:
        """How often two groups' scores on a deal differed by each number of `MARGIN_UNIT`."""
        self._multiply_out()
        return [(margin, times) for margin, times in self._margins.items() if times]

    def _multiply_out(self) -> None:
        if not self._waiting:
            return
        rows = np.array(list(self._waiting))
        times = list(self._waiting.values())
        self._waiting.clear()
        self._products += (rows.T * times) @ rows
        if self.keeps_margins:
            one, other = np.triu_indices(self.parts, 1)
            for scores, repeats in zip(rows[:, 1:], times, strict=True):
                steps = np.rint(np.abs(scores[one] - scores[other]) / MARGIN_UNIT).astype(int)
                for margin, count in np.transpose(np.unique(steps, return_counts=True)).tolist():
                    self._margins[margin] += count * repeats


class Deals:
    """The sums of any number of deals, by line-up."""

    def __init__(self, seating: Seating) -> None:
        self.seating = seating
        self.line_ups: dict[LineUp, DealSums] = {}

    def of(self, line_up: LineUp) -> DealSums:
        if line_up not in self.line_ups:
            keeps_margins = self.seating.has_elo and not self.seating.is_head_to_head
            self.line_ups[line_up] = DealSums(len(line_up), keeps_margins)
        return self.line_ups[line_up]

    def add(self, scores: Sequence[Score], times: int = 1) -> None:
        """Add a deal, given all its games' scores. With `times` at -1, take it away again."""
        parts: dict[tuple[str, str, bool], list[Score]] = {}
        for each in scores:
            is_mixed = self.seating.has_strangers and each.other != each.bot
            is_first = self.seating.is_head_to_head and each.seats[0] == 0
            key = each.bot, STRANGERS if is_mixed else each.other, is_first
            parts.setdefault(key, []).append(each)
        if parts:
            ordered = sorted(parts.items())
            means = [sum([each.score for each in own]) / len(own) for _, own in ordered]
            lucks = [sum([each.luck for each in own]) / len(own) for _, own in ordered]
            line_up = tuple([Part(*key, len(own)) for key, own in ordered])
            self.of(line_up).add((1.0, *means, *lucks), times)

    def plus(self, other: "Deals") -> "Deals":
        """Return both together, to be read. Neither is changed."""
        both = Deals(self.seating)
        both.line_ups = {
            key: sums for key, sums in self.line_ups.items() if key not in other.line_ups
        }
        for line_up, theirs in other.line_ups.items():
            for sums in filter(None, (self.line_ups.get(line_up), theirs)):
                both.of(line_up).include(sums.products, sums.margins)
        return both
