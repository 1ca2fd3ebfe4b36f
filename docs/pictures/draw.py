"""Draws the README's pictures with the real program."""

import asyncio
import io
import tempfile
from pathlib import Path

from rich.console import Console

from arena import load_bot, load_game
from arena.dashboards.standings import dashboard
from arena.play.table import Table
from bots.loading.loader import Loader
from tournaments import runner
from tournaments.referee.session import TableSession, gather
from tournaments.schedule.terms import terms_for
from tournaments.schedule.tournament import organise
from tournaments.store import open_store

HERE = Path(__file__).parent


async def table(store):
    game, adviser = load_game(), load_bot("heuristic")
    players = gather(game, ["normal"], ["Ada"], Loader(None))
    sitting = TableSession.begin(store, game, players, "2", 1.0, None)
    while sitting.view(0).table.me.turn < 7 or sitting.view(0).table.step != "main":
        sitting.play(adviser.act(sitting.view(sitting.to_move)))
    app = Table(sitting, pace=0)
    app.is_ascii = False
    async with app.run_test(size=(110, 36)) as pilot:
        await pilot.pause(0.5)
        return app.export_screenshot(title="arena play")


def standings(store):
    bots = ["ml", "mcts:sims=30", "heuristic", "casual"]
    tournament = store.create(organise(terms_for(load_game()), bots, 50, "spring", "1"))
    console = Console(width=100, record=True, file=io.StringIO(), force_terminal=True)
    console.print(dashboard(tournament.name, runner.run(store, tournament).standings()))
    return console.export_svg(title="arena tournament run")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, open_store(Path(folder, "db"), True) as store:
        (HERE / "table.svg").write_text(asyncio.run(table(store)), encoding="utf-8")
        (HERE / "dashboard.svg").write_text(standings(store), encoding="utf-8")
