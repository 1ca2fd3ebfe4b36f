"""How much work finding a position may take, and the games in which that is hopeless."""

import math
import random
from functools import lru_cache
from statistics import fmean
from time import process_time

from bots.appraisal import SIMS_A_GUESS, has_own_judge
from bots.heuristic import policy_for
from bots.mcts import is_transparent
from bots.random_play import random_play
from engine.errors import NotFound
from engine.game import Game

# at the hidden cards: to pick a position, and then to judge it
FIRST_GUESSES = 16
GUESSES = 200
# A game with no judge of its own is judged by playing it out, so the longer it is, the fewer times.
PLAIN_GUESSES = 120
SEARCH_MOVES = 1000  # a search's guesses, times the length of a game
MOST_MOVES = 40  # to choose from
# To find one position. Simulated moves are the same on any machine; seconds stop a slow game.
MOVES_A_POSITION = 1_500_000
SECONDS_A_POSITION = 6.0
FEWEST_JUDGED = 6  # positions that must fit in that, since most turn out to be unclear
EXAM_PATIENCE = 3  # times those seconds, since nobody waits at a page
LONGEST_SEARCHED = 150  # moves in a game, past which a puzzle's search is seldom sure
TOO_LONG = "its games take too long to play out"
NEARLY_ALL = 0.9  # of games, to be drawn


class NoPosition(NotFound):
    """None was found with the work that is allowed."""


class Allowance:
    """Running out never changes which position is found, but only whether one is."""

    def __init__(self, moves: float = math.inf, seconds: float = math.inf) -> None:
        self.moves = moves
        self.spent = 0.0
        self._deadline = process_time() + seconds

    def spend(self, moves: float = 0) -> None:
        """Count moves that are about to be simulated, or raise `NoPosition`."""
        self.spent += moves
        if self.spent > self.moves or process_time() > self._deadline:
            raise NoPosition("No clear choice turned up in a few seconds of search.")


def guesses_for(game: Game) -> tuple[int, int]:
    """Return how many guesses pick a position, and how many then judge it."""
    if has_own_judge(game):
        return FIRST_GUESSES, GUESSES
    if not is_transparent(game):
        return FIRST_GUESSES, PLAIN_GUESSES
    guesses = min(max(int(SEARCH_MOVES / random_play(game).length), 10), PLAIN_GUESSES)
    return guesses // 5, guesses


def moves_to_judge(game: Game, choices: float, guesses: int) -> float:
    """Return about how many moves are simulated for a position, half way through a game."""
    if has_own_judge(game):
        return 0
    playouts = guesses * (SIMS_A_GUESS if is_transparent(game) else choices)
    return playouts * random_play(game).length / 2


def obstacle_to_puzzles(game: Game) -> str:
    is_long = is_transparent(game) and random_play(game).length > LONGEST_SEARCHED
    return obstacle(game, SECONDS_A_POSITION) or (TOO_LONG if is_long else "")


def obstacle_to_exams(game: Game) -> str:
    return obstacle(game, EXAM_PATIENCE * SECONDS_A_POSITION)


@lru_cache(maxsize=128)
def obstacle(game: Game, seconds: float) -> str:
    """Return why positions cannot be found in a game, or nothing if they may be."""
    if has_own_judge(game):
        return ""
    trial = random_play(game)
    if trial.draws >= NEARLY_ALL and policy_for(game) is None:
        return "random play draws nearly every game, so the search cannot tell moves apart"
    widths = choices_met(game)
    narrow = [each for each in widths if each <= MOST_MOVES]
    if len(narrow) < len(widths) / 4:
        return f"most of its positions have over {MOST_MOVES} moves"
    moves = FEWEST_JUDGED * moves_to_judge(game, fmean(narrow or [2]), guesses_for(game)[1])
    if moves > MOVES_A_POSITION or moves / trial.length * trial.seconds > seconds:
        return TOO_LONG
    return ""


def choices_met(game: Game) -> list[int]:
    """Return the number of moves at each choice, in a few random games."""
    rng = random.Random(0)
    widths = []
    for seed in range(3):
        state = game.deal(seed)
        while not state.is_over:
            moves = state.moves()
            widths.append(len(moves))
            state.play(rng.choice(moves))
    return [each for each in widths if each > 1]
