"""Copies a database, as it stands at one moment, to a SQLite file."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from tournaments.store.database import Database
from tournaments.store.interrupts import uninterrupted
from tournaments.store.tables import Row

ROWS_A_BATCH = 20  # each may hold an entry's files


def back_up(database: Database, out: Path) -> None:
    """Others can go on writing meanwhile. `out` appears whole, and only its owner can read it."""
    with tempfile.TemporaryDirectory(prefix=".backup-", dir=out.parent) as folder:
        draft = Path(folder, "arena.db")
        draft.touch(0o600)
        if database.backend.path:
            copy_pages(database, draft)
        else:
            with closing(Database(draft)) as copy:
                copy_rows(database, copy)
        draft.replace(out)


def copy_pages(database: Database, draft: Path) -> None:
    with database.reading() as session, closing(sqlite3.connect(draft)) as target:
        source = session.connection().connection.driver_connection
        assert isinstance(source, sqlite3.Connection)
        source.backup(target)


@uninterrupted
def copy_rows(database: Database, copy: Database) -> None:
    with database.reading() as session, copy.writing_rows() as target:
        for table in Row.metadata.sorted_tables:
            query = table.select().execution_options(yield_per=ROWS_A_BATCH)
            for rows in session.connection().execute(query).mappings().partitions():
                target.execute(table.insert(), [dict(row) for row in rows])
