"""What one user of the service has open: a database, and tables."""

from __future__ import annotations

import os
import threading
from collections.abc import Mapping
from typing import TYPE_CHECKING, Protocol, Self
from weakref import WeakSet

from engine.errors import MachineError, warn

if TYPE_CHECKING:
    from bots.loading.blueprint import Blueprint
    from bots.loading.versions import FileVersion
    from tournaments.store import Store


class Closable(Protocol):
    def close(self) -> None: ...


class Workspace:
    """The database is not imported or opened until something needs it. Threads may share it."""

    def __init__(self, db: str | os.PathLike[str] | None = None) -> None:
        self.db = os.fspath(db) if db else os.environ.get("ARENA_DB")
        self._store: Store | None = None
        self._tables: WeakSet[Closable] = WeakSet()
        self._lock = threading.Lock()

    @property
    def store(self) -> Store:
        from tournaments.store import Store

        with self._lock:
            if self._store is None:
                self._store = Store(self.db)
            return self._store

    @property
    def place(self) -> str:
        """Where another process finds the same database. It may hold a password."""
        return str(self.store.database.backend.path or self.db)

    def submitted(self, name: str) -> Blueprint | None:
        """Return a submitted bot, for a loader that has met a name it does not know.

        One that asks a language model comes with the contest's server, if that would take it.
        """
        bot = self.store.contest.submitted(name)
        contest = self.store.terms.find() if bot and bot.model else None
        return contest.settings.with_server(bot) if bot and contest else bot

    def submitted_names(self) -> list[str]:
        return self.store.contest.submitted_names()

    def stored_like(self, bot: Blueprint) -> list[Blueprint]:
        return self.store.tournaments.bots_like(bot)

    def versions_at(self, place: str) -> list[FileVersion]:
        return self.store.file_versions.of(place)

    def code_of(self, version: FileVersion) -> bytes:
        return self.store.file_versions.code_of(version)

    def keep_versions(self, files: Mapping[str, Blueprint], played_in: str) -> None:
        """Keep a loader's `files_read`, so that each can still be named after it is edited."""
        try:
            if files:
                self.store.file_versions.add(files, played_in)
        except MachineError as error:  # a check needs no database
            warn(f"This version cannot be kept for `arena sprt`. {error}")

    def add_table(self, table: Closable) -> None:
        """Have a table closed with the workspace."""
        with self._lock:
            self._tables.add(table)

    def close(self) -> None:
        with self._lock:
            tables = list(self._tables)
            store = self._store
        for table in tables:
            table.close()
        if store is not None:
            store.close()

    def reopen(self) -> None:
        """Close, and forget all that was read, since the database is about to be replaced."""
        from tournaments.store import Store

        fresh = Store(self.place)
        self.close()
        with self._lock:
            self._store = fresh

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
