"""Reads tables from the database, which another site may share."""

import asyncio
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor

from arena.service.play.model.offer import SiteModel
from arena.service.play.site_table import (
    SiteTable,
    StoredTable,
    TableMark,
    needs_processes,
    set_up_table,
    stored_table,
)
from arena.service.workspace import Workspace
from arena.web.core.lanes import Lane
from arena.web.core.limits import Limits


class TableSource:
    def __init__(
        self,
        workspace: Workspace,
        pool: Executor,
        limits: Limits,
        allow_unconfined: bool,
        model: SiteModel | None,
    ) -> None:
        self._workspace = workspace
        self._pool = pool
        self._model = model
        self._allow_unconfined = allow_unconfined
        self.entries = Lane("entries", threads=limits.tables_with_entries, most=limits.waiting)
        """For starting an entry, which takes as long as its imports do."""
        self._tables = Lane("tables", threads=2, most=limits.connections + limits.waiting)

    async def find(self, code: str) -> StoredTable:
        return await self._tables.run(stored_table, self._workspace, code)

    async def set_up(self, stored: StoredTable) -> SiteTable:
        lane = self.entries if needs_processes(stored) else self._tables
        return await lane.run(
            set_up_table, self._workspace, stored, self._pool, self._allow_unconfined, self._model
        )

    async def marks(self, codes: Sequence[str]) -> Mapping[str, TableMark]:
        return await asyncio.to_thread(self._workspace.store.site_tables.marks, codes)

    def close(self) -> None:
        self.entries.close()
        self._tables.close()
