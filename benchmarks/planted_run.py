"""A run to a margin among made-up bots of known strengths, with the real planning and ratings.

A game is a coin weighted by the two strengths. Its luck is all but a share of its surprise.
"""

import math
import random
from collections import Counter
from dataclasses import replace

from bots.loading.blueprint import Blueprint
from engine.catalog import load_game
from tournaments.ratings.precision import needs_of
from tournaments.ratings.tally import Tally
from tournaments.record import GameSummary
from tournaments.runner.planning import toward_margin
from tournaments.schedule.goal import Goal
from tournaments.schedule.terms import terms_for
from tournaments.schedule.tournament import organise


def planted_game(rng, deal, seats, strengths, dispersion):
    chance = 1 / (1 + 10 ** ((strengths[seats[1]] - strengths[seats[0]]) / 400))
    score = float(rng.random() < chance)
    luck = None
    if dispersion < 1:
        # It has a mean of 0, and what is left has that share of the score's variance.
        noise = rng.gauss(0, math.sqrt(dispersion * (1 - dispersion) * chance * (1 - chance)))
        luck = (1 - dispersion) * (score - chance) + noise
    return GameSummary(deal, seats, [score, 1 - score], [], {}, [0, 0], [1, 1], luck=luck)


def play_to_margin(seed, strengths, margin, dispersion=1.0):
    """Return the tally, and each forecast of its games in all, by the games played till then."""
    rng = random.Random(seed)
    bots = [Blueprint(str(n), str(n), "file", "", "", ()) for n in range(len(strengths))]
    tournament = organise(terms_for(load_game()), bots, None, goal=Goal(margin))
    tournament = replace(tournament, adjusts_luck=dispersion < 1)
    tally = Tally.of(tournament, (), tournament.adjusts_luck)
    played = Counter()
    forecasts = {}
    while True:
        needs = needs_of(tally, margin)
        forecasts[tally.games] = sum(max(need.wanted, need.deals) for need in needs)
        tournament = toward_margin(tournament, dict(enumerate(needs)))
        if tournament is None:
            return tally, forecasts
        for pair in tournament.pairs:
            for _ in range(tournament.deals_of(pair) - played[pair]):
                played[pair] += 1
                deal = tally.games
                for seats in (pair, pair[::-1]):
                    tally.add(planted_game(rng, deal, seats, strengths, dispersion))
