"""A tournament's fixtures, round by round. Pure: they follow from its entrants and seed."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from tournaments.schedule.formats import STAGED, Pair, Stage, draw, place_of_pair
from tournaments.schedule.seating import RIVALS, Fixture
from tournaments.schedule.tables import Table, groups_of
from tournaments.schedule.tournament import Tournament


def round_size(tournament: Tournament) -> int:
    """The games that one deal for each pairing makes, in all stages."""
    return tournament.terms.seating.round_size(tournament)


def scheduled_games(tournament: Tournament) -> int:
    extra = sum(tournament.quotas.values()) - tournament.deals * len(tournament.quotas)
    return tournament.deals * round_size(tournament) + tournament.terms.games_a_deal * extra


def game_count(tournament: Tournament) -> int:
    """The games that it will have when it is finished: a guess, while a goal may add to them."""
    goal = tournament.open_goal
    return scheduled_games(tournament) + (
        max(2, goal.more_games) if goal and goal.adds_deals else 0
    )


def fixtures(
    tournament: Tournament, number: int, pairs: Sequence[Pair] | None = None
) -> list[Fixture]:
    """Return one round's games. Neither names nor other entrants affect any bot's games."""
    return tournament.terms.seating.fixtures(tournament, number, pairs)


def deal_of(tournament: Tournament, number: int, pair: Pair) -> list[Fixture]:
    """Return one pairing's two games, just as they stand in a whole round."""
    slot = 2 * place_of_pair(tournament.format, pair)
    return [game._replace(slot=slot + game.slot) for game in fixtures(tournament, number, [pair])]


def table_groups(tournament: Tournament) -> list[dict[Pair, Table]]:
    """Return the first round's tables of rivals, in their groups, by their names in `pairs`."""
    pairs = iter(tournament.pairs)
    groups = groups_of(tournament.line_up, 0)
    return [dict(zip(islice(pairs, len(group)), group, strict=True)) for group in groups]


def fixture_again(
    tournament: Tournament, number: int, slot: int, seats: Sequence[int], deal: int
) -> Fixture:
    """Return the fixture of a tournament's stored game."""
    seeds = tournament.terms.seating.bot_seeds(tournament, number, slot, seats)
    return Fixture(number, slot, tuple(seats), deal, seeds)


def ladder_deal(ladder: Tournament, number: int, table: Sequence[int]) -> list[Fixture]:
    """A deal that only these play: against each other from every seat, or each in a group.

    With three or more rivals, `table` has an entrant for each seat. Otherwise it has two.
    """
    if ladder.terms.seating.has_tables:
        return RIVALS.deal_at(ladder, number, table)
    pair = table[0], table[1]
    if ladder.terms.seating.is_head_to_head:
        return fixtures(ladder, number, [pair])
    # After a kill the number is used again, perhaps for another pair, who must get another deal.
    both = tuple(ladder.entrants[each] for each in pair)
    seed = "/".join([ladder.seed, *(bot.identity for bot in both)])
    return [
        game._replace(seats=tuple(pair[each] if each >= 0 else each for each in game.seats))
        for game in fixtures(replace(ladder, entrants=both, seed=seed), number)
    ]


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
