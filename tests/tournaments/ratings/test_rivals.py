"""Three or more rivals are compared in pairs, and a deal is one observation."""

import random

import numpy as np
import pytest

from arena import load_game
from benchmarks.rivals import coverage, planted_deal, schedule
from bots.heuristic import policy_for
from tests.tournaments.store.test_sums import assert_equals_a_recount, assert_same_standings
from tournaments.ratings.elo import ELO
from tournaments.ratings.luck import measure_game
from tournaments.ratings.tally import Tally
from tournaments.record import GameSummary
from tournaments.schedule.sprt import Sprt


def game(deal, seats, scores, forfeits=(), lucks=None):
    idle = [0] * len(seats)
    return GameSummary(deal, seats, scores, forfeits, {}, idle, idle, lucks=lucks)


@pytest.mark.parametrize(("seats", "bots", "rounds", "judged"), [(3, 5, 2, 0), (4, 6, 1, 0.05)])
def test_planted_strengths_are_recovered(seats, bots, rounds, judged):
    ratings, gaps = coverage(seats, bots, rounds, 80, judged)
    assert 0.93 <= ratings <= 0.97
    assert gaps >= 0.93


def test_the_variance_is_that_of_whole_deals_worked_out_one_by_one():
    rng = np.random.default_rng(1)
    tournament, deals = schedule(4, 6, 12)
    played = [planted_deal(rng, deal, np.arange(6) * 60, 0.8, 0.4, 0.3) for deal in deals]
    tally = Tally.of(tournament, [each for deal in played for each in deal])
    ratings = tally.fit(range(6), prior=0).ratings
    pulls = np.zeros((len(played), 6))
    curvature = np.zeros((6, 6))
    for pull, deal in zip(pulls, played, strict=True):
        for each in deal:
            for one, other, result in each.pair_results():
                sign = np.eye(6)[each.seats[one]] - np.eye(6)[each.seats[other]]
                expected = 1 / (1 + np.exp(-sign @ ratings.elo / ELO))
                pull += sign * (result - expected)
                curvature += np.outer(sign, sign) * expected * (1 - expected)
    errors = ELO * np.linalg.norm(pulls @ np.linalg.inv(curvature + 1), axis=0)
    assert pulls.sum(axis=0) == pytest.approx(0, abs=1e-6)
    assert ratings.margin == pytest.approx(2 * errors, rel=0.015)  # Student's t is near 2


def test_places_count_and_not_shares_and_a_forfeit_decides_nothing_between_the_others():
    tournament, _ = schedule(3, 3, 1)
    games = [
        game(0, (0, 1, 2), (0.34, 0.33, 0.33)),
        game(1, (0, 1, 2), (0, 0, 1), [(0, "failed", 2)]),
    ]
    standings = Tally.of(tournament, games).standings()
    assert standings.crosstable["0"] == {"1": 0.5, "2": 0.5}
    assert standings.crosstable["1"]["2"] == 0.25
    assert {row.bot: row.mean_score for row in standings.rows} == {
        "0": 0.17,
        "1": 0.165,
        "2": 0.665,
    }


def test_a_bot_in_two_seats_is_not_compared_with_itself():
    tournament, _ = schedule(3, 2, 1)
    standings = Tally.of(tournament, [game(0, (0, 0, 1), (1, 0, 0))]).standings()
    assert standings.crosstable == {"0": {"1": 0.75}, "1": {"0": 0.25}}
    assert [(row.games, row.mean_score) for row in standings.rows] == [(1, 0.5), (1, 0)]


def test_a_win_that_was_all_luck_leaves_the_ratings_level():
    tournament, _ = schedule(3, 3, 1)
    lucks = [[2 / 3, 0.5], [-1 / 3, -0.25], [-1 / 3, -0.25]]
    games = [game(0, (0, 1, 2), (1, 0, 0), lucks=lucks)]
    rows = Tally.of(tournament, games, adjusts_luck=True).standings().rows
    assert [row.elo for row in rows] == pytest.approx([1500] * 3)
    assert [row.adjusted_score for row in rows] == pytest.approx([1 / 3] * 3)


def test_the_sums_of_a_field_take_no_more_room_for_more_deals():
    tournament, deals = schedule(4, 6, 12)
    rng = np.random.default_rng(0)
    games = [each for deal in deals for each in planted_deal(rng, deal, np.zeros(6), 0, 0, 0)]
    tally = Tally.of(tournament, games * 3)
    assert len(list(tally.sums.deals.items())) <= 15 + 6  # each table, and each bot


@pytest.mark.parametrize(("gap", "verdict"), [(0, "H0"), (150, "H1")])
def test_a_sequential_test_weighs_deals_of_four(gap, verdict):
    tournament, deals = schedule(4, 2, 200)
    rng = np.random.default_rng(0)
    tally = Tally.of(tournament)
    test = Sprt(0, 100)
    while not tally.pairs.is_settled(test):
        for each in planted_deal(rng, deals.pop(), np.array([gap, 0]), 0.3, 0, 0):
            tally.add(each)
    found = tally.pairs.weigh(test)
    assert found.verdict == verdict
    assert abs(found.elo - gap) < found.margin
    assert sum(found.counts) == tally.games / 4


def test_a_leaderboard_of_rivals_is_their_tournament_s(arena, either_database, posters_installed):
    terms = "--game", "poster-session", "--set", "players=3"
    field = "heuristic", "random", "mcts:sims=2", "mcts:sims=3"
    plain = arena.run(
        *field, *terms, "--deals", 1, "--no-adjust-luck", "--workers", 1, "--name", "t"
    )
    assert_same_standings(assert_equals_a_recount(arena, *terms), plain)
    assert plain["first_move_elo"] == 0
    assert "finished above" in arena("leaderboard", *terms).stdout


@pytest.mark.release
@pytest.mark.parametrize("players", [2, 3, 4])
def test_luck_is_the_same_measured_in_play_or_later(arena, posters_installed, players):
    terms = "--game", "poster-session", "--set", f"players={players}"
    field = "heuristic", "random", "mcts:sims=2", "--deals", 2, "--seed", 1
    arena.run(*field, *terms, "--no-adjust-luck", "--name", "plain")
    later = arena.json("leaderboard", *terms, "--adjust-luck")
    arena("tournament", "delete", "plain")
    at_once = arena.run(*field, *terms)
    assert_same_standings(later, at_once)
    assert any(row["adjusted_score"] != row["mean_score"] for row in at_once["standings"])


@pytest.mark.parametrize(
    ("players", "deals"),
    [(3, 40), *(pytest.param(each, 600, marks=pytest.mark.release) for each in (2, 3, 4))],
)
def test_a_plug_in_s_luck_has_a_mean_of_nothing(posters_installed, monkeypatch, players, deals):
    if deals < 100:
        monkeypatch.setattr("tournaments.ratings.judge.PLAYOUTS", 40)
    posters = load_game("poster-session", players=players)
    policy = policy_for(posters)
    rng = random.Random(0)
    lucks = []
    for deal in range(deals):
        state = posters.deal(deal)
        moves = []
        while not state.is_over:
            moves.append(rng.choice(state.moves()) if state.to_move else policy.choose(state))
            state.play(moves[-1])
        luck, each_seats = measure_game(posters, deal, moves)
        lucks.append(np.ravel(each_seats or luck))
    errors = np.std(lucks, axis=0, ddof=1) / deals**0.5
    assert (np.abs(np.mean(lucks, axis=0)) < 3.3 * errors).all()
