"""Draws the README's pictures with the real program."""

import asyncio
import io
import tempfile
from pathlib import Path

from rich.console import Console

from arena import Arena, load_bot
from arena.dashboards.standings import tournament_dashboard
from arena.play.table import FullScreenTable

HERE = Path(__file__).parent


async def table_picture(arena):
    adviser = load_bot("heuristic")
    table = arena.open_table(["Ada=human", "normal"], first="me", seed=2)
    while table.view(0).table.me.turn < 7 or table.view(0).table.step != "main":
        table.play(0, adviser.act(table.view(0)))
        table.advance()
    app = FullScreenTable(table, pace=0)
    app.is_ascii = False
    async with app.run_test(size=(110, 36)) as pilot:
        await pilot.pause(0.5)
        return app.export_screenshot(title="arena play")


def dashboard_picture(arena):
    bots = ["ml", "mcts:sims=30", "heuristic", "casual"]
    console = Console(width=100, record=True, file=io.StringIO(), force_terminal=True)
    console.print(tournament_dashboard(arena.run_tournament(bots, name="spring", seed=1)))
    return console.export_svg(title="arena tournament run")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Arena(Path(folder, "db")) as arena:
        (HERE / "table.svg").write_text(asyncio.run(table_picture(arena)), encoding="utf-8")
        (HERE / "dashboard.svg").write_text(dashboard_picture(arena), encoding="utf-8")
