"""Any field, format and seating gives a sound schedule or one of our errors."""

import random
from collections import Counter
from functools import cache
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from arena import UsageError, load_game
from bots.loading.blueprint import Blueprint
from tournaments.schedule.fixtures import fixtures, game_count, round_size, stages_of
from tournaments.schedule.formats import FORMATS, winner
from tournaments.schedule.seating import SEATINGS
from tournaments.schedule.terms import terms_for
from tournaments.schedule.tournament import MOST_DEALS, organise

fewer_examples = settings(max_examples=settings().max_examples // 4)

game_for = cache(load_game)
sizes = st.integers(2, 16)
few_deals = st.integers(1, 3)
seeds = st.text(max_size=4) | st.just("\ud800")


def field(size, name="bot"):
    return [
        Blueprint(f"{name} {n}", f"{name}-{n}", "built-in", "random", "1", ()) for n in range(size)
    ]


def duel(entrants, deals, **options):
    return organise(terms_for(game_for("mmoist")), entrants, deals, **options)


def all_games(tournament):
    return [game for number in range(tournament.deals) for game in fixtures(tournament, number)]


def played_out(tournament, seed):
    """The stages and the games of a Swiss or a knockout, with results by chance."""
    rng, games, results = random.Random(seed), [], []
    while (stages := stages_of(tournament, results))[-1].scores is None:
        for number in range((len(stages) - 1) * tournament.deals, len(stages) * tournament.deals):
            for game in fixtures(tournament, number, stages[-1].pairs):
                score = rng.choice([0, 0.5, 1])
                games.append(game)
                results.append((number, game.seats, (score, 1 - score)))
    return stages, games


def check_duels(tournament, games):
    assert len({(game.round, game.slot) for game in games}) == len(games) == game_count(tournament)
    is_gauntlet = tournament.format == "gauntlet"
    deals = tournament.deals if is_gauntlet else len(games) // 2
    assert len({game.deal for game in games}) == deals
    assert set(Counter(game.seats for game in games).values()) == {tournament.deals}
    for game, twin in zip(games[::2], games[1::2], strict=True):
        assert game.seats[0] != game.seats[1]
        assert twin.seats == game.seats[::-1]
        assert twin.deal == game.deal


@given(
    size=st.integers(0, 12),
    deals=few_deals | st.sampled_from([-1, 0, MOST_DEALS, MOST_DEALS + 1, 10**30]),
    format=st.sampled_from([*FORMATS, "swiss", " Round_Robin", "league", ""]),
    rounds=st.none() | st.integers(-1, 7),
    seed=seeds,
)
def test_any_request_gives_a_first_round_or_is_refused(size, deals, format, rounds, seed):
    try:
        tournament = duel(field(size), deals, format=format, rounds=rounds, seed=seed)
    except UsageError:
        return
    games = fixtures(tournament, 0)
    assert 0 < len(games) <= round_size(tournament)
    assert {bot for game in games for bot in game.seats} <= set(range(size))
    assert len(tournament.seed_hash) == 64


@fewer_examples
@given(sizes, few_deals, seeds)
def test_in_a_round_robin_every_pair_meets_from_both_seats(size, deals, seed):
    tournament = duel(field(size), deals, seed=seed)
    games = all_games(tournament)
    check_duels(tournament, games)
    assert {tuple(sorted(game.seats)) for game in games} == set(combinations(range(size), 2))


@fewer_examples
@given(sizes, few_deals, seeds)
def test_in_a_gauntlet_the_first_bot_meets_each_of_the_others(size, deals, seed):
    tournament = duel(field(size), deals, format="gauntlet", seed=seed)
    games = all_games(tournament)
    check_duels(tournament, games)
    assert {tuple(sorted(game.seats)) for game in games} == {(0, n) for n in range(1, size)}


@fewer_examples
@given(st.permutations(field(6)), st.integers(2, 6), seeds)
def test_a_pairings_games_depend_on_neither_the_order_nor_the_rest_of_the_field(bots, size, seed):
    def games_of(entrants):
        return {
            (*(entrants[bot].identity for bot in game.seats), game.deal, game.bot_seeds)
            for game in all_games(duel(entrants, 2, seed=seed))
        }

    assert games_of(bots[:size]) <= games_of(field(6))


@given(sizes, few_deals, st.none() | st.integers(1, 8), st.integers())
def test_a_swiss_seats_everyone_each_round_with_no_rematch(size, deals, rounds, luck):
    rounds = rounds and min(rounds, (size + 1) // 2 + (size in (3, 4)))
    tournament = duel(field(size), deals, format="swiss", rounds=rounds, seed="1")
    stages, games = played_out(tournament, luck)
    check_duels(tournament, games)
    assert len(stages) == (rounds or tournament.stages)
    for stage in stages:
        assert sorted([*sum(stage.pairs, ()), *stage.byes]) == list(range(size))
    byes = [bot for stage in stages for bot in stage.byes]
    assert len(set(byes)) == len(byes) == len(stages) * (size % 2)
    assert played_out(tournament, luck) == (stages, games)


@fewer_examples
@given(st.integers(2, 40), few_deals, st.integers())
def test_a_knockout_goes_on_until_only_one_bot_has_not_lost(size, deals, luck):
    tournament = duel(field(size), deals, format="knockout", seed="1")
    stages, games = played_out(tournament, luck)
    check_duels(tournament, games)
    left = set(range(size))
    for stage in stages:
        assert sorted([*sum(stage.pairs, ()), *stage.byes]) == sorted(left)
        for (better, worse), (own, theirs) in zip(stage.pairs, stage.scores, strict=True):
            left.remove(worse if own >= theirs else better)
    assert left == {winner("knockout", size, stages)}
    assert not any(stage.byes for stage in stages[1:])


@given(
    size=st.integers(2, 5),
    players=st.integers(1, 5),
    seating=st.sampled_from([*SEATINGS, None, " Mixed", "duel"]),
    partners=st.integers(1, 3),
    seed=seeds,
)
def test_a_seating_gives_every_entrant_the_same_deals_and_every_seat_or_is_refused(
    size, players, seating, partners, seed
):
    game = game_for("open-science", players=players)
    helpers = field(partners if seating in ("partner", None) else 0, "partner")
    try:
        terms = terms_for(game, seating=seating, partners=helpers)
    except UsageError:
        assert players == 1 or seating in ("duel", "rivals")
        return
    tournament = organise(terms, field(size), 2 * players, seed=seed)
    games = all_games(tournament)
    assert len(games) == game_count(tournament)
    assert len({(game.round, game.deal, game.bot_seeds) for game in games}) == tournament.deals
    assert {len(game.seats) for game in games} == {players}
    assert all(-partners <= bot < size for game in games for bot in game.seats)
    sittings = Counter(place for game in games for place in enumerate(game.seats))
    assert len({sittings[seat, bot] for seat in range(players) for bot in range(size)}) == 1
    assert sittings[0, 0] > 0
