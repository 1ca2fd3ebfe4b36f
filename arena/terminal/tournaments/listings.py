"""Lists of games, tournaments and pools."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.console import Group
from rich.table import Table

from arena.terminal.style import heading, local_time, numbers, table, text
from engine.words import printable
from tournaments.record import score_line

if TYPE_CHECKING:
    from arena.documents.rules import CatalogEntry
    from arena.documents.tournaments.games import ListedGameDocument
    from arena.documents.tournaments.standings import PoolDocument
    from arena.documents.tournaments.tournament import ListingDocument


def games(found: Sequence[CatalogEntry]) -> Group:
    grid = table(["Game", "About", "Presets", "Usual line-up"])
    grid.columns[0].no_wrap = True
    for game in found:
        lists = ", ".join(game.presets), ", ".join(game.bots)
        grid.add_row(text(game.name, "bold"), text(game.summary), *map(text, lists))
    return Group(grid, text("`arena rules GAME` explains one.", "dim"))


def tournaments(found: Sequence[ListingDocument]) -> Table:
    grid = table(["Name", "Game", numbers("Started"), numbers("Bots"), numbers("Games"), "Leader"])
    for each in found:
        rated = {bot: elo for bot, elo in each.ratings.items() if elo is not None}
        leader = max(rated, key=rated.__getitem__, default=None)
        grid.add_row(
            text(each.name, "bold"),
            text(each.pool_title),
            local_time(each.created, "%Y-%m-%d"),
            str(len(each.ratings)),
            f"{each.games:,}" + (f" of {each.scheduled:,}" if each.games < each.scheduled else ""),
            text("-" if leader is None else f"{leader} ({rated[leader]:.0f})"),
        )
    return grid


def game_line(game: ListedGameDocument) -> str:
    """Return a game's id, its scores and any forfeits."""
    forfeits = [f"; {game.bots[each.seat]} {each.reason}" for each in game.forfeits]
    return printable(f"{game.id:>6}  {score_line(game.bots, game.scores)}{''.join(forfeits)}")


def other_pools(pools: Sequence[PoolDocument]) -> Group:
    grid = table(["Pool", numbers("Games")])
    for pool in pools:
        grid.add_row(text(pool.pool_title), f"{pool.games:,}")
    return Group(
        heading("Other pools", "choose one with the options that it was played with"), grid
    )
