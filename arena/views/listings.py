"""Lists of games, tournaments and pools."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from arena.views.words import local_time
from engine.display import Cell, Column, Panel, Words, figures
from tournaments.record import score_line

if TYPE_CHECKING:
    from arena.documents.rules import CatalogDocument
    from arena.documents.tournaments.games import ListedGameDocument
    from arena.documents.tournaments.standings import PoolDocument
    from arena.documents.tournaments.tournament import TournamentListDocument


def games_table(catalog: CatalogDocument) -> Panel:
    rows: list[list[Cell]] = [
        [Words(game.name, "clear"), game.summary, ", ".join(game.presets), ", ".join(game.bots)]
        for game in catalog.games
    ]
    for family in catalog.families:
        about = f"{family.summary} There are {len(family.games):,}."
        rows.append([Words(f"{family.name}:NAME", "clear"), about, "", ""])
    columns = [Column("Game", "keys"), *map(Column, ("About", "Presets", "Usual line-up"))]
    notes = [f" `arena rules {each.name}` names {each.title}'s." for each in catalog.families]
    return Panel("", rows, columns, f"`arena rules GAME` explains one.{''.join(notes)}")


def tournaments_table(found: TournamentListDocument) -> Panel:
    rows: list[list[Cell]] = []
    for each in found.tournaments:
        rated = {bot: elo for bot, elo in each.ratings.items() if elo is not None}
        leader = max(rated, key=rated.__getitem__, default=None)
        games = f"{each.games:,}"
        if each.games < each.scheduled:
            games += f" of {each.scheduled:,}"
        rows.append(
            [
                Words(each.name, "clear"),
                each.pool_title,
                local_time(each.created, "%Y-%m-%d"),
                str(len(each.ratings)),
                games,
                "-" if leader is None else f"{leader} ({rated[leader]:.0f})",
            ]
        )
    columns = Column("Name"), Column("Game"), *figures("Started", "Bots", "Games"), Column("Leader")
    return Panel("", rows, columns)


def game_line(game: ListedGameDocument) -> str:
    """Return a game's id, its scores and any forfeits."""
    forfeits = [f"; {game.bots[each.seat]} {each.reason}" for each in game.forfeits]
    return f"{game.id:>6}  {score_line(game.bots, game.scores)}{''.join(forfeits)}"


def pools_table(pools: Sequence[PoolDocument]) -> Panel:
    rows = [(pool.pool_title, f"{pool.games:,}") for pool in pools]
    note = "choose one with the options that it was played with"
    return Panel("Other pools", rows, [Column("Pool"), *figures("Games")], note)
