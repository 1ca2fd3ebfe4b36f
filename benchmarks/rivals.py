"""Whether planted strengths are recovered at three and four seats, by the real schedule and fit.

A game is Plackett-Luce: the seats finish in the order of their strengths plus Gumbel noise. A deal
favours some seats and suits some bots, in all its games, and early seats have an edge.
"""

import math
from itertools import combinations

import numpy as np

from benchmarks.figures import Figure
from bots.loading.blueprint import Blueprint
from engine.game import Setup
from tournaments.ratings.elo import ELO, MEAN_ELO
from tournaments.ratings.tally import Tally
from tournaments.record import GameSummary
from tournaments.schedule.fixtures import fixtures
from tournaments.schedule.seating import RIVALS
from tournaments.schedule.terms import USUAL_CLOCK, Terms
from tournaments.schedule.tournament import organise

FIRST_SEAT = 0.3  # in log odds, over the last
SEAT_LUCK = 0.4  # the standard deviation of what a deal adds to a seat
SHARED = 0.3  # the chance that a bot's noise is the same in all of a deal's games
SPREAD = 300  # in Elo, from the weakest to the strongest
# The seats, the bots, the rounds and the tournaments
FIELDS = [
    (seats, bots, rounds, runs)
    for seats in (3, 4)
    for bots, rounds, runs in [
        (2, 10, 1500),
        (2, 100, 1000),
        (seats, 10, 1500),
        (seats, 100, 600),
        (6, 3, 800),
        (6, 30, 400),
        (30, 1, 100),
        (30, 5, 60),
    ]
]


def planted_deal(rng, games, strengths, shared, seat_luck, first_seat):
    """Return the summaries of one deal's fixtures."""
    seats = len(games)
    edges = np.linspace(first_seat, 0, seats) + rng.normal(0, seat_luck, seats)
    bots = np.array([game.seats for game in games])
    noise = rng.gumbel(size=bots.shape)
    # Whoever sits at a place in the first game sits one place earlier in the next.
    own = (np.arange(seats) + np.arange(seats)[:, None]) % seats
    noise = np.where((rng.random(seats) < shared)[own], noise[0][own], noise)
    places = (strengths[bots] / ELO + edges + noise).argsort().argsort()
    scores = (places / math.comb(seats, 2)).tolist()
    idle = [0] * seats
    return [
        GameSummary(game.deal, game.seats, each, [], {}, idle, idle)
        for game, each in zip(games, scores, strict=True)
    ]


def schedule(seats, bots, rounds):
    """Return a tournament, and each of its deals' fixtures."""
    terms = Terms(Setup("planted", 1, (), None), seats, 1.0, USUAL_CLOCK, RIVALS, ())
    entrants = [Blueprint(str(n), str(n), "file", "", "", ()) for n in range(bots)]
    tournament = organise(terms, entrants, rounds, seed="planted")
    games = [game for number in range(rounds) for game in fixtures(tournament, number)]
    return tournament, [games[start : start + seats] for start in range(0, len(games), seats)]


def coverage(seats, bots, rounds, runs, effects=(SHARED, SEAT_LUCK, FIRST_SEAT), seed=0):
    """Return how often a rating's interval holds its strength, and two bots' margins their gap."""
    rng = np.random.default_rng([seed, seats, bots, rounds])
    tournament, deals = schedule(seats, bots, rounds)
    strengths = np.linspace(-SPREAD / 2, SPREAD / 2, bots)
    truth = strengths * blunting(*effects[1:], seats)
    ratings = []
    gaps = []
    for _ in range(runs):
        games = (game for deal in deals for game in planted_deal(rng, deal, strengths, *effects))
        rows = sorted(Tally.of(tournament, games).standings().rows, key=lambda row: int(row.bot))
        both = list(zip(rows, truth, strict=True))
        ratings += [row.low <= MEAN_ELO + elo <= row.high for row, elo in both]
        gaps += [
            abs(one.elo - other.elo - (elo - others)) <= math.hypot(one.margin, other.margin)
            for (one, elo), (other, others) in combinations(both, 2)
        ]
    return np.mean(ratings), np.mean(gaps)


def blunting(seat_luck, first_seat, seats):
    """Return the share of a gap in strength that shows in results, which the seats also decide."""
    luck, weights = np.polynomial.hermite_e.hermegauss(20)
    edges = np.linspace(first_seat, 0, seats)
    leads = np.subtract.outer(edges, edges)[~np.eye(seats, dtype=bool)]
    gap = SPREAD / 2 / ELO
    odds = np.exp(gap + leads[:, None] + math.sqrt(2) * seat_luck * luck)
    result = np.average((odds / (1 + odds)).mean(axis=0), weights=weights)
    return math.log(result / (1 - result)) / gap


def measure():
    for seats, bots, rounds, runs in FIELDS:
        ratings, gaps = coverage(seats, bots, rounds, runs)
        yield Figure(
            f"Coverage at {seats} seats: {bots} bots, {rounds} rounds",
            f"{ratings:.1%} of ratings, {gaps:.1%} of gaps",
            "93 to 97%",
            0.93 <= ratings <= 0.97,
        )
