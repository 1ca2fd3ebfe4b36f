"""The tables at which three or more rivals meet."""

from collections import Counter
from dataclasses import replace
from itertools import chain, combinations, groupby, islice

import pytest

from arena import UsageError, load_game
from bots.loading.loader import Loader
from tournaments.runner.planning import cut_to
from tournaments.schedule.fixtures import (
    fixture_again,
    fixtures,
    ladder_deal,
    round_size,
    scheduled_games,
)
from tournaments.schedule.goal import Goal
from tournaments.schedule.order import fair_steps
from tournaments.schedule.seating import DUEL, RIVALS
from tournaments.schedule.tables import tables_of
from tournaments.schedule.terms import terms_for
from tournaments.schedule.tournament import organise, with_newcomers

RANDOM = Loader().resolve("random")


def bots(numbers):
    return [replace(RANDOM, label=f"bot{n}", identity=f"id{n}") for n in numbers]


def tournament_of(entrants, seats, deals=1, **options):
    terms = replace(terms_for(load_game()), players=seats, seating=RIVALS)
    return organise(terms, bots(entrants), deals, seed="1", **options)


def meetings(tournament, rounds):
    tables = [table for n in range(rounds) for table in tables_of(tournament.line_up, n)]
    return Counter(pair for table in tables for pair in combinations(sorted(table), 2))


@pytest.mark.parametrize(("size", "seats"), [(3, 3), (4, 3), (6, 3), (5, 4), (9, 4), (60, 4)])
def test_a_round_brings_every_pair_together_in_no_more_games_than_a_duel(size, seats):
    tournament = tournament_of(range(size), seats)
    games = fixtures(tournament, 0)
    assert len(games) == round_size(tournament) <= size * (size - 1)
    assert [game.slot for game in games] == list(range(len(games)))
    deals = [list(deal) for _, deal in groupby(games, lambda game: game.deal)]
    assert len({game.deal for game in games}) == len(deals) == len(games) // seats
    for deal in deals:
        assert len({held for game in deal for held in enumerate(game.seats)}) == seats * seats
        assert len(set(deal[0].seats)) == seats
    assert len(set(Counter(bot for game in games for bot in game.seats).values())) == 1
    assert len(meetings(tournament, 1)) == size * (size - 1) // 2
    counts = meetings(tournament, 12).values()
    assert max(counts) - min(counts) <= 2


@pytest.mark.parametrize(("size", "seats"), [(2, 3), (2, 4), (3, 4), (3, 3), (4, 4)])
def test_few_entrants_hold_seats_evenly_and_follow_each_other_equally_often(size, seats):
    tournament = tournament_of(range(size), seats)
    games = [game for number in range(6 * size) for game in fixtures(tournament, number)]
    assert len(games) == 6 * size * seats
    assert len(set(Counter(held for game in games for held in enumerate(game.seats)).values())) == 1
    follows = Counter(game.seats[:2] for game in games if game.seats[0] != game.seats[1])
    assert (len(follows), len(set(follows.values()))) == (size * (size - 1), 1)
    assert len({game.bot_seeds for game in games}) == len(games)


@pytest.mark.parametrize("format", ["round-robin", "gauntlet"])
def test_the_order_of_entry_changes_no_game(format):
    def games(entrants):
        tournament = tournament_of(entrants, 3, format=format)
        played = [game for number in (0, 13) for game in fixtures(tournament, number)]
        return [game._replace(seats=[entrants[bot] for bot in game.seats]) for game in played]

    assert games([0, 1, 2, 3, 4, 5]) == games([0, 5, 3, 1, 4, 2])


def test_a_gauntlet_seats_its_first_bot_at_every_table_and_the_rest_equally_often():
    tournament = tournament_of(range(6), 4, format="gauntlet")
    tables = [table for number in range(5) for table in tables_of(tournament.line_up, number)]
    assert all(len(set(table)) == 4 for table in tables)
    held = Counter(bot for table in tables for bot in table)
    assert held == {0: 10, 1: 6, 2: 6, 3: 6, 4: 6, 5: 6}


@pytest.mark.parametrize("format", ["round-robin", "gauntlet"])
@pytest.mark.parametrize("size", [2, 4, 7])
def test_newcomers_change_no_earlier_game_and_meet_whom_they_should(format, size):
    before = tournament_of(range(size), 4, format=format)
    after = with_newcomers(with_newcomers(before, bots([20, 21])), bots([22]))
    for number in 0, 1:
        assert fixtures(after, number)[: round_size(before)] == fixtures(before, number)
        assert len(fixtures(after, number)) == round_size(after)
    rivals = range(size + 2) if format == "round-robin" else [0]
    assert all(meetings(after, 1)[bot, size + 2] for bot in rivals)


def test_the_clock_can_stop_a_large_round_with_every_bot_having_played_as_much():
    tournament = tournament_of(range(20), 3, deals=2)
    steps = [[game for deal in step for game in deal] for step in fair_steps(tournament, {})]
    assert sorted(chain(*steps)) == fixtures(tournament, 0) + fixtures(tournament, 1)
    assert len(steps[0]) < round_size(tournament)
    assert set(Counter(bot for game in steps[0] for bot in game.seats).values()) == {9}
    played = Counter(game.slot for game in steps[0])
    cut = cut_to(tournament, played)
    assert scheduled_games(cut) == len(steps[0])
    assert not list(fair_steps(cut, played))


def test_a_stored_games_fixture_can_be_made_again():
    tournament = tournament_of(range(5), 3)
    for game in [*fixtures(tournament, 2), *ladder_deal(tournament, 7, (4, 0, 2))]:
        assert fixture_again(tournament, *game[:4]) == game


@pytest.mark.parametrize("format", ["swiss", "knockout"])
def test_formats_that_need_pairings_are_refused(format):
    with pytest.raises(UsageError, match="is for duels, and this game seats 3"):
        tournament_of(range(6), 3, format=format)


def test_the_tables_that_stored_tournaments_resume_by_do_not_change():
    line_up = with_newcomers(tournament_of(range(5), 3), bots([5])).line_up
    assert tables_of(line_up, 13)[3:] == [(1, 3, 4), (2, 4, 0), (5, 3, 2), (5, 1, 4), (5, 0, 3)]


def test_a_rounds_size_is_found_without_drawing_its_tables_again(monkeypatch):
    tournament = tournament_of(range(7), 3)
    size = round_size(tournament)
    monkeypatch.delattr("tournaments.schedule.tables.groups_of")
    longer = replace(tournament, deals=2)
    assert round_size(longer) == 3 * len(longer.pairs) == size


@pytest.mark.parametrize(("house", "seats"), [(1, 4), (2, 5), (1, 5)])
def test_only_house_bots_take_a_finals_spare_seats(house, seats):
    final = replace(tournament_of(range(house + 2), seats), is_anchored=True)
    entries = [replace(bot, entry=f"{bot.label}@1") for bot in final.entrants[house:]]
    final = replace(final, entrants=(*final.entrants[:house], *entries))
    games = [game for number in range(24 * house) for game in fixtures(final, number)]
    assert {game.seats.count(entry) for game in games for entry in (house, house + 1)} == {1}
    follows = Counter(game.seats[:2] for game in games)
    assert follows[house, house + 1] == follows[house + 1, house] > 0
    assert follows[0, house] == follows[house - 1, house + 1]


@pytest.mark.parametrize(("seats", "goal"), [(2, None), (2, Goal(20)), (3, None)])
def test_a_large_fields_first_deals_seat_everyone(seats, goal):
    tournament = replace(tournament_of(range(60), seats), goal=goal)
    if seats == 2:
        tournament = replace(tournament, terms=replace(tournament.terms, seating=DUEL))
    deals = islice(chain.from_iterable(fair_steps(tournament, {})), 60 // seats)
    assert len({bot for deal in deals for bot in deal[0].seats}) == 60
