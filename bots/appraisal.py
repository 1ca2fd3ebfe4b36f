"""What each legal move is worth, with the uncertainty: for hints and reviews."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from time import process_time
from typing import TYPE_CHECKING

from bots.budget import MOST_MS
from bots.evaluators import Evaluator, RandomPlayouts
from bots.heuristic import policy_for
from bots.heuristic.policy import Playouts
from bots.mcts import is_transparent
from bots.ml import network_for
from bots.ml.game_batch import worlds
from bots.searched import weigh_every_move
from engine.game import Game
from engine.move import Move
from engine.view import View

if TYPE_CHECKING:
    from bots.ml.network import Network

LIKELIEST = 5  # moves that are tried, where a network can tell which
AT_ONCE = 50  # guesses
SAFE = 0.95  # a chance of winning
AS_SAFE = 0.01  # the chance that may be given up in order to finish
SIMS_A_GUESS = 40  # where there is nothing to guess, and a search takes the place of guesses
MS_A_GUESS = 10  # at most, so that a slow game's hint or review does not keep a person waiting
FEWEST_GUESSES = 10  # however slow the game
SEARCH_BIAS = 0.08  # in the chance of winning, for a move whose result is not proven
Outcome = tuple[float, float, float]  # a score, a win and a grade


@dataclass(frozen=True)
class Appraisal:
    """A move's outcomes in each guess at the hidden cards, made from the view alone.

    In a game with no chance and no secrets it has one outcome, which is a search's.
    """

    move: Move
    scores: Sequence[float]
    wins: Sequence[float]
    grades: Sequence[float]
    """Finer than scores, and so better for ranking."""
    doubt: float = 0.0
    """How far a search's outcome may be from the truth."""
    is_proven: bool = False
    """Whether the outcome is certain, if every seat plays its best."""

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

    @property
    def verdict(self) -> str:
        """What the move leads to, in a few words."""
        if not self.is_proven:
            return f"{self.chance:.0%} to win"
        result = "a win" if self.chance >= 1 else "a draw" if self.chance > 0 else "a loss"
        return f"{result} with best play"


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
    game = view.game
    if network := judging_network(game):
        values = network.weigh(view)
        likeliest = sorted(moves, key=lambda move: -values[move])[:LIKELIEST]
        moves = list(dict.fromkeys([*likeliest, *also]))
    most_ms = None if has_own_judge(game) else min(guesses * MS_A_GUESS, MOST_MS)
    return appraise_each(view, moves, guesses, seed, most_ms=most_ms)


def has_own_judge(game: Game) -> bool:
    """Whether a game brings models to judge by. Any other may be slow, and is given less work."""
    return bool(game.parts.models()) and not is_transparent(game)


def judging_network(game: Game) -> "Network | None":
    """Return the network that judges moves, unless there is none or a search can prove more."""
    return network_for(game, None) if has_own_judge(game) else None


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
    view: View,
    moves: Sequence[Move],
    guesses: int,
    seed: int,
    rounds: int = 1,
    most_ms: float | None = None,
) -> list[Appraisal]:
    """As `appraise`, with no move left out. `rounds` is as in `evaluator_for`.

    It is repeatable, unless it takes `most_ms` and so stops early.
    """
    if is_transparent(view.game):
        return [each for each in searched(view, guesses, seed, most_ms) if each.move in moves]
    every = list(outcomes(view, moves, guesses, seed, rounds, most_ms))
    found = []
    for place, move in enumerate(moves):
        scores, wins, grades = zip(*every[place :: len(moves)], strict=True)
        found.append(Appraisal(move, scores, wins, grades))
    return sorted(found, key=lambda each: -fmean(each.grades))


def searched(view: View, guesses: int, seed: int, most_ms: float | None) -> list[Appraisal]:
    span = view.game.score_range
    legal = {move: move for move in view.moves}  # under the names that they have here
    found = []
    for each in weigh_every_move(view, guesses * SIMS_A_GUESS, most_ms, seed):
        doubt = 0.0 if each.is_proven else SEARCH_BIAS + 1 / math.sqrt(each.visits + 1)
        score = [each.score]
        win = [each.score / span]
        is_proven = each.is_proven and not view.game.is_cooperative  # a score, and no result
        found.append(Appraisal(legal[each.move], score, win, score, doubt, is_proven))
    return found


def outcomes(
    view: View, moves: Sequence[Move], guesses: int, seed: int, rounds: int, most_ms: float | None
) -> Iterator[Outcome]:
    game = view.game
    seat = view.seat
    ids = [move.id for move in moves]
    evaluator = evaluator_for(game, rounds)
    network = network_for(game, None)
    at_once = AT_ONCE if network else 1
    deadline = math.inf if most_ms is None else process_time() + most_ms / 1000
    for first in range(0, guesses, at_once):
        if first >= FEWEST_GUESSES and process_time() > deadline:
            return
        states = worlds(view.sample(0), ids, seed, first, min(at_once, guesses - first))
        for world, value in zip(states, evaluator.values(states, seat, seed + first), strict=True):
            if network is None:
                yield world.score(seat), game.win(world, seat), value
            else:
                win = game.win(world, seat) if world.is_over else network.chance(value)
                yield value if game.is_cooperative else win, win, value
