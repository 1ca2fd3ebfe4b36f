"""Lists of games, tournaments and pools."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rich.console import Group
from rich.table import Table

from arena.dashboards.style import heading, numbers, table, text
from bots.loading.loader import default_line_up
from engine.game import Game
from engine.words import printable
from tournaments.record import score_line
from tournaments.schedule.terms import Terms

if TYPE_CHECKING:
    from tournaments.store import Listing


def games(found: Sequence[Game]) -> Group:
    grid = table(["Game", "About", "Presets", "Usual line-up"])
    grid.columns[0].no_wrap = True
    for game in found:
        lists = ", ".join(game.presets), ", ".join(default_line_up(game))
        grid.add_row(text(game.name, "bold"), text(game.summary), *map(text, lists))
    return Group(grid, text("`arena rules GAME` explains one.", "dim"))


def tournaments(found: Sequence["Listing"]) -> Table:
    grid = table(["Name", "Game", numbers("Started"), numbers("Bots"), numbers("Games"), "Leader"])
    for each in found:
        rated = {bot: elo for bot, elo in each.ratings.items() if elo is not None}
        leader = max(rated, key=rated.__getitem__, default=None)
        grid.add_row(
            text(each.name, "bold"),
            text(each.terms),
            f"{each.created.astimezone():%Y-%m-%d}",
            str(len(each.ratings)),
            f"{each.games:,}" + (f" of {each.scheduled:,}" if each.games < each.scheduled else ""),
            text("-" if leader is None else f"{leader} ({rated[leader]:.0f})"),
        )
    return grid


def game_line(game: dict[str, Any]) -> str:
    """An exported game, with its id first."""
    scores = score_line(game["bots"], game["scores"])
    forfeits = [f"; {game['bots'][each['seat']]} {each['reason']}" for each in game["forfeits"]]
    return printable(f"{game['id']:>6}  {scores}{''.join(forfeits)}")


def other_pools(pools: Sequence[tuple[Terms, int]]) -> Group:
    grid = table(["Pool", numbers("Games")])
    for terms, played in pools:
        grid.add_row(text(terms), f"{played:,}")
    return Group(
        heading("Other pools", "choose one with the options that it was played with"), grid
    )
