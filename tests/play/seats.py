"""Sittings to test with, and a way to drive the full-screen table."""

import asyncio
import html
import re

from arena.play.table import Table
from bots.loading.loader import Loader
from tournaments.referee.session import TableSession, gather


def seated(store, game, others, seed="1", name="Ada"):
    return TableSession.begin(
        store, game, gather(game, others, [name], Loader(None)), seed, 1.0, None
    )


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


def at_table(sitting, script, size=(80, 24), is_ascii=False):
    async def run():
        app = Table(sitting, pace=0)
        app.is_ascii = is_ascii
        async with app.run_test(size=size) as pilot:
            await settle(pilot)
            return await script(pilot)

    return asyncio.run(run())
