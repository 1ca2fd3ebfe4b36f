"""Draws the docs' pictures with the real program. The site's need Chromium."""

import asyncio
import io
import random
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path
from queue import Queue
from threading import Event, Thread
from unittest.mock import patch

from playwright.sync_api import sync_playwright
from rich.console import Console

from arena import Arena, load_bot
from arena.terminal.play.table import FullScreenTable
from arena.terminal.tournaments.standings import tournament_dashboard

HERE = Path(__file__).parent
SLOPPY = """
from bots.ml import MlBot

class Sloppy(MlBot):
    def act(self, view):
        return self.rng.choice(view.moves) if self.rng.random() < {} else super().act(view)
"""


@contextmanager
def front_page(arena):
    stop = Event()
    ready = Queue()
    server = Thread(target=arena.serve, args=(ready.put, stop), kwargs={"port": 0})
    server.start()
    try:
        with sync_playwright() as tool:
            browser = tool.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1280, "height": 900})
            page.goto(ready.get(timeout=30).local)
            yield page
    finally:
        stop.set()
        server.join()


def site_picture(arena, path):
    random.seed(0)
    # The site takes no seed, and the picture should be the same each time.
    with (
        patch("arena.service.play.site_seating.secret_seed", lambda: "5"),
        front_page(arena) as page,
    ):
        page.click("#mmoist .row form:last-of-type button")
        while not is_worth_showing(page):
            make_a_move(page)
        page.reload()  # so that no paper is falling, and nothing is under the mouse
        page.wait_for_selector(".hand")
        page.mouse.move(0, 0)
        page.evaluate("scrollTo(0, 0)")
        picture_down_to(page, ".dock", path)


def picture_down_to(page, selector, path):
    last = page.locator(selector).bounding_box()
    area = {"x": 0, "y": 0, "width": 1280, "height": last["y"] + last["height"] + 12}
    page.screenshot(path=path, clip=area)


def ladder_picture(arena, path):
    """Each entry is `ml` with a share of random moves."""
    arena.init_contest(title="Spring cup", house_bot=["casual", "ml"])
    shares = 0.01, 0.03, 0.06, 0.1, 0.15, 0.2, 0.3
    arena.submit({f"entry {share}.py": SLOPPY.format(share).encode() for share in shares})
    arena.play_ladder()
    with front_page(arena) as page:
        page.click("text=See the ladder")
        picture_down_to(page, "#ladder", path)


def is_worth_showing(page):
    page.wait_for_selector(".hand")
    least = {".card": 5, ".card.playable": 2, ".near .chip": 4, ".far .chip": 4, ".surprise": 2}
    return all(page.locator(each).count() >= count for each, count in least.items())


def make_a_move(page):
    number = page.get_attribute("#table", "data-number")
    choices = ".chip[data-default]", ".card.playable:not(:has(.note))", ".usual", "[data-do=move]"
    found = (page.locator(f"#table {each}") for each in choices)
    next(each for each in found if each.count()).first.click()
    page.wait_for_selector(f"#table:not([data-number='{number}'])")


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
        site_picture(arena, HERE / "site.png")
        (HERE / "table.svg").write_text(asyncio.run(table_picture(arena)), encoding="utf-8")
        (HERE / "dashboard.svg").write_text(dashboard_picture(arena), encoding="utf-8")
        ladder_picture(arena, HERE / "ladder.png")
