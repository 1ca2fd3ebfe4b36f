"""All that the site holds in memory: its live tables, and the pools that work for them."""

import asyncio
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress
from time import monotonic
from typing import Annotated, Any, TypeVar

from fastapi import Depends
from fastapi.requests import HTTPConnection

from arena.service.keys import tidy_code
from arena.service.play.model.offer import SiteModel
from arena.service.play.saver import Saver
from arena.service.play.site_table import needs_processes, seat_at
from arena.service.workspace import Workspace
from arena.web.core.claims import Claim
from arena.web.core.lanes import Lane
from arena.web.core.limits import Limits, Rates
from arena.web.core.live_table import COME_BACK, RESTING, GoneOn, LiveTable, catch_up_all
from arena.web.core.repeats import Repeats
from arena.web.core.room import Place, Room
from arena.web.core.secret_pages import SecretPages
from arena.web.core.table_source import TableSource
from arena.web.core.verdicts import Verdicts
from engine.errors import ArenaError, TooMany
from tournaments.runner.lazy_pool import LazyWorkerPool

T = TypeVar("T")
FOLLOW_SECONDS = 1.0  # between looks for what other sites have done
WAITING_THREADS = 64  # each waits for one slow bot


class Searches:
    """Hints or reviews, of which only so many may wait for their pool."""

    def __init__(self, what: str, pool: LazyWorkerPool, most: int) -> None:
        self._what = what
        self._pool = pool
        self._most = most
        self._running: set[asyncio.Future[Any]] = set()

    def start(self, work: Callable[..., T], *arguments: object) -> asyncio.Future[T]:
        if len(self._running) >= self._most:
            raise TooMany(f"{self._most} {self._what} are being worked out. Try again shortly.")
        future = asyncio.wrap_future(self._pool.submit(work, *arguments))
        self._running.add(future)
        future.add_done_callback(self._end)
        return future

    def _end(self, future: asyncio.Future[Any]) -> None:
        self._running.discard(future)
        if not future.cancelled():
            future.exception()  # or asyncio would log it, if whoever asked has gone


class SiteState:
    def __init__(
        self,
        workspace: Workspace,
        limits: Limits,
        network_url: str | None,
        allow_unconfined: bool,
        model: SiteModel | None,
    ) -> None:
        self.workspace = workspace
        self.limits = limits
        self.network_url = network_url
        """The site's address for other machines, if it listens to them."""
        self.allow_unconfined = allow_unconfined
        """For the entries of a database with no contest. A contest has its own terms."""
        self.model = model
        """The language model that the host offers, if any."""
        self.featured: Sequence[str] = ()
        """The games that the host has put first on the front page."""
        self.rates = Rates(limits)
        self.repeats = Repeats()
        self.secret_pages = SecretPages()
        self.room = Room(limits)
        self._search_pool = LazyWorkerPool()
        self._review_pool = LazyWorkerPool()
        self.source = TableSource(workspace, self._search_pool, limits, allow_unconfined, model)
        self.hints = Searches("hints", self._search_pool, limits.searches)
        self.reviews = Searches("reviews", self._review_pool, limits.searches)
        self.recent_reviews: dict[Hashable, asyncio.Future[Any]] = {}
        self.daily_runs: dict[str, asyncio.Task[None]] = {}
        """The levels' games at a day's deal, while they are being played."""
        self.seating = asyncio.Lock()
        """Held while a workshop's members change or are seated, or a rematch is dealt."""
        self.passwords = ThreadPoolExecutor(2, "password")
        """Few, since each hash takes 19 MB."""
        self.replays = Lane("replays", threads=1, most=limits.waiting)
        """For a finished game's pages, which play it through again."""
        self.results = Lane("results", threads=1, most=limits.waiting)
        """For the page at which a game ends, which should wait for no replay."""
        self.decks = Lane("decks", threads=1, most=limits.waiting)
        """For reading a visitor's deck, and laying one out for printing."""
        self.reports = Lane("reports", threads=2, most=limits.waiting)
        """For feedback, marks, kits, rosters and the like."""
        self.backups = Lane("backups", threads=1, most=limits.searches)
        """For whatever goes through the whole database."""
        self.verdicts = Verdicts(workspace)
        self._look_ups = ThreadPoolExecutor(1, "look-up")
        self._uploads = ThreadPoolExecutor(1, "upload")
        self._saver = Saver(workspace)
        self._threads = ThreadPoolExecutor(WAITING_THREADS, "table")
        self._loading: dict[str, asyncio.Task[LiveTable]] = {}
        self._following = asyncio.create_task(self._follow_other_sites())

    async def look_up(self, work: Callable[..., T], *arguments: object) -> T:
        """Do a quick look-up. They take turns, or a crowd's would slow every move."""
        return await asyncio.get_running_loop().run_in_executor(self._look_ups, work, *arguments)

    async def handle_upload(self, work: Callable[..., T], *arguments: object) -> T:
        """Check or store an upload. They take turns, so that only one is in memory."""
        return await asyncio.get_running_loop().run_in_executor(self._uploads, work, *arguments)

    async def table(
        self,
        code: str,
        claim: Claim | None = None,
        *,
        place: Place | None = None,
        is_checked: bool = True,
    ) -> LiveTable:
        """Return a table as the database has it, bringing it into memory if need be.

        A claim comes before watchers if its player has a seat there, or could take one. `place` is
        one that was kept for the table. Unless `is_checked`, another site may have changed it.
        """
        live = self.room.find(code) or self.room.find(code := tidy_code(code))
        if live and is_checked:
            await live.catch_up()
        while live is None or live.is_closed:
            live = await self._join_loading(code, claim, place)
        live.used = monotonic()
        if live.party is None and claim and live.table.seat_for(claim.player) is not None:
            live.party = claim.party
        return live

    async def _join_loading(
        self, code: str, claim: Claim | None, place: Place | None
    ) -> LiveTable | None:
        if live := self.room.find(code):
            return live
        if code in self._loading:
            await asyncio.wait([self._loading[code]])  # its refusal may not hold for this claim
            return None
        self._loading[code] = asyncio.create_task(self._load(code, claim, place))
        self._loading[code].add_done_callback(lambda _: self._loading.pop(code))
        return await asyncio.shield(self._loading[code])

    async def _load(self, code: str, claim: Claim | None, place: Place | None) -> LiveTable:
        stored = await self.source.find(code)
        is_seated = claim is not None and seat_at(stored, claim.player) is not None
        has_open_seat = any(each.key is None for each in stored.held_seats.values())
        async with AsyncExitStack() as stack:
            if place is None:
                players_claim = claim if is_seated or has_open_seat else None
                is_begun = is_seated and bool(stored.game.record.moves)
                keeping = self.room.place(players_claim, needs_processes(stored), is_begun)
                place = await stack.enter_async_context(keeping)
            table = await self.source.set_up(stored)
            live = LiveTable(table, self.source, self._saver, self._threads, self.limits)
            live.party = claim.party if claim and is_seated else None
            self.room.add(live, place)
        with suppress(GoneOn):
            await live.change(lambda _: None)  # a bot may be to move
        return live

    def read_again(self, key: str) -> None:
        """Have the tables at which a key sat read again, since the store has changed its seats."""
        for live in self.room.tables:
            if key in (*live.table.keys.values(), *live.table.accounts.values()):
                live.close(COME_BACK)

    async def close_idle_tables(self) -> None:
        """Run for as long as the site does."""
        while True:
            await asyncio.sleep(self.limits.idle_seconds / 4)
            self.room.close_idle_tables()

    async def _follow_other_sites(self) -> None:
        """Show those who have a table open what is done to it at another site."""
        looks: set[asyncio.Task[None]] = set()  # so that an entry's slow start holds up no other
        try:
            while True:
                await asyncio.sleep(FOLLOW_SECONDS)
                watched = [live for live in self.room.tables if live.watchers and not live.is_busy]
                still = [live for live in watched if live.seconds_awaited >= FOLLOW_SECONDS / 2]
                if still and len(looks) <= self.limits.tables_with_entries:
                    look = asyncio.create_task(self._follow(still))
                    looks.add(look)
                    look.add_done_callback(looks.discard)
        finally:
            for look in looks:
                look.cancel()

    async def _follow(self, tables: list[LiveTable]) -> None:
        with suppress(ArenaError):  # the database is away, or a table is gone and has closed
            await catch_up_all(tables, self.source)

    def release_waiters(self) -> None:
        """Answer the requests that wait for a verdict or a language model, as the site stops."""
        self.verdicts.release_all()
        for live in self.room.tables:
            live.model_turns.stop()

    def close(self) -> None:
        self._following.cancel()
        for live in self.room.tables:
            live.close(RESTING)
        self.source.close()
        self._search_pool.shutdown()
        self._review_pool.shutdown()
        for threads in (self._threads, self.passwords, self._look_ups, self._uploads):
            threads.shutdown()
        for lane in (self.replays, self.results, self.decks, self.reports, self.backups):
            lane.close()
        self._saver.close()


async def site_state(connection: HTTPConnection) -> SiteState:
    site: SiteState = connection.app.state.site
    return site


Site = Annotated[SiteState, Depends(site_state)]
