"""Finds proof that a game's `redeal` gives hidden things away, with no help from its author."""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine.checks.probing import course, deal_seed, guess, sight
from engine.state import State

if TYPE_CHECKING:
    from engine.game import Game

AHEAD = 60  # moves for which two guesses are compared
SEED = (1 << 64) - 59  # as large as a sample's may be

UNSEEDED = "its redeal gives different guesses for one seed. Take all its chance from the seed"
READS_HIDDEN = (
    "a sample shows a hidden card, because the guess that redeal makes depends on where the hidden "
    "cards really lie. Sort them before you shuffle them"
)
KEEPS_HIDDEN = (
    "a sample shows a hidden card, or luck that is still to come: two deals that look the same to "
    "a seat give it different guesses. Its redeal must replace all that the seat cannot know, "
    "future shuffles and rolls included, using only the seed"
)


def guessed_course(state: State, seat: int) -> object:
    return course(guess(state, seat, SEED), SEED, AHEAD)


def fault_in_guesses(state: State, seat: int) -> str | None:
    """A guess fits all that the seat knows, so a guess made from it must be the usual one."""
    first = guessed_course(state, seat)
    if guessed_course(state, seat) != first:
        return UNSEEDED
    if any(guessed_course(guess(state, seat, seed), seat) != first for seed in (1, 2)):
        return READS_HIDDEN
    return None


def fault_in_deals(game: Game, deals: int, most_pairs: int) -> str | None:
    """Two deals that look the same to a seat must give it the same guess."""
    seen: dict[object, State] = {}
    pairs = 0
    for number in range(deals):
        state = game.deal(deal_seed(number))
        for seat in range(state.players):
            alike = seen.setdefault((seat, sight(state, seat)), state)
            if alike is state or alike.snapshot() == state.snapshot():
                continue
            if guessed_course(state, seat) != guessed_course(alike, seat):
                return KEEPS_HIDDEN
            pairs += 1
        if pairs >= most_pairs:
            break
    return None
