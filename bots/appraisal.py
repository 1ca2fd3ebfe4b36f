"""What each legal move is worth, with the uncertainty: for hints and reviews."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING

from bots.heuristic import policy_for
from bots.ml import network_for
from bots.ml.game_batch import worlds
from engine.move import Move
from engine.view import View

if TYPE_CHECKING:
    from bots.ml.network import Network

LIKELIEST = 5  # moves that are tried, where a network can tell which
AT_ONCE = 50  # guesses
Outcome = tuple[float, float, float]  # a score, a win and a grade


@dataclass(frozen=True)
class Appraisal:
    """A move's outcomes in each guess at the hidden cards, made from the view alone."""

    move: Move
    scores: Sequence[float]
    wins: Sequence[float]
    grades: Sequence[float]
    """Finer than scores, and so better for ranking."""

    @property
    def score(self) -> float:
        return fmean(self.scores)

    @property
    def chance(self) -> float:
        """Of winning, alone or as a group."""
        return fmean(self.wins)

    def lead_over(self, other: "Appraisal") -> tuple[float, float]:
        """The mean difference in score on the same guesses, and its standard error."""
        gaps = [mine - theirs for mine, theirs in zip(self.scores, other.scores, strict=True)]
        mean = fmean(gaps)
        return mean, math.sqrt(fmean([(gap - mean) ** 2 for gap in gaps]) / max(len(gaps) - 1, 1))


def appraise(view: View, moves: Sequence[Move], guesses: int, seed: int) -> list[Appraisal]:
    """Best first, by the best judge that these rules have. Every move meets the same guesses."""
    network = network_for(view.game, None)
    if network is None:
        outcomes = played_out(view, moves, guesses, seed)
    else:
        values = network.weigh(view)
        moves = sorted(moves, key=lambda move: -values[move])[:LIKELIEST]
        outcomes = valued(view, network, moves, guesses, seed)
    every = list(outcomes)
    found = [
        Appraisal(move, *zip(*every[place :: len(moves)], strict=True))
        for place, move in enumerate(moves)
    ]
    return sorted(found, key=lambda each: -fmean(each.grades))


def played_out(view: View, moves: Sequence[Move], guesses: int, seed: int) -> Iterator[Outcome]:
    policy, seat = policy_for(view.game), view.seat
    for guess in range(guesses):
        for world in worlds(view.sample(0), [move.id for move in moves], seed, guess, 1):
            if policy is None:
                world.playout(seed + guess)
            else:
                policy.playout(world)
            score = world.score(seat)
            yield score, view.game.win(world, seat), policy.grade(world, seat) if policy else score


def valued(
    view: View, network: "Network", moves: Sequence[Move], guesses: int, seed: int
) -> Iterator[Outcome]:
    from bots.ml.search import simulate

    game = view.game
    for first in range(0, guesses, AT_ONCE):
        batch = simulate(view, network, moves, seed, first, min(AT_ONCE, guesses - first))
        for world, value in zip(batch.states, batch.values, strict=True):
            win = game.win(world, view.seat) if world.is_over else network.chance(value)
            yield value if game.is_cooperative else win, win, value
