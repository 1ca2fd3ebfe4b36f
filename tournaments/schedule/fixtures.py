"""A tournament's fixtures, round by round. Pure: they follow from its entrants and seed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tournaments.schedule.formats import (
    STAGED,
    Pair,
    Stage,
    all_pairs,
    draw,
    first_pairs,
    pair_count,
)
from tournaments.schedule.seeds import derive
from tournaments.schedule.terms import DUEL, MIXED, PARTNER, TEAM
from tournaments.schedule.tournament import Tournament


class Fixture(NamedTuple):
    round: int
    slot: int
    """Its place in the round."""
    seats: tuple[int, ...]
    """Who sits where, as `Tournament.bot` numbers them."""
    deal: int
    """The deal's seed."""
    bot_seeds: tuple[int, ...]


def round_size(tournament: Tournament) -> int:
    """The games that one deal for each pairing makes, in all stages."""
    count, seating = len(tournament.entrants), tournament.terms.seating
    if seating == DUEL:
        return 2 * pair_count(tournament.format, count, tournament.stages)
    return count * (count + 1) // 2 if seating == MIXED else count


def game_count(tournament: Tournament) -> int:
    return tournament.deals * round_size(tournament)


def fixtures(
    tournament: Tournament, number: int, pairs: Sequence[Pair] | None = None
) -> list[Fixture]:
    """Return one round's games. Neither names nor other entrants affect any bot's games."""
    if tournament.terms.seating == DUEL:
        return duels(
            tournament, number, pairs or first_pairs(tournament.format, len(tournament.entrants))
        )
    # Everyone plays the same deal, and a partner brings the same luck to every entrant.
    deal, bot_seeds = derive(tournament.seed, "deal", number), group_seeds(tournament, number)
    return [
        Fixture(number, slot, table, deal, bot_seeds)
        for slot, table in enumerate(group_tables(tournament, number))
    ]


def duels(tournament: Tournament, number: int, pairs: Sequence[Pair]) -> list[Fixture]:
    """A deal for each pairing, played twice with the seats swapped."""
    seed, bots = tournament.seed, [bot.identity for bot in tournament.entrants]
    games: list[Fixture] = []
    for pair in pairs:
        whose = [] if tournament.shares_deals else sorted(bots[each] for each in pair)
        deal = derive(seed, "deal", number, *whose)
        for seats in (pair, pair[::-1]):
            bot_seeds = duel_seeds(tournament, number, seats)
            games.append(Fixture(number, len(games), seats, deal, bot_seeds))
    return games


def duel_seeds(tournament: Tournament, number: int, seats: Sequence[int]) -> tuple[int, ...]:
    if tournament.shares_deals:  # in a gauntlet, which the first entrant runs
        table = ["runner" if each == 0 else "rival" for each in seats]
    else:
        table = [tournament.entrants[each].identity for each in seats]
    return tuple(derive(tournament.seed, "bot", number, *table, seat) for seat in range(2))


def group_seeds(tournament: Tournament, number: int) -> tuple[int, ...]:
    seats = range(tournament.terms.players)
    return tuple(derive(tournament.seed, "bot", number, seat) for seat in seats)


def fixture_again(
    tournament: Tournament, number: int, slot: int, seats: Sequence[int], deal: int
) -> Fixture:
    """Return the fixture of a tournament's stored game."""
    is_duel = tournament.terms.seating == DUEL
    seeds = duel_seeds(tournament, number, seats) if is_duel else group_seeds(tournament, number)
    return Fixture(number, slot, tuple(seats), deal, seeds)


def ladder_deal(ladder: Tournament, number: int, pair: Pair) -> list[Fixture]:
    """A deal that only these two play: against each other from both seats, or each in a group."""
    if ladder.terms.seating == DUEL:
        return duels(ladder, number, [pair])
    # After a kill the number is used again, perhaps for another pair, who must get another deal.
    both = tuple(ladder.entrants[each] for each in pair)
    seed = "/".join([ladder.seed, *(bot.identity for bot in both)])
    return [
        game._replace(seats=tuple(pair[each] if each >= 0 else each for each in game.seats))
        for game in fixtures(replace(ladder, entrants=both, seed=seed), number)
    ]


def group_tables(tournament: Tournament, number: int) -> Iterator[tuple[int, ...]]:
    terms, entrants = tournament.terms, range(len(tournament.entrants))
    players = terms.players
    # Seats move on by one each round, and after a full turn the next partner leads.
    lap, shift = divmod(number, players)

    def rotated(table: list[int]) -> tuple[int, ...]:
        return tuple(table[(seat - shift) % players] for seat in range(players))

    if terms.seating == TEAM:
        yield from ((bot,) * players for bot in entrants)
    elif terms.seating == PARTNER:
        others = [-1 - (lap + place) % len(terms.partners) for place in range(players - 1)]
        yield from (rotated([bot, *others]) for bot in entrants)
    else:
        for pair in all_pairs(len(entrants), with_self=True):
            both = sorted(pair, key=lambda bot: tournament.entrants[bot].identity)
            # At an odd table they take turns to have the extra seat.
            lead = number if players % 2 else 0
            yield rotated([both[(place + lead) % 2] for place in range(players)])


def stages_of(
    tournament: Tournament, results: Iterable[tuple[int, Sequence[int], Sequence[float]]]
) -> list[Stage]:
    """Draw a Swiss or a knockout up to its first unfinished stage. Other formats have no stages.

    A result is a game's round, its seats and their scores. They come in schedule order.
    """
    if tournament.format not in STAGED:
        return []
    points: dict[tuple[int, int], tuple[float, int]] = {}
    begun: list[list[Pair]] = [[] for _ in range(tournament.stages)]
    for number, seats, scores in results:
        stage = number // tournament.deals
        if (stage, seats[0]) not in points:
            begun[stage].append((seats[0], seats[1]))
        for bot, score in zip(seats, scores, strict=True):
            total, games = points.get((stage, bot), (0.0, 0))
            points[stage, bot] = total + score, games + 1
    entrants = len(tournament.entrants)
    return draw(tournament.format, entrants, tournament.stages, tournament.deals, points, begun)
