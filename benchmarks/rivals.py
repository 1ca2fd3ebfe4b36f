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
from engine.words import count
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
JUDGES = {"a poor judge": 0.05, "a good judge": 0.6}  # the share of the noise that each takes out
FEW_ROUNDS = 10  # up to which the judges are tried too


def planted_deal(rng, games, strengths, shared, seat_luck, first_seat, judged=0.0):
    """Return the summaries of one deal's fixtures. `judged` is how much of the noise is luck."""
    seats = len(games)
    edges = np.linspace(first_seat, 0, seats) + rng.normal(0, seat_luck, seats)
    bots = np.array([game.seats for game in games])
    noise = rng.gumbel(size=bots.shape)
    # Whoever sits at a place in the first game sits one place earlier in the next.
    own = (np.arange(seats) + np.arange(seats)[:, None]) % seats
    noise = np.where((rng.random(seats) < shared)[own], noise[0][own], noise)
    places = (strengths[bots] / ELO + edges + noise).argsort().argsort()
    scores = (places / math.comb(seats, 2)).tolist()
    lucks = [None] * seats
    if judged:  # the places that the noise would give among equals, which have a mean of 0
        luck = judged * (noise.argsort().argsort() - (seats - 1) / 2)
        lucks = np.stack([luck / math.comb(seats, 2), luck / (seats - 1)], axis=2).tolist()
    idle = [0] * seats
    return [
        GameSummary(game.deal, game.seats, each, [], {}, idle, idle, lucks=own)
        for game, each, own in zip(games, scores, lucks, strict=True)
    ]


def schedule(seats, bots, rounds):
    """Return a tournament, and each of its deals' fixtures."""
    terms = Terms(Setup("planted", 1, (), None), seats, 1.0, USUAL_CLOCK, RIVALS, ())
    entrants = [Blueprint(str(n), str(n), "file", "", "", ()) for n in range(bots)]
    tournament = organise(terms, entrants, rounds, seed="planted")
    games = [game for number in range(rounds) for game in fixtures(tournament, number)]
    return tournament, [games[start : start + seats] for start in range(0, len(games), seats)]


def coverage(seats, bots, rounds, runs, judged=0.0):
    """Return how often a rating's interval holds its strength, and two bots' margins their gap."""
    rng = np.random.default_rng([0, seats, bots, rounds])
    tournament, deals = schedule(seats, bots, rounds)
    strengths = np.linspace(-SPREAD / 2, SPREAD / 2, bots)
    truth = strengths * blunting(seats)
    effects = SHARED, SEAT_LUCK, FIRST_SEAT, judged
    ratings = []
    gaps = []
    for _ in range(runs):
        games = (game for deal in deals for game in planted_deal(rng, deal, strengths, *effects))
        tally = Tally.of(tournament, games, adjusts_luck=bool(judged))
        rows = sorted(tally.standings().rows, key=lambda row: int(row.bot))
        both = list(zip(rows, truth, strict=True))
        ratings += [row.low <= MEAN_ELO + elo <= row.high for row, elo in both]
        gaps += [
            abs(one.elo - other.elo - (elo - others)) <= math.hypot(one.margin, other.margin)
            for (one, elo), (other, others) in combinations(both, 2)
        ]
    return np.mean(ratings), np.mean(gaps)


def blunting(seats):
    """Return the share of a gap in strength that shows in results, which the seats also decide."""
    luck, weights = np.polynomial.hermite_e.hermegauss(20)
    edges = np.linspace(FIRST_SEAT, 0, seats)
    leads = np.subtract.outer(edges, edges)[~np.eye(seats, dtype=bool)]
    gap = SPREAD / 2 / ELO
    odds = np.exp(gap + leads[:, None] + math.sqrt(2) * SEAT_LUCK * luck)
    result = np.average((odds / (1 + odds)).mean(axis=0), weights=weights)
    return math.log(result / (1 - result)) / gap


def fields(seats):
    """Return each field's bots and rounds, and how many tournaments it plays."""
    small = [(2, 10, 1000), (seats, 10, 800), (seats, 60, 400)]
    return [*small, (6, 2, 500), (6, 20, 200), (30, 1, 40), (30, 12, 15)]


def measure():
    for seats in (3, 4):
        for bots, rounds, runs in fields(seats):
            judges = {"plain": 0.0} | (JUDGES if rounds <= FEW_ROUNDS else {})
            for name, judged in judges.items():
                ratings, gaps = coverage(seats, bots, rounds, runs, judged)
                yield Figure(
                    f"{seats} seats, {bots} bots, {count(rounds, 'round')}, {name}",
                    f"{ratings:.1%} of ratings are covered, {gaps:.1%} of gaps",
                    "93 to 97%",
                    0.93 <= ratings <= 0.97,
                )
