"""A single game outside any tournament, with the seats drawn at random."""

from collections.abc import Sequence

from bots.blueprint import Blueprint
from bots.loader import Loader, default_line_up
from engine.errors import UsageError
from engine.game import Game
from tournaments.referee import Referee
from tournaments.seeds import derive
from tournaments.tournament import check_move_time


def arrange(
    game: Game, specs: Sequence[str], seed: str, move_time: float, loader: Loader
) -> tuple[Referee, list[Blueprint]]:
    """A referee ready for its first step, and the bot in each seat.

    With no bot named, the strongest built-in ones play; one bot alone takes every seat.
    """
    check_move_time(move_time)
    if not specs:
        specs = (default_line_up(game)[-2:] * game.players)[: game.players]
    if len(specs) not in (1, game.players):
        raise UsageError(
            f"This game of {game.title} seats {game.players}, but {len(specs)} bots were named."
        )
    bots = [loader.resolve(spec, game) for spec in specs] * (game.players // len(specs))
    first = derive(seed, "first") % game.players
    bots = bots[first:] + bots[:first]
    return Referee(game, bots, derive(seed, "deal"), None, move_time, loader.sandbox), bots


def names_of(bots: Sequence[Blueprint]) -> list[str]:
    return told_apart([bot.label for bot in bots])


def told_apart(labels: list[str]) -> list[str]:
    return [
        f"{label} {labels[: seat + 1].count(label)}" if labels.count(label) > 1 else label
        for seat, label in enumerate(labels)
    ]
