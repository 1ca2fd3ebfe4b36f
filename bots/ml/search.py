"""Sequential halving among a network's best moves.

A simulation makes a move in a guess at the hidden cards, and has an evaluator value the result. All
moves meet the same guesses.
"""

from dataclasses import dataclass

import numpy as np

from bots.budget import Budget
from bots.evaluators import Evaluator, Lookahead
from bots.features import features_of
from bots.ml.game_batch import GameBatch, worlds
from bots.ml.network import ONE_THREAD, Network
from engine.move import Move
from engine.state import State
from engine.view import View

MOST_WORLDS = 256  # at once, which bounds memory


class NetworkEvaluator(Lookahead):
    """A network plays every seat for so many rounds of the table, and then gives its value."""

    def __init__(self, network: Network, rounds: int = 1) -> None:
        self.network = network
        self.rounds = rounds

    def values(self, states: list[State], seat: int, seed: int) -> list[float]:
        if not states:
            return []
        batch = GameBatch(features_of(states[0].game), states)
        batch.watch(seat, self.rounds)
        with ONE_THREAD:
            self.network.lead(batch)
        return list(batch.values)


@dataclass(frozen=True)
class Halving:
    network: Network
    evaluator: Evaluator
    candidates: int
    hopeless: float
    trust: float

    def search(self, view: View, budget: Budget, seed: int) -> tuple[Move, float]:
        """Return the best move, and its value."""
        values = self.network.weigh(view)
        ranked = sorted(values, key=lambda move: -values[move])[: self.candidates]
        moves = [move for move in ranked if values[move] > values[ranked[0]] - self.hopeless]
        totals = self.trust * np.array([values[move] for move in moves])
        guesses = 0
        stages = (len(moves) - 1).bit_length()
        for stage in range(1, stages + 1):
            while (allowed := budget.allowance(stage / stages)) >= len(moves) or (
                allowed and not guesses
            ):
                count = max(1, min(allowed, MOST_WORLDS) // len(moves))
                states = worlds(view.sample(0), [move.id for move in moves], seed, guesses, count)
                found = self.evaluator.values(states, view.seat, seed + guesses)
                totals += np.reshape(found, (count, len(moves))).sum(axis=0)
                guesses += count
                budget.done += count * len(moves)
            kept = np.argsort(-totals, kind="stable")[: (len(moves) + 1) // 2]
            moves = [moves[place] for place in kept]
            totals = totals[kept]
        return moves[0], float(totals[0]) / (self.trust + guesses) if guesses else values[moves[0]]
