"""Asks the site's language model for a table's moves, for as long as a player is there to see them.

Each wait has a thread of its own and holds no lock. So a server that hangs delays no other table,
nothing else at this one, and not the site's stopping.
"""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from time import monotonic
from typing import TYPE_CHECKING, TypeVar

from arena.service.play.model.budget import AddressSpent, Payer, ShareSpent, Unattended
from arena.service.play.model.session import ModelTurn
from arena.service.play.site_table import SiteTable
from bots.llm.types import BudgetSpent, Paused
from engine.errors import ArenaError, BotFault
from tournaments.referee.departure import Cause
from tournaments.referee.seat import Answer

if TYPE_CHECKING:
    from arena.web.core.live_table import LiveTable

T = TypeVar("T")
VISIT_SECONDS = 12  # for which a request with no socket counts as being at the table
SLOWEST_MOVE = 3  # times the wait for one answer, against a server that sends a byte now and then
MOST_FALLBACKS_IN_A_ROW = 3
log = logging.getLogger(__name__)


class ModelTurns:
    def __init__(self, live: "LiveTable") -> None:
        self.task: asyncio.Task[None] | None = None
        """While the model is being asked."""
        self._live = live
        self._visits: dict[int, tuple[Payer, float]] = {}
        self._thought: asyncio.Future[Answer | BotFault] | None = None
        self._is_stopped = False

    def visit(self, seat: int, payer: Payer) -> None:
        """Note that a seat's holder is here, though they have no socket."""
        self._visits[seat] = payer, monotonic() + VISIT_SECONDS
        self.wake()

    def end_visit(self, seat: int) -> None:
        self._visits.pop(seat, None)

    def wake(self) -> None:
        """Take note of who is at the table, and ask the model if it is to move."""
        table = self._live.table
        if self._is_stopped or not table.model_seats:
            return
        table.ledger.payers = self._payers(table)
        if table.is_over or is_deserted(table):
            self._stop_waiting()
        if self.task is None and self._is_due(table):
            self.task = asyncio.create_task(self._take_turns())

    def stop(self) -> None:
        """Wait no longer. A request that is on its way stays counted."""
        self._is_stopped = True
        self._live.table.ledger.payers = ()
        self._stop_waiting()

    def _stop_waiting(self) -> None:
        if self._thought:
            self._thought.cancel()

    def _payers(self, table: SiteTable) -> list[Payer]:
        """Return those who are here and still play. A spectator is none of them."""
        if table.is_over or table.departure:
            return []
        here = [(each.seat, each.claim.payer) for each in self._live.watchers]
        now = monotonic()
        here += [(seat, payer) for seat, (payer, until) in self._visits.items() if now < until]
        return [payer for seat, payer in here if seat is not None and seat not in table.stand_ins]

    def _is_due(self, table: SiteTable) -> bool:
        return table.awaits_model and bool(table.ledger.payers or is_deserted(table))

    async def _take_turns(self) -> None:
        try:
            while not self._is_stopped and self._is_due(table := self._live.table):
                await self._take_turn(table)
        except ArenaError as error:
            log.warning("Table %s will be read again. %s", self._live.table.code, error)
        finally:
            self.task = None

    async def _take_turn(self, table: SiteTable) -> None:
        turn = table.model_turn()
        assert turn is not None
        outcome = await self._outcome_of(table, turn)
        if outcome is None:
            self.wake()
        else:
            await self._live.change_for_bot(lambda now: now.end_model_turn(turn, outcome))

    async def _outcome_of(self, table: SiteTable, turn: ModelTurn) -> Answer | Cause | None:
        """Return the model's answer, or why it must leave; or None if nobody waits for it now."""
        if table.model is None:
            return Cause.WITHDRAWN
        if is_deserted(table):
            return Cause.DESERTED
        if (moves := table.fallbacks_in_a_row) >= MOST_FALLBACKS_IN_A_ROW:
            return leaving(table, BotFault(f"gave no usable answer for {moves} moves in a row"))
        server = table.model.server
        patience = SLOWEST_MOVE * (server.timeout + 1) * (server.reconnects + 1)
        thought = self._thought = in_own_thread(turn.think)
        await asyncio.wait([thought], timeout=patience)
        if thought.cancelled():
            return None
        try:
            if thought.cancel():
                raise Paused(f"It has taken {patience:g} s over one move.")
            answer = thought.result()
        except Unattended:
            return None
        except ArenaError as error:
            return leaving(table, error)
        except Exception:
            log.exception("The language model leaves table %s.", table.code)
            return Cause.SERVER
        return leaving(table, answer) if isinstance(answer, BotFault) else answer


def is_deserted(table: SiteTable) -> bool:
    return table.resigned.issuperset(table.people)


def leaving(table: SiteTable, error: ArenaError) -> Cause:
    """Log why the model leaves, and return as much of that as visitors are told."""
    reason = f"It {error}." if isinstance(error, BotFault) else error
    log.warning("The language model leaves table %s. %s", table.code, reason)
    if isinstance(error, BotFault):
        return Cause.UNUSABLE
    if isinstance(error, AddressSpent):
        return Cause.ADDRESS
    if isinstance(error, ShareSpent):
        return Cause.SHARE
    return Cause.BUDGET if isinstance(error, BudgetSpent) else Cause.SERVER


def in_own_thread(work: Callable[[], T]) -> asyncio.Future[T]:
    """Python waits for a pool's threads before it exits, but not for this one."""
    future: Future[T] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

    threading.Thread(target=run, name="model", daemon=True).start()
    return asyncio.wrap_future(future)
