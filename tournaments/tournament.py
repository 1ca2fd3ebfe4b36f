"""What a tournament is: who plays, under what terms, and how often."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass

from bots.loader import Blueprint, check_plays, default_line_up, prepare, resolve
from engine.catalog import variant
from engine.errors import UsageError, quote
from engine.game import Game, Setup
from tournaments.referee import MOVE_TIME
from tournaments.seeds import secret_seed

LONGEST_NAME = 100
MOST_DEALS = 100_000_000


@dataclass(frozen=True)
class Terms:
    """What must be equal for games to be rated together."""

    setup: Setup
    move_time: float

    @property
    def key(self) -> str:
        setup = self.setup
        deck = setup.deck.json if setup.deck else None
        essence = [setup.name, setup.version, setup.options, deck, float(self.move_time)]
        return hashlib.sha256(json.dumps(essence).encode()).hexdigest()[:32]

    def __str__(self) -> str:
        words = [variant(self.setup)]
        if self.move_time != MOVE_TIME:
            words.append(f"{self.move_time:g} s a move")
        return f"{self.setup.name} ({', '.join(words)})"


@dataclass(frozen=True)
class Tournament:
    name: str
    terms: Terms
    entrants: tuple[Blueprint, ...]
    seed: str
    deals: int
    """For each pairing."""

    @property
    def labels(self) -> list[str]:
        return [bot.label for bot in self.entrants]


def organise(
    game: Game,
    specs: Sequence[str],
    deals: int,
    name: str | None = None,
    seed: str | None = None,
    move_time: float = MOVE_TIME,
) -> Tournament:
    """A checked tournament, not yet stored. With no name, the store will give it one."""
    if name is not None and not (name.strip() and name.isprintable() and len(name) <= LONGEST_NAME):
        raise UsageError(f"A tournament's name must be 1 to {LONGEST_NAME} printable characters.")
    check_move_time(move_time)
    check_deals(deals)
    entrants = tuple(resolve(spec) for spec in specs or default_line_up(game))
    for bot in entrants:
        check_plays(prepare(bot)[0], bot.label, game)
    check_entrants(entrants)
    terms = Terms(game.setup, move_time)
    return Tournament(name or "", terms, entrants, secret_seed() if seed is None else seed, deals)


def check_move_time(move_time: float) -> None:
    if not 0 < move_time < float("inf"):
        raise UsageError(f"The move time must be a number of seconds above 0, not {move_time}.")


def check_deals(deals: int) -> None:
    if not 1 <= deals <= MOST_DEALS:
        raise UsageError(f"A tournament has 1 to {MOST_DEALS:,} deals, not {deals:,}.")


def check_entrants(entrants: Sequence[Blueprint]) -> None:
    if len(entrants) < 2:
        raise UsageError(
            "A tournament needs at least two bots. Name another, such as 'heuristic', "
            "or none for the built-in ones."
        )
    for place, bot in enumerate(entrants):
        for earlier in entrants[:place]:
            if bot.identity == earlier.identity:
                raise UsageError(
                    f"{quote(earlier.label)} and {quote(bot.label)} are the same bot twice, with "
                    "the same code and options. Enter it once."
                )
            if bot.label == earlier.label:
                raise UsageError(
                    f"Two bots would be shown as {quote(bot.label)}. Label one: NAME={bot.spec}."
                )
