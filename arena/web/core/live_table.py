"""A table in memory: it takes one change at a time, stores it, and then tells those who watch."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import Executor
from time import monotonic
from typing import NamedTuple, TypeVar

from arena.service.play.saver import Saver
from arena.service.play.site_table import SiteTable
from arena.web.core.frames import Framer
from arena.web.core.limits import Limits
from engine.errors import ArenaError, Conflict, Forbidden, TooMany, UsageError

T = TypeVar("T")
MOST_UNSENT = 64  # frames; a browser that falls further behind must connect again
log = logging.getLogger(__name__)


class CloseSocket(NamedTuple):
    """Closes a WebSocket."""

    code: int


COME_BACK = CloseSocket(1012)
RESTING = CloseSocket(4000)
REFUSED = CloseSocket(4001)


class Watcher:
    """One browser's connection."""

    def __init__(self, seat: int | None, cursor: int) -> None:
        self.seat = seat
        self.framer = Framer(seat, cursor)
        self.outbox: asyncio.Queue[str | CloseSocket] = asyncio.Queue()

    def send(self, message: str | CloseSocket) -> None:
        if self.outbox.qsize() <= MOST_UNSENT:
            self.outbox.put_nowait(message if self.outbox.qsize() < MOST_UNSENT else COME_BACK)


class LiveTable:
    def __init__(self, table: SiteTable, saver: Saver, threads: Executor, limits: Limits) -> None:
        self.table = table
        self.watchers: list[Watcher] = []
        self.used = monotonic()
        self._closed_with: CloseSocket | None = None
        self._saver = saver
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
    def seconds_awaited(self) -> float:
        """For how long the table has waited for the decision that is due."""
        return monotonic() - self._awaited_since

    def _check_open(self) -> None:
        if self.is_closed:
            raise Conflict("This table has just left memory. Try again.")

    async def change(self, work: Callable[[], T], is_slow: bool = False) -> T:
        """Do something to the table, and make the quick bots' replies. Return once it is stored."""
        table = self.table
        async with self._lock:
            self._check_open()
            try:
                if is_slow or table.has_entries:
                    result = await asyncio.get_running_loop().run_in_executor(self._threads, work)
                else:
                    result = work()
            except (UsageError, Conflict, Forbidden, TooMany):
                raise  # a refusal, which has changed nothing
            except BaseException:
                self.close(COME_BACK)
                raise
            await self._settle()
        if table.awaits_bot and self._bots is None:
            self._bots = asyncio.create_task(self._move_slow_bots())
        return result

    async def _settle(self) -> None:
        table = self.table
        try:
            table.move_quick_bots()
            if change := table.take_change():
                await self._saver.save(change)
                self.used = monotonic()
        except BaseException:
            self.close(COME_BACK)  # what is stored is the truth, and will be read again
            raise
        awaited = None if table.is_over else (table.to_move, table.decisions(table.to_move))
        if awaited != self._awaited:
            self._awaited = awaited
            self._awaited_since = monotonic()
        for watcher in self.watchers:
            if frame := watcher.framer.frame(table):
                watcher.send(frame)

    async def _move_slow_bots(self) -> None:
        try:
            while self.table.awaits_bot and not self.is_closed:
                await self.change(self.table.move_a_bot, is_slow=True)
        except ArenaError as error:
            if self._closed_with != RESTING:  # as it is when the site stops
                log.warning("Table %s will be read again. %s", self.table.code, error)
        finally:
            self._bots = None

    async def read(self, reading: Callable[[], T], patience: float = 0) -> T:
        """Read the table as it is stored, after waiting a while for the bots to finish."""
        if self._bots and patience:
            await asyncio.wait([self._bots], timeout=patience)
        async with self._lock:
            self._check_open()
            return reading()

    # Those who watch

    async def watch(self, watcher: Watcher) -> None:
        """Start sending frames. Someone who comes back gets their seat back."""
        seat = watcher.seat
        limits = self._limits
        if self.table.may_undo:  # and so what it was told may since have been taken back
            watcher.framer.cursor = 0

        def arrive() -> None:
            alike = [each for each in self.watchers if each.seat == seat]
            if seat is None and len(alike) >= limits.spectators:
                raise TooMany(f"A table has room for {limits.spectators} spectators.")
            if seat is not None:
                # The oldest may be a phone's, which died without a word.
                for oldest in alike[: max(len(alike) + 1 - limits.tabs, 0)]:
                    oldest.send(RESTING)
                    self.leave(oldest)
                self.table.hand_back(seat)
            self.watchers.append(watcher)

        await self.change(arrive)

    def leave(self, watcher: Watcher) -> None:
        if watcher in self.watchers:
            self.watchers.remove(watcher)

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
        for watcher in self.watchers:
            watcher.send(closing)
        self.watchers = []
        self._threads.submit(self.table.close, wait=False)
