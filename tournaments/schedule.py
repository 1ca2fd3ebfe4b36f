"""A tournament's fixtures, round by round. Pure: they follow from its entrants and seed."""

from collections.abc import Iterator
from typing import NamedTuple

from tournaments.seeds import derive
from tournaments.tournament import Tournament


class Fixture(NamedTuple):
    round: int
    slot: int
    """Its place in the round."""
    seats: tuple[int, ...]
    """Who sits where, by place in the list of entrants."""
    deal: int
    """The deal's seed."""
    bot_seeds: tuple[int, ...]


def pairings(count: int) -> Iterator[tuple[int, int]]:
    """Ordered so that a further entrant's pairings come after everyone else's."""
    for second in range(count):
        for first in range(second):
            yield first, second


def round_size(entrants: int) -> int:
    return entrants * (entrants - 1)


def game_count(tournament: Tournament) -> int:
    return tournament.deals * round_size(len(tournament.entrants))


def fixtures(tournament: Tournament, number: int) -> list[Fixture]:
    """One round: a deal for each pairing, played twice with the seats swapped.

    Seeds come from the two bots' identities, so neither names nor other entrants affect them.
    """
    seed, bots = tournament.seed, [bot.identity for bot in tournament.entrants]
    games: list[Fixture] = []
    for pair in pairings(len(bots)):
        deal = derive(seed, "deal", number, *sorted(bots[each] for each in pair))
        for seats in (pair, pair[::-1]):
            table = [bots[each] for each in seats]
            bot_seeds = tuple(derive(seed, "bot", number, *table, seat) for seat in range(2))
            games.append(Fixture(number, len(games), seats, deal, bot_seeds))
    return games
