"""A single game outside any tournament, with the seats drawn at random."""

from collections.abc import Sequence

from bots.blueprint import Blueprint
from bots.loader import Loader, default_line_up
from engine.errors import UsageError
from engine.game import Game
from tournaments.seeds import derive


def arrange(game: Game, specs: Sequence[str], seed: str, loader: Loader) -> list[Blueprint]:
    """The bot in each seat.

    With no bot named, the strongest built-in ones play; one bot alone takes every seat.
    """
    if not specs:
        specs = (default_line_up(game)[-2:] * game.players)[: game.players]
    if len(specs) not in (1, game.players):
        raise UsageError(
            f"This game of {game.title} seats {game.players}, but {len(specs)} bots were named."
        )
    bots = [loader.resolve(spec, game) for spec in specs] * (game.players // len(specs))
    first = derive(seed, "first") % game.players
    return bots[first:] + bots[:first]


def names_of(bots: Sequence[Blueprint]) -> list[str]:
    return told_apart([bot.label for bot in bots])


def told_apart(labels: list[str]) -> list[str]:
    return [
        f"{label} {labels[: seat + 1].count(label)}" if labels.count(label) > 1 else label
        for seat, label in enumerate(labels)
    ]
