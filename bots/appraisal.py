"""What each legal move is worth, with the uncertainty: for hints and reviews."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from bots.evaluators import Evaluator, RandomPlayouts
from bots.heuristic import policy_for
from bots.heuristic.policy import Playouts
from bots.ml import network_for
from bots.ml.game_batch import worlds
from engine.game import Game
from engine.move import Move
from engine.view import View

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
    guide = view.game.guide
    policy = policy_for(view.game)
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


def evaluator_for(game: Game, rounds: int = 1) -> Evaluator:
    """Return the best that ships for these rules: a network's, or else one that plays games out.

    A network plays so many rounds of the table before it judges.
    """
    if network := network_for(game, None):
        from bots.ml.search import NetworkEvaluator

        return NetworkEvaluator(network, rounds)
    policy = policy_for(game)
    return RandomPlayouts() if policy is None else Playouts(policy)


def appraise_each(
    view: View, moves: Sequence[Move], guesses: int, seed: int, rounds: int = 1
) -> list[Appraisal]:
    """As `appraise`, with no move left out. `rounds` is as in `evaluator_for`."""
    every = list(outcomes(view, moves, guesses, seed, rounds))
    found = [
        Appraisal(move, *zip(*every[place :: len(moves)], strict=True))
        for place, move in enumerate(moves)
    ]
    return sorted(found, key=lambda each: -fmean(each.grades))


def outcomes(
    view: View, moves: Sequence[Move], guesses: int, seed: int, rounds: int
) -> Iterator[Outcome]:
    game = view.game
    seat = view.seat
    ids = [move.id for move in moves]
    evaluator = evaluator_for(game, rounds)
    network = network_for(game, None)
    at_once = AT_ONCE if network else 1
    for first in range(0, guesses, at_once):
        states = worlds(view.sample(0), ids, seed, first, min(at_once, guesses - first))
        for world, value in zip(states, evaluator.values(states, seat, seed + first), strict=True):
            if network is None:
                yield world.score(seat), game.win(world, seat), value
            else:
                win = game.win(world, seat) if world.is_over else network.chance(value)
                yield value if game.is_cooperative else win, win, value
