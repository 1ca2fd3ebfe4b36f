"""Scores moves by playing guessed positions out, within a time."""

from collections.abc import Callable, Sequence
from time import perf_counter, thread_time
from typing import Final

from bots.heuristic.policy import Policy
from engine.chance import Rng, to_seed
from engine.move import Move
from engine.state import State
from engine.view import View

SLICE_SECONDS: Final = 0.001


def mean_scores(
    start: View | State,
    moves: Sequence[Move],
    seat: int,
    *,
    policy: Policy | None,
    count: int,
    seed: int,
    wanted_seconds: float,
    most_seconds: float,
    pause: Callable[[], None],
) -> tuple[list[float], int]:
    """Return the seat's mean score after each move, and the number of guesses that it is over.

    Every move meets the same guesses and luck, so that few playouts tell them apart. It ends with
    the guess that passes `wanted_seconds` of CPU; or at once at `most_seconds`, with no scores.
    It calls `pause` about once a millisecond.
    """
    seeds = Rng(to_seed(seed))
    totals = [0.0] * len(moves)
    done = 0
    spent = 0.0
    began = thread_time()
    next_look = perf_counter() + SLICE_SECONDS
    while moves and done < count and (done == 0 or spent < wanted_seconds):
        position = start.sample(seeds.next()) if isinstance(start, View) else start
        dice = seeds.next()
        for place, move in enumerate(moves):
            state = position.copy()
            state.is_logging = False
            state.play(move)
            if policy is None:
                state.playout(dice)
            else:
                policy.playout(state)
            totals[place] += state.score(seat)
            if perf_counter() > next_look:
                pause()
                spent = thread_time() - began
                if spent > most_seconds:
                    return [], 0
                next_look = perf_counter() + SLICE_SECONDS
        done += 1
    return [total / done for total in totals], done
