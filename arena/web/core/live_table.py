"""A table in memory: it takes one change at a time, stores it, and then tells those who watch."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from time import monotonic
from typing import NamedTuple, TypeVar

from arena.service.play.saver import Saver
from arena.service.play.site_table import SiteTable
from arena.web.core.claims import Claim, greediest
from arena.web.core.frames import Framer
from arena.web.core.limits import Limits
from arena.web.core.model_turns import ModelTurns
from arena.web.core.table_source import TableSource
from engine.errors import ArenaError, Conflict, Forbidden, TooMany, UsageError

T = TypeVar("T")
MOST_UNSENT = 64  # frames; a browser that falls further behind must connect again
MOST_LOOKS = 4  # at the database, for a table that goes on changing
REFUSALS = (UsageError, Conflict, Forbidden, TooMany)
log = logging.getLogger(__name__)


class CloseSocket(NamedTuple):
    """Closes a WebSocket."""

    code: int


COME_BACK = CloseSocket(1012)
RESTING = CloseSocket(4000)
REFUSED = CloseSocket(4001)


class GoneOn(Conflict):
    """A change was not stored, since another site had changed the table first."""


class Watcher:
    """One browser's connection."""

    def __init__(self, claim: Claim, seat: int | None, cursor: int) -> None:
        self.claim = claim
        self.seat = seat
        self.framer = Framer(seat, cursor)
        self.outbox: asyncio.Queue[str | CloseSocket] = asyncio.Queue()

    def send(self, message: str | CloseSocket) -> None:
        if self.outbox.qsize() <= MOST_UNSENT:
            self.outbox.put_nowait(message if self.outbox.qsize() < MOST_UNSENT else COME_BACK)


class LiveTable:
    def __init__(
        self, table: SiteTable, source: TableSource, saver: Saver, threads: Executor, limits: Limits
    ) -> None:
        self.table = table
        """It is replaced when another site has changed it, so keep it across no `await`."""
        self.party: str | None = None
        """Whose share it counts in: that of the first of its players to come."""
        self.watchers: list[Watcher] = []
        self.model_turns = ModelTurns(self)
        self.used = monotonic()
        self._closed_with: CloseSocket | None = None
        self._source = source
        self._saver = saver
        self._writes = 0  # counts each save's start and its end, and so is odd during one
        self._threads = threads
        self._limits = limits
        self._lock = asyncio.Lock()
        self._bots: asyncio.Task[None] | None = None
        self._awaited: tuple[int, int] | None = None  # the seat to move, and its decision
        self._awaited_since = monotonic()

    @property
    def is_closed(self) -> bool:
        return self._closed_with is not None

    @property
    def is_busy(self) -> bool:
        return self._lock.locked() or self._bots is not None

    @property
    def has_player(self) -> bool:
        return any(each.seat is not None for each in self.watchers)

    @property
    def seconds_awaited(self) -> float:
        """For how long the table has waited for the decision that is due."""
        return monotonic() - self._awaited_since

    def _check_open(self) -> None:
        if self.is_closed:
            raise Conflict("This table has just left memory. Try again.")

    async def change(self, work: Callable[[SiteTable], T], is_slow: bool = False) -> T:
        """Do something to the table, and make the quick bots' replies. Return once it is stored."""
        try:
            async with self._lock:
                self._check_open()
                table = self.table
                try:
                    if is_slow or table.has_entries:
                        loop = asyncio.get_running_loop()
                        result = await loop.run_in_executor(self._threads, work, table)
                    else:
                        result = work(table)
                except REFUSALS:
                    raise  # which have changed nothing
                except BaseException:
                    self.close(COME_BACK)
                    raise
                if not await self._settle():
                    await self._read_again()
                    raise GoneOn("This game has gone on elsewhere. Look at it again.")
                return result
        finally:
            self._wake_bots()

    async def seat(self, claim: Claim, name: str, is_brisk: bool) -> int:
        """Give someone the first open seat, unless they have one. Return their seat."""
        player = claim.player

        def sit(table: SiteTable) -> int:
            return table.sit(player.browser, name, is_brisk, player.account)

        seat = await self.attempt(lambda: self.change(sit))
        self.party = self.party or claim.party
        return seat

    async def change_for_bot(
        self, work: Callable[[SiteTable], object], is_slow: bool = False
    ) -> None:
        """Make a bot's move. If another site was first, the table is as that one left it."""
        with suppress(GoneOn):
            await self.change(work, is_slow)

    def _wake_bots(self) -> None:
        if self._bots is None and not self.is_closed and self.table.awaits_bot:
            self._bots = asyncio.create_task(self._move_slow_bots())
        self.model_turns.wake()

    async def _settle(self) -> bool:
        """Store what has changed, and tell of it. Return False if another site was first."""
        table = self.table
        try:
            table.move_quick_bots()
            if change := table.take_change():
                self._writes += 1
                is_saved = await self._saver.save(change)
                self._writes += 1
                if not is_saved:
                    return False
                self.used = monotonic()
        except BaseException:
            self.close(COME_BACK)  # what is stored is the truth, and will be read again
            raise
        mover = table.mover
        awaited = None if mover is None else (mover, table.decisions(mover))
        if awaited != self._awaited:
            self._awaited = awaited
            self._awaited_since = monotonic()
        for watcher in self.watchers:
            if frame := watcher.framer.frame(table):
                watcher.send(frame)
        return True

    async def _move_slow_bots(self) -> None:
        try:
            while self.table.awaits_bot and not self.is_closed:
                await self.change_for_bot(SiteTable.move_a_bot, is_slow=True)
        except ArenaError as error:
            if self._closed_with != RESTING:  # as it is when the site stops
                log.warning("Table %s will be read again. %s", self.table.code, error)
        finally:
            self._bots = None

    async def read(self, reading: Callable[[SiteTable], T], patience: float = 0) -> T:
        """Read the table as it is stored, after waiting a while for the bots to finish."""
        until = monotonic() + patience
        while (moving := self._bots or self.model_turns.task) and monotonic() < until:
            await asyncio.wait([moving], timeout=until - monotonic())
        async with self._lock:
            self._check_open()
            return reading(self.table)

    # Other sites

    async def attempt(self, action: Callable[[], Awaitable[T]]) -> T:
        """Do what a player asks. A refusal stands only if the table was as the database has it."""
        table = self.table
        try:
            return await action()
        except (UsageError, Conflict, Forbidden):
            await self.catch_up()
            if self.table is table or self.is_closed:
                raise
        return await action()

    async def catch_up(self) -> None:
        """Read the table again, if another site has changed it."""
        for _ in range(MOST_LOOKS):
            version = self.version
            if version is None:
                async with self._lock:  # until its save has ended
                    continue
            await catch_up_all([self], self._source)
            if self.version == version:
                return

    @property
    def version(self) -> int | None:
        """Changes whenever this site stores the table or reads it again. None while it stores."""
        return None if self._writes % 2 or self.is_closed else self._writes

    async def read_again(self, version: int) -> None:
        """Take the table afresh from the database, unless its version has changed meanwhile."""
        async with self._lock:
            if self.version == version:
                await self._read_again()
        self._wake_bots()

    async def _read_again(self) -> None:
        is_settled = False
        while not is_settled:
            before = self.table
            try:
                table = await self._source.set_up(await self._source.find(before.code))
            except BaseException:
                self.close(COME_BACK)
                raise
            if self.is_closed:
                table.close(wait=False)
                self._check_open()
            self.table = table
            self._writes += 2
            self.used = monotonic()
            self._threads.submit(before.close, wait=False)
            is_sequel = table.saved_mark.moves.startswith(before.saved_mark.moves)
            for watcher in list(self.watchers):
                if table.seat_for(watcher.claim.player) != watcher.seat:
                    watcher.seat = None  # so that no move of theirs gets in meanwhile
                    self.drop(watcher, COME_BACK)
                elif not is_sequel:  # what it was told has been taken back
                    watcher.framer = Framer(watcher.seat, 0)
            is_settled = await self._settle()

    # Those who watch

    async def watch(self, watcher: Watcher) -> None:
        """Start sending frames. Someone who comes back gets their seat back."""
        seat = watcher.seat
        limits = self._limits
        if self.table.may_undo:  # and so what it was told may since have been taken back
            watcher.framer.cursor = 0
        alike = [each for each in self.watchers if each.seat == seat]
        if seat is not None:
            # The oldest may be a phone's, which died without a word.
            for oldest in alike[: max(len(alike) + 1 - limits.tabs, 0)]:
                self.drop(oldest, RESTING)
        elif len(alike) >= limits.spectators:
            place = greediest([each.claim for each in alike], watcher.claim)
            if place is None:
                raise TooMany(f"A table has room for {limits.spectators} spectators.")
            self.drop(alike[place], RESTING)

        def arrive(table: SiteTable) -> None:
            if seat is not None:
                table.hand_back(seat)

        self.watchers.append(watcher)
        if seat is not None:
            self.model_turns.end_visit(seat)
        try:
            await self.attempt(lambda: self.change(arrive))
        except BaseException:
            self.leave(watcher)
            raise

    def drop(self, watcher: Watcher, closing: CloseSocket) -> None:
        watcher.send(closing)
        self.leave(watcher)

    def leave(self, watcher: Watcher) -> None:
        if watcher in self.watchers:
            self.watchers.remove(watcher)
            self.model_turns.wake()

    def hand_over(self, asker: int, seat: int) -> None:
        """Let a bot play for the person who is holding the table up."""
        table = self.table
        patience = self._limits.patience_seconds
        if asker in table.stand_ins or seat == asker:
            raise Forbidden("Only another player, who is still playing, can hand a seat over.")
        table.check_turn(seat)
        is_here = any(each.seat == seat for each in self.watchers)
        is_program = table.keys[seat] is not None and seat not in table.pace.brisk
        left = patience - self.seconds_awaited
        if (is_here or is_program) and left > 0:
            name = table.names[seat]
            raise Conflict(f"{name} is still here. Give them another {left:.0f} seconds.")
        table.hand_over(seat)

    def close(self, closing: CloseSocket) -> None:
        if self.is_closed:
            return
        self._closed_with = closing
        self.model_turns.stop()
        for watcher in self.watchers:
            watcher.send(closing)
        self.watchers = []
        self._threads.submit(self.table.close, wait=False)


async def catch_up_all(tables: Sequence[LiveTable], source: TableSource) -> None:
    """Read again those of the tables that another site has changed. One query tells which.

    A table that is being stored is passed over, since its save finds that out.
    """
    versions = {live: version for live in tables if (version := live.version) is not None}
    if not versions:
        return
    marks = await source.marks([live.table.code for live in versions])
    stale = [
        live.read_again(version)
        for live, version in versions.items()
        if live.version == version and live.table.saved_mark != marks.get(live.table.code)
    ]
    await asyncio.gather(*stale)
