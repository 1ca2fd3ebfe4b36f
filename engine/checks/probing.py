"""What can be told of any game by playing it at random: whether it has chance, or secrets.

The answers depend on no clock, since a tournament's terms depend on them.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import is_dataclass
from enum import Enum
from itertools import combinations
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from engine.move import Move
from engine.state import State
from engine.view import field_names

if TYPE_CHECKING:
    from engine.game import Game

LONGEST_GAME = 5000  # moves that are followed
GAMES = 8
MOVES_FOR_CHANCE = 10_000
MOVES_FOR_SECRETS = 2000
CLOSE_LOOKS = 40  # moves at a game's start. After them, every table is seen at one move in so many
DEEPEST = 16
ATOMS = frozenset([int, str, bool, bytes, type(None)])


def comparable(value: Any, depth: int = DEEPEST) -> Any:
    """Return a value that can be kept, hashed and compared, even if the original cannot."""
    kind = type(value)
    if kind in ATOMS or isinstance(value, Enum | Move | type):
        return value
    if isinstance(value, int | float | str):
        return value if value == value else "NaN"
    if depth == 0 or callable(value) or isinstance(value, State) or hasattr(value, "all_moves"):
        return None  # it leads back to the game
    if isinstance(value, tuple | list):
        return tuple(
            [item if type(item) in ATOMS else comparable(item, depth - 1) for item in value]
        )
    if is_dataclass(value):
        return comparable([getattr(value, name) for name in field_names(value.__class__)], depth)
    if isinstance(value, Mapping):
        return frozenset(comparable(list(value.items()), depth))
    if isinstance(value, Set):
        return frozenset(comparable(list(value), depth))
    if hasattr(value, "tolist"):  # an array
        return comparable(value.tolist(), depth - 1)
    if hasattr(value, "__iter__"):
        return comparable(list(value), depth)
    slots = [getattr(value, name, None) for name in getattr(kind, "__slots__", ())]
    if slots or getattr(value, "__dict__", None):
        return comparable([slots, getattr(value, "__dict__", None)], depth)
    return None if kind.__repr__ is object.__repr__ else repr(value)  # type: ignore[comparison-overlap]


def are_alike(one: object, other: object) -> bool:
    with suppress(ValueError):  # as arrays raise
        if (one == other) is True:
            return True
    return bool(comparable(one) == comparable(other))


def deal_seed(number: int) -> int:
    """Return a seed as large as a tournament's."""
    return random.Random(number).getrandbits(53)


def random_moves(state: State, seed: int, most: int = LONGEST_GAME) -> Iterator[Move]:
    """Make seeded random moves in a state, yielding after each."""
    rng = random.Random(seed)
    for _ in range(most):
        if state.is_over:
            return
        move = rng.choice(sorted(state.moves(), key=attrgetter("id")))
        state.play(move)
        yield move


def outline(state: State) -> object:
    """Return who is to move and what they may do, in any order, or the scores. It is quick."""
    return state.to_move, state.scores() if state.is_over else frozenset(state.moves())


def table_of(state: State, seat: int) -> Any:
    return comparable(state.game.table(state, seat))


def appearance(state: State) -> object:
    """Return all that the seats see between them."""
    return outline(state), [table_of(state, seat) for seat in range(state.players)]


def sight(state: State, seat: int) -> object:
    """Return all that one seat is shown: its table, its moves and every event so far."""
    moves = state.moves() if seat == state.to_move else ()
    return table_of(state, seat), state.to_move, moves, tuple(state.reports(1 << seat))


def course(state: State, seed: int, most: int = LONGEST_GAME) -> object:
    """Return how a position looks, and how a copy of it goes on under seeded random play."""
    state = state.copy()
    first = appearance(state)
    return first, list(random_moves(state, seed, most)), appearance(state)


def guess(state: State, seat: int, seed: int) -> State:
    guessed = state.copy()
    guessed.redeal(seat, seed)
    return guessed


def is_close_look(step: int) -> bool:
    return step < CLOSE_LOOKS or step % CLOSE_LOOKS == 0


def shows_chance(game: Game) -> bool:
    """Return whether the same moves are seen to go differently in different deals."""
    starts = {comparable(game.deal(deal_seed(number)).snapshot()) for number in range(4 * GAMES)}
    # If a state keeps anything of its seed, chance may be rare or late, and is sought for longer.
    games = GAMES // 4 if len(starts) == 1 else MOVES_FOR_CHANCE // 10
    moves = 0
    for number in range(games):
        state = game.deal(deal_seed(2 * number))
        twin = game.deal(deal_seed(2 * number + 1))
        if appearance(state) != appearance(twin):
            return True
        for step, move in enumerate(random_moves(state, number)):
            twin.play(move)
            moves += 1
            is_close = state.is_over or (number < GAMES and is_close_look(step))
            look = appearance if is_close else outline
            if look(state) != look(twin):
                return True
        if state.reports() != twin.reports():
            return True
        if moves > MOVES_FOR_CHANCE and number >= 1:
            break
    return False


def positions(game: Game) -> Iterator[tuple[int, State]]:
    """Yield positions from the whole length of some random games, each with a seed of its own."""
    moves = 0
    for number in range(GAMES):
        state = game.deal(deal_seed(number))
        yield moves, state
        for step, _ in enumerate(random_moves(state, number)):
            moves += 1
            if state.is_over or is_close_look(step):
                yield moves, state
        if moves > MOVES_FOR_SECRETS:
            return


def shows_secrets(game: Game) -> bool:
    """Return whether any seat is seen to know what another does not."""
    for seed, state in positions(game):
        seat = seed % state.players
        if state.reports(1 << seat) != state.reports() and state.players > 1:
            return True
        if state.is_over:
            continue
        if appearance(guess(state, seat, seed)) != appearance(state):
            return True
        if any(unseen_choices(state, seed)):
            return True
    return deals_privately(game)


def unseen_choices(state: State, seed: int) -> Iterator[tuple[int, State, State]]:
    """Yield each seat that cannot tell two moves apart which differ, and what each leads to."""
    moves = state.moves()
    if len(moves) < 2:
        return
    one, other = state.copy(), state.copy()
    for each, move in zip((one, other), random.Random(seed).sample(moves, 2), strict=True):
        each.play(move)
    for seat in range(state.players):
        is_blind = seat != state.to_move and sight(one, seat) == sight(other, seat)
        if is_blind and not one.is_over and course(one, seed) != course(other, seed):
            yield seat, one, other


def deals_privately(game: Game) -> bool:
    """Return whether a deal puts something in one seat's table that is nowhere in another's."""
    differences = set()
    for number in range(4 * GAMES):
        state = game.deal(deal_seed(number))
        shown = [set(words_in(table_of(state, seat))) for seat in range(state.players)]
        # The numbers of seats are left out, since a table may say whose it is.
        apart = {word for one, other in combinations(shown, 2) for word in one ^ other}
        differences.add(frozenset(apart - set(range(state.players))))
    return len(differences) > 1


def words_in(value: Any) -> Iterator[Any]:
    if isinstance(value, tuple | frozenset):
        for item in value:
            yield from words_in(item)
    elif isinstance(value, str):
        yield from value.split()
    else:
        yield value
