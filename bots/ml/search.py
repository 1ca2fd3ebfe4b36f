"""Sequential halving among a network's best moves.

A simulation makes a move in a guess at the hidden cards, lets the network play every seat until
play has come back round, and takes the network's value there. All moves meet the same guesses.
"""

from collections.abc import Sequence

import numpy as np

from bots.budget import Budget
from bots.ml.game_batch import GameBatch, worlds
from bots.ml.model import features_of
from bots.ml.network import ONE_THREAD, Network
from engine.move import Move
from engine.view import View

CANDIDATES = 4
HOPELESS = 0.06  # a move valued this far below the best is not tried
ROUNDS = 1  # of the table, before the value is taken
TRUST = 20  # the network's own values count for as much as this many guesses
MOST_WORLDS = 256  # at once, which bounds memory


def search(view: View, network: Network, budget: Budget, seed: int) -> tuple[Move, float]:
    """The best move, and its value."""
    values = network.weigh(view)
    ranked = sorted(values, key=lambda move: -values[move])[:CANDIDATES]
    moves = [move for move in ranked if values[move] > values[ranked[0]] - HOPELESS]
    totals, guesses = TRUST * np.array([values[move] for move in moves]), 0
    stages = (len(moves) - 1).bit_length()
    for stage in range(1, stages + 1):
        while (allowed := budget.allowance(stage / stages)) >= len(moves) or (
            allowed and not guesses
        ):
            count = max(1, min(allowed, MOST_WORLDS) // len(moves))
            batch = simulate(view, network, moves, seed, guesses, count)
            totals += np.reshape(batch.values, (count, len(moves))).sum(axis=0)
            guesses += count
            budget.done += count * len(moves)
        kept = np.argsort(-totals, kind="stable")[: (len(moves) + 1) // 2]
        moves, totals = [moves[place] for place in kept], totals[kept]
    return moves[0], float(totals[0]) / (TRUST + guesses)


def simulate(
    view: View,
    network: Network,
    moves: Sequence[Move],
    seed: int,
    first: int,
    count: int,
    rounds: int = ROUNDS,
) -> GameBatch:
    """A stopped game for each move in each guess, guess by guess."""
    states = worlds(view.sample(0), [move.id for move in moves], seed, first, count)
    batch = GameBatch(features_of(view.game), states)
    batch.watch(view.seat, rounds)
    with ONE_THREAD:
        network.lead(batch)
    return batch
