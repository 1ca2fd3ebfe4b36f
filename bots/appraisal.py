"""What each legal move is worth, with the uncertainty: for hints and reviews."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from time import process_time
from typing import TYPE_CHECKING

from bots.budget import MOST_MS
from bots.evaluators import Evaluator, RandomPlayouts
from bots.heuristic import policy_for
from bots.heuristic.policy import Playouts
from bots.mcts import MctsBot, is_transparent
from bots.measure import Measure
from bots.ml import network_for
from bots.ml.game_batch import worlds
from bots.random_play import random_play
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
FEWEST_PLAYOUTS = 20  # of a move, for its figure to mean anything
MOSTLY = 0.5  # of games, to be drawn
TOO_EARLY = "too early to tell"
ALL_ALIKE = "the search cannot tell the moves apart"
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
    """Or the scores again, as shares of their range, if those are the game's measure."""
    grades: Sequence[float]
    """Finer than scores, and so better for ranking."""
    doubt: float = 0.0
    """How far a search's outcome may be from the truth."""
    is_proven: bool = False
    """Whether the outcome is certain, if every seat plays its best."""
    playouts: int | None = None
    """How many games were played out after it, unless it is solved or a game's own judge did."""
    measure: Measure = Measure.CHANCE
    remark: str = ""
    """What a hint says in place of a figure."""

    @property
    def score(self) -> float:
        return fmean(self.scores)

    @property
    def chance(self) -> float:
        """Of winning, alone or as a group; or the expected score, if that is the measure."""
        return fmean(self.wins)

    def lead_over(self, other: "Appraisal") -> tuple[float, float]:
        """The mean difference in score on the same guesses, and its standard error."""
        return mean_gap(self.scores, other.scores)

    @property
    def is_rough(self) -> bool:
        return not self.is_proven and self.playouts is not None and self.playouts < FEWEST_PLAYOUTS

    @property
    def verdict(self) -> str:
        """What the move leads to, in a few words."""
        return self.remark or f"{self.measure.figure(self.chance)} {self.measure.unit}"


def measure_of(game: Game) -> Measure:
    """Return the expected score where margins count, or where most games are drawn."""
    if game.is_cooperative or has_own_judge(game):
        return Measure.CHANCE
    trial = random_play(game)
    return Measure.CHANCE if trial.scores_are_wins and trial.draws <= MOSTLY else Measure.SCORE


def stakes_of(game: Game) -> float:
    """Return what to scale a gap by that would matter in the chance of winning."""
    return random_play(game).stakes if measure_of(game) is Measure.SCORE else 1.0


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
    ranked = [lead, *(each for each in found if each is not lead)]
    if has_own_judge(view.game):
        return ranked
    is_level = are_alike(view.game, found)
    return [replace(each, remark=remark_on(view.game, each, is_level)) for each in ranked]


def are_alike(game: Game, found: Sequence[Appraisal]) -> bool:
    """Whether there are several moves, and even the best and the worst differ only by noise."""
    if len(found) < 2 or any(each.is_proven for each in found):
        return False
    best, *_, worst = sorted(found, key=lambda each: -each.score)
    gap, error = best.lead_over(worst)
    if is_transparent(game):
        error = stakes_of(game) / 2 / math.sqrt(best.playouts or 1)
    return gap <= 2 * error


def remark_on(game: Game, move: Appraisal, is_level: bool) -> str:
    if not move.is_proven:
        return TOO_EARLY if move.is_rough else ALL_ALIKE if is_level else ""
    if not random_play(game).scores_are_wins:
        return f"a score of {Measure.SCORE.figure(move.score)} with best play"
    result = "a win" if move.chance >= 1 else "a draw" if move.chance > 0 else "a loss"
    return f"{result} with best play"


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
    measure = measure_of(view.game)
    playouts = None if has_own_judge(view.game) else len(every) // len(moves)
    found = []
    for place, move in enumerate(moves):
        scores, wins, grades = zip(*every[place :: len(moves)], strict=True)
        if measure is Measure.SCORE:
            wins = tuple(score / view.game.score_range for score in scores)
        found.append(Appraisal(move, scores, wins, grades, playouts=playouts, measure=measure))
    return sorted(found, key=lambda each: -fmean(each.grades))


def searched(view: View, guesses: int, seed: int, most_ms: float | None) -> list[Appraisal]:
    game = view.game
    bot = MctsBot(guesses * SIMS_A_GUESS, most_ms=most_ms)
    bot.rng = random.Random(seed)
    measure = measure_of(game)
    stakes = stakes_of(game)
    legal = {move: move for move in view.moves}  # under the names that they have here
    found = []
    for each in bot.weigh(view, every=True):
        doubt = 0.0 if each.is_proven else stakes * (SEARCH_BIAS + 1 / math.sqrt(each.visits + 1))
        score = [each.score]
        win = [each.score / game.score_range]
        is_proven = each.is_proven and not game.is_cooperative  # a score, and no result
        playouts = None if each.is_proven else each.visits
        move = legal[each.move]
        found.append(Appraisal(move, score, win, score, doubt, is_proven, playouts, measure))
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
    seconds = math.inf if most_ms is None else most_ms / 1000
    began = process_time()
    for first in range(0, guesses, at_once):
        if first and (process_time() - began) * (first + at_once) / first > seconds:
            return
        states = worlds(view.sample(0), ids, seed, first, min(at_once, guesses - first))
        for world, value in zip(states, evaluator.values(states, seat, seed + first), strict=True):
            if network is None:
                yield world.score(seat), game.win(world, seat), value
            else:
                win = game.win(world, seat) if world.is_over else network.chance(value)
                yield value if game.is_cooperative else win, win, value
