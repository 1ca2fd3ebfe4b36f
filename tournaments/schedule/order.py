"""The order in which to play a tournament's deals, so that a stop by the clock is fair."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain

from tournaments.schedule.fixtures import deal_of, fixtures, table_groups
from tournaments.schedule.formats import GAUNTLET, Pair, rings
from tournaments.schedule.seating import RIVALS, Fixture
from tournaments.schedule.tables import Table, tables_of
from tournaments.schedule.tournament import Tournament

WHOLE_ROUNDS_FROM = 10
"""By this round, one is so small a share of the time that it is played whole or not at all."""

Deal = list[Fixture]


def fair_steps(tournament: Tournament, played: Mapping[int, int]) -> Iterator[list[Deal]]:
    """Yield the unplayed deals, in steps after any of which no entrant is short-changed.

    `played` counts each slot's stored games, which are always those of its first rounds.
    """

    def rest(number: int, games: Deal) -> Deal:
        return [game for game in games if played.get(game.slot, 0) <= number]

    if not tournament.terms.seating.is_head_to_head:
        last_slot = len(fixtures(tournament, 0)) - 1
        for number in range(played.get(last_slot, 0), tournament.deals):
            yield [rest(number, fixtures(tournament, number))]
        return
    size = tournament.terms.games_a_deal
    tables = lru_cache(maxsize=16)(partial(tables_of, tournament.line_up))

    def deal(number: int, pair: Pair) -> Deal:
        if tournament.terms.seating.has_tables:
            return RIVALS.deal_at(tournament, number, tables(number)[pair[0]], pair[0])
        return deal_of(tournament, number, pair)

    rounds = {
        pair: range(played.get(size * (place + 1) - 1, 0), tournament.deals_of(pair))
        for place, pair in enumerate(tournament.pairs)
    }
    goal = tournament.open_goal
    is_uneven = bool(goal and goal.margin and tournament.is_paired)
    for step in spread_out(rounds) if is_uneven else in_rounds(tournament, rounds):
        yield [rest(number, deal(number, pair)) for pair, number in step]


def in_rounds(
    tournament: Tournament, rounds: Mapping[Pair, range]
) -> Iterator[list[tuple[Pair, int]]]:
    """Give every entrant the same number of games in each step."""
    if tournament.is_paired:
        groups = disjoint_rings(len(tournament.entrants))
    elif tournament.format == GAUNTLET:
        groups = [[*rounds]]
    else:
        groups = quickest_to_seat_all(table_groups(tournament))
    for left in range(max(map(len, rounds.values())), 0, -1):
        steps = [
            [(pair, rounds[pair][-left]) for pair in group if len(rounds[pair]) >= left]
            for group in groups
        ]
        if tournament.deals - left >= WHOLE_ROUNDS_FROM:
            steps = [list(chain.from_iterable(steps))]
        yield from filter(None, steps)


def spread_out(rounds: Mapping[Pair, range]) -> Iterator[list[tuple[Pair, int]]]:
    """Keep every pairing about equally far through its deals."""
    in_turn = chain.from_iterable(disjoint_rings(1 + max(second for _, second in rounds)))
    deals = [
        ((done + 0.5) / len(rounds[pair]), turn, pair, number)
        for turn, pair in enumerate(in_turn)
        for done, number in enumerate(rounds[pair])
    ]
    return ([(pair, number)] for _, _, pair, number in sorted(deals))


def disjoint_rings(entrants: int) -> list[list[Pair]]:
    """Return the rings with every other pairing first, since the clock may stop within one."""
    return [[*ring[::2], *ring[1::2]] for ring in rings(range(entrants))]


def quickest_to_seat_all(groups: Sequence[Mapping[Pair, Table]]) -> list[list[Pair]]:
    """Order groups and their tables so that a stop within the first leaves the fewest unplayed."""
    ordered = []
    for group in groups:
        first = seating_all(group)
        tables_a_bot = len(first) / len(set().union(*group.values()))
        ordered.append((tables_a_bot, list(dict.fromkeys([*first, *group]))))
    return [tables for _, tables in sorted(ordered, key=lambda each: each[0])]


def seating_all(group: Mapping[Pair, Table]) -> list[Pair]:
    """Return a few of a group's tables that seat all its bots, with the disjoint ones first."""
    seats = max(map(len, group.values()))
    # Each is the one before, turned by a place. Those a table's length apart can fit with no gap.
    names = [name for start in range(seats) for name in list(group)[start::seats]]
    seated: set[int] = set()
    found = []
    for fewest_new in range(seats, 0, -1):
        for name in names:
            if len(set(group[name]) - seated) >= fewest_new:
                seated.update(group[name])
                found.append(name)
    return found
