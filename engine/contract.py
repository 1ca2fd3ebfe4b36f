"""Checks, over seeded random play, that a game keeps the promises that others rely on."""

import json
import pickle
import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.checks.leaks import fault_in_deals, guessed_course
from engine.checks.probing import (
    are_alike,
    comparable,
    deals_privately,
    guess,
    positions,
    random_moves,
    unseen_choices,
)
from engine.drawing.layout import lay_out
from engine.errors import ArenaError, IllegalMove
from engine.game import Game
from engine.move import Move
from engine.outcome import fault_in_scores
from engine.state import State
from engine.view import View

MOST_MOVES = 100_000
DEALS_FOR_A_SEED = 25  # among which to find two that look the same to a seat


class BrokenContract(AssertionError):
    pass


@dataclass(frozen=True)
class Probes:
    """What an author can tell the checks about a game's insides. Each makes them stricter."""

    cards: Callable[[Any], list[Any]] | None = None
    """Every card in a state, wherever it lies."""
    disguise: Callable[[Any, int, random.Random], None] | None = None
    """Rearranges, in place and without `redeal`, what a seat cannot know."""

    def cards_in(self, state: State) -> list[Any]:
        return list(self.cards(state)) if self.cards else []


class Look(NamedTuple):
    """What was seen in checking one view."""

    disguise_differs: bool
    tables_vary: bool
    samples_vary: bool


def check_contract(
    game: Game, probes: Probes | None = None, seeds: Iterable[int] = range(20), every: int = 7
) -> None:
    """Raise `BrokenContract` at the first fault. The slower checks run at one move in `every`."""
    probes = probes or Probes()
    seeds = list(seeds)
    try:
        game.check_replayable()
        check_that_it_ends(game)
        looks = [look for seed in seeds for look in check_one_game(game, probes, seed, every)]
    except ArenaError as error:
        raise BrokenContract(str(error)) from error
    if not probes.disguise:
        fault = fault_in_deals(game, DEALS_FOR_A_SEED * len(seeds), most_pairs=len(seeds))
        require(fault is None, f"{fault}.")
    if game.has_secrets:
        is_disguised = any(look.disguise_differs for look in looks)
        require(is_disguised or not probes.disguise, "the disguise never changed anything")
        check_samples_vary(game, looks, probes)


def require(condition: object, fault: str) -> None:
    if not condition:
        raise BrokenContract(fault)


def check_that_it_ends(game: Game) -> None:
    """First, since a playout would never come back from a game that does not."""
    state = game.deal(0)
    moves = sum(1 for _ in random_moves(state, 0, MOST_MOVES))
    require(state.is_over, f"deal 0 does not end in {moves:,} random moves")


def check_samples_vary(game: Game, looks: list[Look], probes: Probes) -> None:
    fault = (
        "samples never vary, so a sample shows a hidden card: redeal must guess what other seats "
        "know. If every seat can work everything out, set has_secrets = False"
    )
    if not probes.cards and not any(look.tables_vary for look in looks):
        require(not deals_privately(game), fault)
    if not any(look.samples_vary for look in looks):  # secrets may be brief, so look further
        require(any(guesses_vary(state, seed) for seed, state in positions(game)), fault)


def guesses_vary(state: State, seed: int) -> bool:
    seats = range(state.players)
    return any(guess(state, seat, seed).snapshot() != state.snapshot() for seat in seats)


def check_one_game(game: Game, probes: Probes, seed: int, every: int) -> list[Look]:
    rng = random.Random(seed)
    state = game.deal(seed)
    cards = sorted(probes.cards_in(state))
    played: list[Move] = []
    looks = []
    while True:
        if sorted(probes.cards_in(state)) != cards:
            raise BrokenContract(f"cards changed in deal {seed}: {played}")
        if state.is_over or rng.randrange(every) == 0:
            check_copies(state, rng)
            looks += [check_view(state, seat, probes, rng) for seat in range(game.players)]
            if not probes.disguise and game.has_secrets:
                check_unseen_choices(state, rng)
        if state.is_over:
            break
        moves = state.moves()
        require(0 < len(moves) == len(set(moves)), f"no moves, or one twice, in deal {seed}")
        require(len(played) < MOST_MOVES, f"deal {seed} does not end")
        played.append(rng.choice(moves))
        state.play(played[-1])
    require(not state.moves(), "a finished game offers moves")
    require(len(state.scores()) == game.players, "there is not one score for each seat")
    fault = fault_in_scores(state.scores(), game)
    require(fault is None, f"In deal {seed}, {fault}.")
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


def check_view(state: State, seat: int, probes: Probes, rng: random.Random) -> Look:
    view = state.view(seat)
    require(
        are_alike(view.table, state.game.table(state, seat)),
        "the view's table is not the true one: either table shows a hidden card, or redeal changes "
        "something that the seat can see",
    )
    require(view.moves == (state.moves() if seat == state.to_move else ()), "a view's moves differ")
    if view.moves or state.is_over:
        lay_out(view)
    disguised = state.clone()
    if probes.disguise:
        probes.disguise(disguised, seat, rng)
    else:
        disguised.redeal(seat, rng.getrandbits(64))
    other = disguised.view(seat)
    seed = rng.getrandbits(64)
    is_same = are_alike(other.table, view.table) and as_json(other) == as_json(view)
    require(is_same, "a view shows a hidden card")
    require(truth(other.sample(seed)) == truth(view.sample(seed)), "a sample shows a hidden card")
    cards = probes.cards_in(state)
    tables, insides = [], []
    for sample in (view.sample(seed), view.sample(seed + 1)):
        seen = sample.view(seat)
        require(
            are_alike(seen.table, view.table) and seen.moves == view.moves,
            "a sample looks different",
        )
        require(sorted(probes.cards_in(sample)) == sorted(cards), "a sample has other cards")
        tables.append([state.game.table(sample, each) for each in range(state.players)])
        insides.append(inside(sample, probes))
        sample.copy().playout(seed)
    tables_vary = not all(map(are_alike, *tables))
    return Look(
        disguise_differs=inside(disguised, probes) != inside(state, probes),
        tables_vary=tables_vary,
        samples_vary=tables_vary or insides[0] != insides[1],
    )


def inside(state: State, probes: Probes) -> object:
    return probes.cards_in(state) if probes.cards else comparable(state.snapshot())


def as_json(view: View) -> str:
    try:
        return view.to_json()
    except TypeError as error:
        raise BrokenContract(
            f"a table cannot be sent as JSON to a bot in another language: {error}"
        ) from None


def check_unseen_choices(state: State, rng: random.Random) -> None:
    for seat, one, other in unseen_choices(state, rng.getrandbits(64)):
        require(
            guessed_course(one, seat) == guessed_course(other, seat),
            f"a sample shows a hidden card or move: seat {seat} is not shown which move seat "
            f"{state.to_move} made, yet its guess depends on it. Let redeal guess the move, or "
            "announce it",
        )
