"""Checks, over seeded random play, that a game keeps the promises that others rely on."""

import json
import pickle
import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from engine.errors import ArenaError, IllegalMove
from engine.game import Game
from engine.move import Move
from engine.state import State

MOST_MOVES = 100_000


class BrokenContract(AssertionError):
    pass


@dataclass(frozen=True)
class Probes:
    """What the checks must know about a game's insides."""

    cards: Callable[[Any], list[Any]]
    """Every card in a state, wherever it lies."""
    disguise: Callable[[Any, int, random.Random], None]
    """Rearranges, in place and without `redeal`, what a seat cannot know."""


def check_contract(game: Game, probes: Probes, seeds: Iterable[int], every: int = 7) -> None:
    """Raise `BrokenContract` at the first fault. The slower checks run at one move in `every`."""
    try:
        game.check_notation()
    except ArenaError as error:
        raise BrokenContract(str(error)) from None
    looks = [look for seed in seeds for look in check_one_game(game, probes, seed, every)]
    require(any(differs for differs, _ in looks), "the disguise never changed anything")
    require(any(varies for _, varies in looks), "samples never vary")


def require(condition: object, fault: str) -> None:
    if not condition:
        raise BrokenContract(fault)


def check_one_game(game: Game, probes: Probes, seed: int, every: int) -> list[tuple[bool, bool]]:
    rng = random.Random(seed)
    state = game.deal(seed)
    cards = sorted(probes.cards(state))
    played: list[Move] = []
    looks = []
    while True:
        require(sorted(probes.cards(state)) == cards, f"cards changed in deal {seed}: {played}")
        if state.is_over or rng.randrange(every) == 0:
            check_copies(state, rng)
            looks += [check_view(state, seat, probes, rng) for seat in range(game.players)]
        if state.is_over:
            break
        moves = state.moves()
        require(0 < len(moves) == len(set(moves)), f"no moves, or one twice, in deal {seed}")
        require(len(played) < MOST_MOVES, f"deal {seed} does not end")
        played.append(rng.choice(moves))
        state.play(played[-1])
    require(not state.moves(), "a finished game offers moves")
    require(len(state.scores()) == game.players, "there is not one score for each seat")
    require(all(0 <= each <= game.score_range for each in state.scores()), "a score is off range")
    require(game.is_cooperative or sum(state.scores()) == 1, "rivals' scores must add up to 1")
    require(json.loads(json.dumps(game.result(state))) == game.result(state), "a result is no JSON")
    again = game.deal(seed)
    for move in played:
        again.play(str(move))
    require(truth(again) == truth(state), f"deal {seed} does not replay")
    return looks


def truth(state: State) -> object:
    return state.snapshot(), state.events()


def check_copies(state: State, rng: random.Random) -> None:
    before = truth(state)
    twin = state.clone()
    thawed = pickle.loads(pickle.dumps(state))
    require(truth(twin) == before, "a clone differs")
    require(truth(thawed) == before, "a pickled state differs")
    seed = rng.getrandbits(64)
    require(twin.playout(seed) == thawed.playout(seed), "two copies play out differently")
    require(twin.is_over and twin.scores() == thawed.scores(), "two copies end differently")
    require(truth(state) == before, "playing a clone changed the original")
    move = rng.choice(state.game.all_moves)
    if move not in state.moves():
        try:
            state.play(move)
        except IllegalMove:
            require(truth(state) == before, "an illegal move changed the state")
        else:
            raise BrokenContract(f"the illegal move {move} was accepted")


def check_view(state: State, seat: int, probes: Probes, rng: random.Random) -> tuple[bool, bool]:
    """Also returns whether the disguise changed anything, and whether the samples varied."""
    view = state.view(seat)
    disguised = state.clone()
    require(view.table == state.game.table(state, seat), "the view's table is not the true one")
    require(view.moves == (state.moves() if seat == state.to_move else ()), "a view's moves differ")
    probes.disguise(disguised, seat, rng)
    other = disguised.view(seat)
    seed = rng.getrandbits(64)
    require(other == view and other.to_json() == view.to_json(), "a view shows a hidden card")
    require(truth(other.sample(seed)) == truth(view.sample(seed)), "a sample shows a hidden card")
    guesses = []
    for sample in (view.sample(seed), view.sample(seed + 1)):
        seen = sample.view(seat)
        require((seen.table, seen.moves) == (view.table, view.moves), "a sample looks different")
        require(sorted(probes.cards(sample)) == sorted(probes.cards(state)), "a sample's cards")
        guesses.append([sample.view(each).table for each in range(state.players)])
        guesses[-1] += [probes.cards(sample)]
        sample.playout(seed)
    return probes.cards(disguised) != probes.cards(state), guesses[0] != guesses[1]
