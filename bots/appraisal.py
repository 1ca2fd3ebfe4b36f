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
SAFE = 0.95  # a chance of winning
AS_SAFE = 0.01  # the chance that may be given up in order to finish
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
        return mean_gap(self.scores, other.scores)


def mean_gap(ones: Sequence[float], others: Sequence[float]) -> tuple[float, float]:
    """The mean difference between paired values, and its standard error."""
    gaps = [one - other for one, other in zip(ones, others, strict=True)]
    mean = fmean(gaps)
    return mean, math.sqrt(fmean([(gap - mean) ** 2 for gap in gaps]) / max(len(gaps) - 1, 1))


def advise(view: View, guesses: int) -> list[Appraisal]:
    """The moves to hint at, best first. When the win is safe, one that finishes the game leads."""
    finishing = view.game.guide.finishing(view)
    found = appraise(view, view.moves, guesses, 0, also=finishing)
    safe = [each for each in found if each.chance >= max(SAFE, found[0].chance - AS_SAFE)]
    lead = next((each for move in finishing for each in safe if each.move == move), found[0])
    return [lead, *(each for each in found if each is not lead)]


def default_move(view: View) -> Move | None:
    """The move to offer first: the usual one, or the best of a choice of targets."""
    guide, policy = view.game.guide, policy_for(view.game)
    if policy and view.moves and view.moves[0].kind in guide.judged:
        return policy.choose(view.sample(0))
    return guide.usual(view)


def appraise(
    view: View, moves: Sequence[Move], guesses: int, seed: int, also: Sequence[Move] = ()
) -> list[Appraisal]:
    """Best first, by the best judge that these rules have. Every move meets the same guesses.

    A network leaves out the unlikely moves, except those in `also`.
    """
    if network := network_for(view.game, None):
        values = network.weigh(view)
        likeliest = sorted(moves, key=lambda move: -values[move])[:LIKELIEST]
        moves = list(dict.fromkeys([*likeliest, *also]))
    return appraise_each(view, moves, guesses, seed)


def appraise_each(
    view: View, moves: Sequence[Move], guesses: int, seed: int, rounds: int = 1
) -> list[Appraisal]:
    """As `appraise`, with no move left out. A network plays so many rounds before it judges."""
    if network := network_for(view.game, None):
        outcomes = valued(view, network, moves, guesses, seed, rounds)
    else:
        outcomes = played_out(view, moves, guesses, seed)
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
    view: View, network: "Network", moves: Sequence[Move], guesses: int, seed: int, rounds: int
) -> Iterator[Outcome]:
    from bots.ml.search import simulate

    game = view.game
    for first in range(0, guesses, AT_ONCE):
        batch = simulate(view, network, moves, seed, first, min(AT_ONCE, guesses - first), rounds)
        for world, value in zip(batch.states, batch.values, strict=True):
            win = game.win(world, view.seat) if world.is_over else network.chance(value)
            yield value if game.is_cooperative else win, win, value
