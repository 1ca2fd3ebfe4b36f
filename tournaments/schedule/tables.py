"""Who shares a table, where three or more rivals play. Pure: it follows from the bots and the seed.

Stored tournaments are resumed by these tables, so they must not change.
"""

import math
from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple, TypeVar

from tournaments.schedule.formats import GAUNTLET
from tournaments.schedule.seeds import derive

LAP = 12
"""The rounds that even out one another's meetings, after which they begin again."""
FEW_TABLES = 2000
"""A pool keeps sums for each table that has met, so a field with more than these is drawn once."""

T = TypeVar("T")
Table = tuple[int, ...]
"""An entrant for each seat, in no order."""
Pattern = tuple[int, ...]
"""Places round a circle of entrants. Turned to each in turn, it gives all as many tables."""


class LineUp(NamedTuple):
    """All that a tournament's tables follow from."""

    identities: tuple[str, ...]
    founders: int
    """How many entrants it began with."""
    seats: int
    format: str
    seed: str
    house: tuple[int, ...] = ()
    """In a final, the house bots, who alone take spare seats."""


def groups_of(line_up: LineUp, number: int) -> list[list[Table]]:
    """Return a round's tables, in groups after each of which a run may fairly stop.

    A newcomer's groups come after everyone else's, which they do not change.
    """
    founders = range(line_up.founders)
    if line_up.founders <= line_up.seats:
        groups = [[only_table(line_up, founders, number)]]
    elif line_up.format == GAUNTLET:
        groups = [tables_with(line_up, 0, founders[1:], number)]
    else:
        groups = circle_tables(line_up, number)
    # A newcomer meets each bot about as often as two of the founders meet.
    pairs_seated = sum(map(len, groups)) * math.comb(line_up.seats, 2)
    times = pairs_seated // math.comb(max(line_up.founders, line_up.seats), 2)
    for newcomer in range(line_up.founders, len(line_up.identities)):
        if newcomer < line_up.seats:
            groups.append([only_table(line_up, range(newcomer + 1), number)])
        elif line_up.format == GAUNTLET:
            others = shuffled(line_up, range(1, newcomer), number)
            groups.append([(0, newcomer, *others[: line_up.seats - 2])])
        else:
            turns = range(number * times, (number + 1) * times)
            groups += [tables_with(line_up, newcomer, range(newcomer), turn) for turn in turns]
    return groups


def tables_of(line_up: LineUp, number: int) -> list[Table]:
    return [table for group in groups_of(line_up, number) for table in group]


@lru_cache(maxsize=16)
def table_count(line_up: LineUp) -> int:
    """Return how many tables each round has. Every report of progress asks."""
    return len(tables_of(line_up, 0))


def in_order(line_up: LineUp, bots: Sequence[int]) -> list[int]:
    """Return entrants in an order that owes nothing to their names, or to how they were listed."""
    return sorted(bots, key=lambda bot: line_up.identities[bot])


def shuffled(line_up: LineUp, bots: Sequence[int], draw: int, period: int = LAP) -> list[int]:
    """Return entrants in a random order. A large field's orders repeat after `period` draws."""
    seed = line_up.seed
    if math.comb(len(bots), line_up.seats) > FEW_TABLES:
        seed = ""
        draw %= period
    return sorted(bots, key=lambda bot: derive(seed, len(bots), draw, line_up.identities[bot]))


def filled(bots: Sequence[T], seats: int, number: int) -> tuple[T, ...]:
    """Return a table of these bots alone. From round to round, they take turns at spare seats."""
    return tuple(bots[(number + seat) % len(bots)] for seat in range(seats))


def spare_seats(house: Sequence[T], seated: Collection[T], seats: int, number: int = 0) -> list[T]:
    """Return who fills up a contest's table. Copies of an entry could collude, so house bots do."""
    unseated_first = sorted(house, key=lambda bot: bot in seated)
    return [*filled(unseated_first, seats - len(seated), number)] if house else []


def only_table(line_up: LineUp, bots: Sequence[int], number: int) -> Table:
    """Return the table of a field that is no larger than it."""
    seated = in_order(line_up, bots)
    if house := [bot for bot in seated if bot in line_up.house]:
        return *seated, *spare_seats(house, seated, line_up.seats, number)
    return filled(seated, line_up.seats, number)


def tables_with(line_up: LineUp, bot: int, others: Sequence[int], number: int) -> list[Table]:
    """Return the fewest tables at which one bot meets all the others, who fill up the last."""
    size = line_up.seats - 1
    spare = -len(others) % size
    twice = filled(in_order(line_up, others), spare, number * spare)
    once = [each for each in shuffled(line_up, others, number) if each not in twice]
    line = [*twice, *once, *twice]
    return [(bot, *line[start : start + size]) for start in range(0, len(line), size)]


def circle_tables(line_up: LineUp, number: int) -> list[list[Table]]:
    size = line_up.founders
    lap, place = divmod(number, LAP)
    circle = shuffled(line_up, range(size), lap, period=1)
    return [
        [tuple(circle[(turn + each) % size] for each in pattern) for turn in range(size)]
        for pattern in patterns(size, line_up.seats, place)
    ]


@cache
def patterns(size: int, seats: int, number: int) -> tuple[Pattern, ...]:
    """Return the patterns of one round of a lap. The first has as many as bring all pairs together.

    Two entrants meet as often as their distance round the circle occurs in the patterns.
    """
    met = [0] * size
    for earlier in range(number):
        for pattern in patterns(size, seats, earlier):
            count_distances(pattern, met)
    found: list[Pattern] = []
    while len(found) < len(patterns(size, seats, 0)) if number else 0 in met[1:]:
        found.append(rarest_pattern(seats, met))
        count_distances(found[-1], met)
    return tuple(found)


def count_distances(pattern: Pattern, met: list[int]) -> None:
    for one, other in combinations(pattern, 2):
        met[one - other] += 1
        met[other - one] += 1


def rarest_pattern(seats: int, met: Sequence[int]) -> Pattern:
    """Return a pattern, built a place at a time, whose distances have occurred least."""
    size = len(met)
    met = list(met)
    pattern = [0, min(range(1, size), key=lambda distance: met[distance])]
    count_distances(tuple(pattern), met)

    def cost(place: int) -> int:
        """Return by how much a place would raise the sum of the counts' squares."""
        distances = [(sign * (place - each)) % size for each in pattern for sign in (1, -1)]
        return sum(2 * met[each] + distances.count(each) for each in distances)

    while len(pattern) < seats:
        place = min((each for each in range(size) if each not in pattern), key=cost)
        for each in pattern:
            count_distances((each, place), met)
        pattern.append(place)
    return tuple(pattern)


def seat_order(table: Sequence[int], number: int) -> Table:
    """Return one of the ways to sit round a table. Successive numbers go through them all."""
    first, *rest = table
    number %= math.factorial(len(rest))
    order = [first]
    while rest:
        number, place = divmod(number, len(rest))
        order.append(rest.pop(place))
    return tuple(order)
