"""Draws the docs' pictures with the real program. The site's need Chromium."""

import asyncio
import io
import random
import shutil
import tempfile
from base64 import b64encode
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from queue import Queue
from threading import Event, Thread
from unittest.mock import patch
from urllib.parse import urljoin

from playwright.sync_api import sync_playwright
from rich.console import Console

from arena import Arena, load_bot
from arena.terminal.play.table import FullScreenTable
from arena.terminal.tournaments.standings import tournament_dashboard

HERE = Path(__file__).parent
PHONES = """<style>
body { display: flex; gap: 16px; margin: 16px; background: #050d0e; }
img { width: 390px; border-radius: 18px; box-shadow: 0 0 0 1px #e8b74655; }
</style>"""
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
    """Both games and a result, on phones."""
    random.seed(0)
    # The site takes no seed, and the picture should be the same each time.
    with (
        patch("arena.service.play.site_seating.secret_seed", map(str, count(5)).__next__),
        front_page(arena) as page,
    ):
        page.set_viewport_size({"width": 390, "height": 720})
        least = {".hand .card": 4, ".me .member": 5, ".them .member": 5, ".raised .wine": 1}
        least['.runner.me[data-at^="1"]:not([data-at="1"])'] = 1  # a score in the teens
        duel = picture_when(page, least, game="mmoist", others="normal")
        least = {".hand .card": 4, ".lit": 2, ".says": 1}
        group = picture_when(page, least, game="open-science", others="heuristic", size=3)
        deal(page, game="mmoist", others="beginner")
        while not page.locator("#result").count():
            make_a_move(page)
        page.wait_for_selector(".last-row")
        page.wait_for_timeout(2000)
        result = page.screenshot()
        sheet = page.context.browser.new_page(viewport={"width": 1234, "height": 752})
        images = [
            f'<img src="data:image/png;base64,{b64encode(each).decode()}">'
            for each in (duel, group, result)
        ]
        sheet.set_content(PHONES + "".join(images))
        sheet.screenshot(path=path)


def deal(page, **form):
    page.goto(page.request.post(urljoin(page.url, "/tables"), form=form).url)
    page.wait_for_selector(".board")


def picture_when(page, least, **form):
    """Play until the table has at least so many of each thing."""
    deal(page, **form)
    while any(page.locator(each).count() < n for each, n in (least | {".raised .card": 1}).items()):
        make_a_move(page)
        if page.locator("#result").count():
            deal(page, **form)
    page.evaluate("document.activeElement.blur()")
    page.wait_for_timeout(600)
    return page.screenshot()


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


def make_a_move(page):
    number = page.get_attribute("#table", "data-number")
    while page.locator(f"#table[data-number='{number}']:not([aria-busy])").count():
        page.keyboard.press("Enter")
    page.wait_for_selector(f"h1#result, #table:not([data-number='{number}'])")
    page.keyboard.press("Shift")  # any key skips the others' turns
    page.wait_for_selector(
        "h1#result, #table:not(:has(#result)) :is(.playable, .more)", state="attached"
    )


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
