"""What can be told of any game by playing it at random: whether it has chance, or secrets."""

from __future__ import annotations

import random
from collections.abc import Iterator
from typing import TYPE_CHECKING

from engine.move import Move
from engine.state import State

if TYPE_CHECKING:
    from engine.game import Game

GAMES = 8
MOST_MOVES = 150  # in each


def random_moves(state: State, seed: int) -> Iterator[Move]:
    """Make seeded random moves in a state, yielding after each."""
    rng = random.Random(seed)
    for _ in range(MOST_MOVES):
        if state.is_over:
            return
        move = rng.choice(state.moves())
        state.play(move)
        yield move


def appearance(state: State) -> object:
    """Return all that the seats see between them, and the scores of a finished game."""
    tables = [state.game.table(state, seat) for seat in range(state.players)]
    return tables, state.to_move, state.moves(), state.is_over and state.scores()


def shows_chance(game: Game) -> bool:
    """Return whether the same moves are seen to go differently in different deals."""
    for number in range(GAMES):
        state = game.deal(2 * number)
        twin = game.deal(2 * number + 1)
        if appearance(state) != appearance(twin):
            return True
        for move in random_moves(state, number):
            twin.play(move)
            if appearance(state) != appearance(twin):
                return True
    return False


def shows_secrets(game: Game) -> bool:
    """Return whether the mover's guess at a position is ever seen to differ from the truth."""
    for number in range(GAMES):
        state = game.deal(number)
        for count, _ in enumerate(random_moves(state, number)):
            if state.is_over:
                break
            if appearance(state.view(state.to_move).sample(count)) != appearance(state):
                return True
    return False
