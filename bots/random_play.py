"""What a few games of random moves show about a game: how to judge it, and at what cost."""

from functools import lru_cache
from statistics import fmean, pstdev
from time import thread_time
from typing import NamedTuple

from engine.game import Game

TRIAL_GAMES = 16


class RandomPlay(NamedTuple):
    scores_are_wins: bool
    """Whether a score says no more than who won."""
    draws: float
    """The share of games in which rivals all score the same."""
    stakes: float
    """How widely scores vary, where 1 is as widely as wins and losses do."""
    length: float
    """In moves."""
    seconds: float
    """For a game, on this machine."""


@lru_cache(maxsize=64)
def random_play(game: Game) -> RandomPlay:
    ends = [game.deal(seed) for seed in range(TRIAL_GAMES)]
    began = thread_time()
    lengths = [state.playout(seed) for seed, state in enumerate(ends)]
    seconds = (thread_time() - began) / TRIAL_GAMES
    seats = [(state, seat) for state in ends for seat in range(game.players)]
    are_wins = all(abs(state.score(n) - game.win(state, n)) < 1e-9 for state, n in seats)
    has_rivals = game.players > 1 and not game.is_cooperative
    draws = fmean(has_rivals and len(set(state.scores())) == 1 for state in ends)
    spread = 2 * pstdev(state.score(n) / game.score_range for state, n in seats)
    stakes = spread if has_rivals and spread and not are_wins else 1.0
    return RandomPlay(are_wins, draws, stakes, max(fmean(lengths), 1), seconds)
