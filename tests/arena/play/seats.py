"""Tables to test with, and a way to drive the full-screen table."""

import asyncio
import html
import re

from arena import load_bot
from arena.terminal.play.table import FullScreenTable


def seated(api, game, others, seed="1", name="Ada", first="me"):
    return api.open_table(["human", *others], game=game, seed=seed, as_=name, first=first)


def play_until(table, is_far_enough):
    """Play the person's seat as `heuristic` would, and stop on a turn of theirs."""
    adviser = load_bot("heuristic")
    table.advance()
    while not is_far_enough():
        table.play(table.to_move, adviser.act(table.view(table.to_move)))
        table.advance()


def secret_state(table):
    """The whole game, which a table shows to nobody. These tests rig it."""
    return table._referee.state


def screen(app):
    """The words on show."""
    picture = app.export_screenshot(simplify=True).partition('-matrix">')[2]
    return html.unescape(re.sub("<.*?>", "", picture)).replace("\xa0", " ")


async def settle(pilot):
    """Wait until the table wants something of the player."""
    for _ in range(3000):
        await pilot.pause()
        if pilot.app.choices or len(pilot.app.screen_stack) > 1:
            await pilot.pause()
            return
        await asyncio.sleep(0.01)
    raise AssertionError("the table never asked")


def at_table(table, script, size=(80, 24), is_ascii=False):
    async def run():
        app = FullScreenTable(table, pace=0)
        app.is_ascii = is_ascii
        async with app.run_test(size=size) as pilot:
            await settle(pilot)
            return await script(pilot)

    return asyncio.run(run())
