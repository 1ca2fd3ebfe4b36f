"""Sets a new table, within the limits. One that is refused is not stored."""

import asyncio

from fastapi import Request

from arena.service.keys import Player
from arena.service.play import site_seating
from arena.service.play.site_seating import SiteTableRequest
from arena.web.core.auth import Credentials, viewer_of
from arena.web.core.claims import Claim
from arena.web.core.guards import address_of
from arena.web.core.live_table import LiveTable
from arena.web.core.state import SiteState
from engine.errors import NotFound, TooMany, UsageError


async def add_table(
    site: SiteState,
    request: Request,
    wanted: SiteTableRequest,
    key: str,
    credentials: Credentials = None,
) -> LiveTable:
    """Store a table with a key's hash at the seat "me", and bring it into memory."""
    workspace = site.workspace
    viewer = await site.look_up(viewer_of, request, site, credentials)
    claim = Claim.of(Player.at(key, viewer), address_of(request))
    site.rates.count_tables(claim.party)
    run = site.decks.run if wanted.deck else asyncio.to_thread
    try:
        table = await run(site_seating.deal_site_table, workspace, wanted, key, viewer, site.model)
    except NotFound as error:  # a name in the request, and not the route
        raise UsageError(str(error)) from None
    has_entries = any(bot.runs_own_code for bot in table.bots)
    async with site.room.place(claim, has_entries) as place:
        if has_entries:
            await site.source.entries.run(
                site_seating.check_entries_start, workspace, table, site.allow_unconfined
            )
        if table.brought_bytes:
            await count_deck(site, table.brought_bytes, claim)
        (code,) = await run(workspace.store.site_tables.add, [table])
        return await site.table(code, claim, place=place)


async def count_deck(site: SiteState, size: int, claim: Claim) -> None:
    """Count the room that a deck which is new to the database will take."""
    most = site.limits.stored_deck_bytes
    taken = await asyncio.to_thread(site.workspace.store.pools.brought_bytes)
    if taken + size > most and not claim.is_signed_in:
        raise TooMany(
            f"The site's room for visitors' decks, {most / 1e6:g} MB, is full. Play with the "
            "usual deck, sign in, or ask whoever runs the site to prune abandoned tables."
        )
    site.rates.take("bytes of new decks", claim.party, size)
